// How each kind of mark is drawn, whether it moves, and what hovering over it says.
/** @import * as scene from "./scene.js" */
import { drawBars, drawPulls } from "./bars.js";
import { describeCurve, drawCurve } from "./curve.js";
import { describeField, drawField } from "./field.js";
import { between, clamp, frameAt, locate, now } from "./frames.js";
import { contour } from "./outline.js";
import { channels, FAR, mix, resolve, short, sprite, stamp, stretch, useStroke } from "./paint.js";
import { describeStack, drawStacks, stacksOf } from "./stacks.js";

/**
 * @template Mark
 * @typedef {(context: CanvasRenderingContext2D, mark: Mark, view: scene.View) => void} Draw
 */

/** @type {Draw<scene.Line>} */
function drawLine(context, line, view) {
  const xs = now(line.x, 1, line, view.time);
  const ys = now(line.y, 1, line, view.time);
  const last = line.trail ? frameAt(line.at, xs.length, view.time) : xs.length - 1;
  let [x, y, previousX, previousY] = [NaN, NaN, NaN, NaN];
  useStroke(context, line, view.theme);
  // A line of one pixel is drawn several times as fast as any wider one.
  if (view.isRough && line.trail) context.lineWidth = 1 / devicePixelRatio / view.theme.zoom;
  context.beginPath();
  for (let i = 0; i <= Math.ceil(last); i++) {
    [previousX, previousY] = [x, y];
    x = clamp(view.x(xs[i]), -FAR, FAR);
    y = clamp(view.y(ys[i]), -FAR, FAR);
    if (i > last) [x, y] = [between([previousX, x], last % 1), between([previousY, y], last % 1)];
    context[Number.isNaN(previousX + previousY) ? "moveTo" : "lineTo"](x, y);
  }
  if (line.arrow && Math.hypot(x - previousX, y - previousY) > 1) {
    const angle = Math.atan2(y - previousY, x - previousX);
    for (const turn of [-0.45, 0.45]) {
      context.moveTo(x, y);
      context.lineTo(x - 9 * Math.cos(angle + turn), y - 9 * Math.sin(angle + turn));
    }
  }
  if (line.width) context.stroke();
  if (line.fill) {
    context.globalAlpha = line.fill;
    context.fill();
  }
  if (line.trail) {
    context.beginPath();
    context.arc(x, y, line.width + 1.5, 0, 2 * Math.PI);
    context.fill();
  }
}

/** @type {Draw<scene.Dots>} */
function drawDots(context, dots, view) {
  const xs = now(dots.x, 1, dots, view.time);
  const ys = now(dots.y, 1, dots, view.time);
  if (xs.every(Number.isNaN)) return;
  const marker = sprite(dots, view.theme);
  context.globalAlpha = dots.opacity;
  // Setting a font makes the browser lay out the page.
  if (dots.text.length) context.font = `12px ${view.theme.font}`;
  context.textBaseline = "middle";
  context.fillStyle = view.theme.ink;
  context.strokeStyle = view.theme.paper;
  context.lineWidth = 3;
  context.lineJoin = "round";
  for (let i = 0; i < xs.length; i++) {
    const [x, y] = [view.x(xs[i]), view.y(ys[i])];
    if (dots.size) stamp(context, marker, x, y);
    if (!dots.text[i]) continue;
    const gap = dots.size + 4;
    const width = context.measureText(dots.text[i]).width;
    const left = x + gap + width > view.width ? x - gap - width : x + gap;
    context.strokeText(dots.text[i], left, y);
    context.fillText(dots.text[i], left, y);
  }
}

/**
 * @param {scene.Points} mark
 * @returns {scene.Point[]}
 */
export function pointsOf({ x, y, pen, is_test, shade }) {
  return Array.from(x.data, (across, i) => ({
    x: across,
    y: y.data[i],
    pen: pen.data[i],
    isTest: is_test.data[i] > 0,
    shade: shade?.data[i],
  }));
}

/** @type {Draw<scene.Point[]>} */
export function drawPoints(context, all, view) {
  const { pens, shades } = view.payload;
  const places = stacksOf(all, view);
  const points = places.filter((stack) => stack.length === 1).flat();
  const alreadyDrawn = Math.max(view.points.length - all.length, 0);
  const crowding = Math.min(view.width, 1.5 * view.height) / Math.sqrt(places.length + alreadyDrawn);
  const size = crowding > 28 ? 4.5 : crowding > 19 ? 3.5 : crowding > 9 ? 2.7 : 2;
  /** @type {ReturnType<typeof sprite>[]} */
  const markers = [];
  for (const isTest of [true, false]) {
    markers.length = 0;
    for (const point of points) {
      if (point.isTest !== isTest) continue;
      const look = point.shade === undefined ? point.pen : Math.round(8 * point.shade);
      const pen = point.shade === undefined ? pens[look] : null;
      markers[look] ??= sprite(
        { shape: pen?.shape ?? "circle", colour: pen?.colour ?? mix(...shades, look / 8), size, hollow: isTest },
        view.theme,
      );
      // A point beyond the axes still counts, so it waits, faint, on the edge, unless the user has zoomed.
      const [x, y] = [view.x(point.x), view.y(point.y)];
      const [left, top] = [clamp(x, 0, view.width), clamp(y, 0, view.height)];
      const isInside = left === x && top === y;
      if (!isInside && view.isZoomed) continue;
      context.globalAlpha = isInside ? 1 : 0.55;
      stamp(context, markers[look], left, top);
    }
  }
  drawStacks(
    context,
    places.filter((stack) => stack.length > 1),
    size,
    view,
  );
}

/** @type {Draw<scene.Map>} */
function drawMap(context, map, view) {
  const [rows, columns] = map.values.shape.slice(-2);
  const values = now(map.values, 2, map, view.time);
  if (map.opacity) {
    const image = new ImageData(columns, rows);
    const pixels = new Uint32Array(image.data.buffer);
    const [red, green, blue] = channels(resolve(map.colour, view.theme));
    for (let i = 0; i < pixels.length; i++)
      pixels[i] = red | (green << 8) | (blue << 16) | ((values[i] * map.opacity) << 24);
    stretch(context, image, view);
  }
  useStroke(context, { colour: map.colour, width: 1, dash: "solid", opacity: 0.6 }, view.theme);
  for (const level of map.levels) contour(context, values, columns, level, view);
}

/** @type {Record<scene.Mark["kind"], Draw<any>>} */
const DRAW = {
  Line: drawLine,
  Dots: drawDots,
  Points: (context, mark, view) => drawPoints(context, pointsOf(mark), view),
  BoardPoints: (context, _mark, view) => drawPoints(context, view.points, view),
  Curve: drawCurve,
  Pulls: drawPulls,
  Bars: drawBars,
  Map: drawMap,
  Field: drawField,
};

/** @type {Draw<scene.Mark>} */
export function draw(context, mark, view) {
  context.save();
  DRAW[mark.kind](context, mark, view);
  context.restore();
}

/** @param {scene.Mark} mark */
export function moves(mark) {
  switch (mark.kind) {
    case "Line":
    case "Dots":
      return mark.x.shape.length > 1 || mark.y.shape.length > 1 || ("trail" in mark && mark.trail);
    case "Bars":
      return mark.values.shape.length > 1;
    case "Map":
      return mark.values.shape.length > 2;
    case "Field":
      return mark.weights.shape[0] > 1 || mark.cut !== null;
    default:
      return mark.kind === "Curve" && (mark.weights.shape[0] > 1 || mark.errors !== "");
  }
}

/**
 * What a mark has to say about a place, in lines of text.
 * @param {scene.Mark} mark
 * @param {scene.View} view
 * @param {number} left in pixels
 * @param {number} top
 * @returns {string[]}
 */
export function describe(mark, view, left, top) {
  const x = view.x.invert(left);
  if (mark.kind === "BoardPoints") return describeStack(view, left, top);
  if (mark.kind === "Curve") return describeCurve(mark, view, x);
  if (mark.kind === "Field") return describeField(mark, view, left, top);
  if (mark.kind === "Line" && (mark.reads_as || mark.readings.length)) {
    const index = locate(now(mark.x, 1, mark, view.time), x);
    if (mark.readings.length) return mark.readings[Math.round(index)].split("\n");
    return [`${mark.reads_as}: ${short(between(now(mark.y, 1, mark, view.time), index))}`];
  }
  if (mark.kind === "Bars" && (mark.scale === 1 || Math.abs(view.y.invert(top) - mark.base) <= 0.5)) {
    const i = clamp(Math.round(x), 0, mark.names.length - 1);
    const { words } = view.payload;
    const say = (/** @type {number} */ value) => (value === 0 ? words.zero : short(value));
    const lines = [`${mark.names[i]}: ${say(now(mark.values, 1, mark, view.time)[i])}`];
    return mark.target ? [...lines, `${words.optimum}: ${say(mark.target.data[i])}`] : lines;
  }
  return [];
}
