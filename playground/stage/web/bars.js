// Weights as bars, and the arrows of what pulls on them.

/** @import * as scene from "./scene.js" */
/** @import { Draw } from "./marks.js" */
import { clamp, now } from "./frames.js";
import { FAR, resolve, sprite, stamp, useStroke } from "./paint.js";

/** @type {Draw<scene.Bars>} */
export function drawBars(context, bars, view) {
  const values = now(bars.values, 1, bars, view.time);
  const slot = Math.abs(view.x(1) - view.x(0));
  const width = clamp(0.7 * slot, 1, 40);
  const base = view.y(bars.base);
  const top = (/** @type {number} */ value) => clamp(view.y(bars.base + bars.scale * value), -FAR, FAR);
  const ring = sprite(
    { shape: "circle", colour: "muted", size: slot > 9 ? 3 : slot > 4 ? 2 : 1, hollow: true },
    view.theme,
  );
  context.fillStyle = resolve(bars.colour, view.theme);
  values.forEach((value, i) => {
    // However small, a weight that is not zero gets a bar, which is taller than a narrow slot's ring.
    const height = Math.sign(-value) * Math.max(Math.abs(top(value) - base), slot > 9 ? 1.5 : 3);
    if (value === 0) stamp(context, ring, view.x(i), base);
    else context.fillRect(view.x(i) - width / 2, base, width, height);
  });
  context.fillStyle = view.theme.ink;
  context.globalAlpha = 0.5;
  bars.target?.data.forEach((value, i) => {
    if (value !== 0) context.fillRect(view.x(i) - width / 2 - 1, top(value) - 0.75, width + 2, 1.5);
  });
}

/** @type {Draw<scene.Pulls>} */
export function drawPulls(context, { bars, lengths, colour, side, grip }, view) {
  const slot = Math.abs(view.x(1) - view.x(0));
  const [aside, barb] = [clamp(0.18 * slot, 0.5, 9), clamp(0.22 * slot, 1.5, 5)];
  const top = (/** @type {number} */ value) => clamp(view.y(bars.base + bars.scale * value), -FAR, FAR);
  useStroke(context, { colour, width: clamp(slot / 9, 1, 2.5), dash: "solid", opacity: 1 }, view.theme);
  bars.values.data.forEach((value, i) => {
    const [left, from, to] = [view.x(i) + side * aside, top(value), top(value + lengths.data[i])];
    const most = value === 0 ? (grip?.data[i] ?? 0) : 0;
    context.globalAlpha = 0.16;
    context.fillRect(view.x(i) - 2.4 * aside, top(most), 4.8 * aside, top(-most) - top(most));
    if (Math.abs(to - from) < 1.5) return;
    const back = to + Math.sign(from - to) * Math.min(1.3 * barb, Math.abs(to - from));
    context.globalAlpha = 1;
    context.stroke(new Path2D(`M${left} ${from}V${to}M${left - barb} ${back}L${left} ${to}L${left + barb} ${back}`));
  });
}
