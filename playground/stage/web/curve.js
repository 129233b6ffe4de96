// A prediction along one input, and each training point's error.

/** @import { Curve, View } from "./scene.js" */
import { clamp } from "./frames.js";
import { FAR, resolve, short, useStroke } from "./paint.js";
import { heightsOf } from "./scores.js";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Curve} curve
 * @param {(x: number) => number} heightAt
 * @param {View} view
 */
function drawErrors(context, curve, heightAt, view) {
  const points = view.points.filter(({ isTest }) => !isTest);
  const hasSquares = curve.errors === "squares";
  context.fillStyle = resolve(hasSquares ? curve.colour : "muted", view.theme);
  for (const point of points) {
    const [left, top] = [view.x(point.x), view.y(point.y)];
    const error = clamp(view.y(heightAt(point.x)), -FAR, FAR) - top;
    context.globalAlpha = 0.45;
    context.fillRect(Math.round(left) - 0.5, top, 1, error);
    if (!hasSquares) continue;
    // Fainter the more there are, so that they never hide the plane.
    context.globalAlpha = clamp(0.6 / Math.sqrt(points.length), 0.01, 0.2);
    context.fillRect(left, top, (left < view.width / 2 ? 1 : -1) * Math.abs(error), error);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Curve} curve
 * @param {View} view
 */
export function drawCurve(context, curve, view) {
  const lines = heightsOf(curve, view.time);
  if (curve.errors) drawErrors(context, curve, lines[0], view);
  useStroke(context, curve, view.theme);
  context.beginPath();
  for (const heightAt of lines) {
    for (let place = 0, last = curve.across.places - 1; place <= last; place++) {
      const left = (view.width * place) / last;
      context[place ? "lineTo" : "moveTo"](left, clamp(view.y(heightAt(view.x.invert(left))), -FAR, FAR));
    }
  }
  context.stroke();
}

/**
 * @param {Curve} curve
 * @param {View} view
 * @param {number} x
 */
export const describeCurve = (curve, view, x) =>
  curve.reads_as ? [`${curve.reads_as}: ${short(heightsOf(curve, view.time)[0](x))}`] : [];
