// Scales, ticks and the frame around a plot's data area.
/** @import { Axis, Plot, Scale, Theme, View } from "./scene.js" */
import { contextOf, mix } from "./paint.js";

/** @type {Record<Axis["scale"], [(value: number) => number, (value: number) => number]>} */
const WARPS = {
  linear: [(value) => value, (value) => value],
  log: [(value) => Math.log10(Math.max(value, 1e-38)), (value) => 10 ** value],
  root: [(value) => Math.sign(value) * Math.sqrt(Math.abs(value)), (value) => value * Math.abs(value)],
};

/**
 * @param {Axis} axis
 * @param {number} from the pixel of its low end
 * @param {number} to
 * @returns {Scale}
 */
export function scaleOf({ low, high, scale }, from, to) {
  const [warp, unwarp] = WARPS[scale];
  const start = warp(low);
  const slope = (to - from) / (warp(high) - start);
  return Object.assign((/** @type {number} */ value) => from + slope * (warp(value) - start), {
    invert: (/** @type {number} */ pixel) => unwarp(start + (pixel - from) / slope),
  });
}

/** @param {number} value */
function tickLabel(value) {
  const size = Math.abs(value);
  const rounded = +value.toPrecision(10);
  return (
    size !== 0 && (size < 1e-3 || size >= 1e6) ? rounded.toExponential().replace("+", "") : String(rounded)
  ).replaceAll("-", "−");
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} count
 */
function roundNumbers(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => 1.4 * factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

/**
 * @param {Axis} axis
 * @param {number} count roughly
 * @returns {[number, string][]}
 */
function ticksOf({ ticks, scale, ...ends }, count) {
  if (ticks) return ticks;
  const [low, high] = [Math.min(ends.low, ends.high), Math.max(ends.low, ends.high)];
  let values = roundNumbers(low, high, count);
  if (scale === "log" && high > 20 * low) {
    const span = Math.log10(high / low);
    values = roundNumbers(Math.log10(low), Math.log10(high), Math.min(count, span)).map((power) => 10 ** power);
  } else if (scale === "root") {
    const top = roundNumbers(0, high, 3).at(-1) ?? high;
    const shares = low < 0 ? (count > 4 ? [-1, -0.2, 0, 0.2, 1] : [-1, 0, 1]) : [0, 0.05, 0.25, 0.5, 1];
    values = shares.map((share) => share * top);
  }
  return values.map((value) => [value, tickLabel(value)]);
}

const LINE = 13;
const LONGEST = 110;
const ruler = contextOf(document.createElement("canvas"));

/** @type {(text: string, room: number) => string} */
function fitted(text, room) {
  if (ruler.measureText(text).width <= room) return text;
  // Cut in the middle, since the names of one column's indicators differ only at the end.
  const cutTo = (/** @type {number} */ half) => `${text.slice(0, half)}…${text.slice(text.length - half)}`;
  let half = Math.min(text.length >> 1, 100);
  while (half > 1 && ruler.measureText(cutTo(half)).width > room) half--;
  return cutTo(half);
}

/**
 * An axis title as one line, or as two if one does not fit. Only a user's very long name is cut.
 * @type {(text: string, room: number) => string[]}
 */
function wrapped(text, room) {
  if (ruler.measureText(text).width <= room) return text ? [text] : [];
  const starts = [...new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)].map(({ index }) => index);
  const [middle] = starts.sort((a, b) => Math.abs(a - text.length / 2) - Math.abs(b - text.length / 2));
  return [text.slice(0, middle), text.slice(middle)].filter(Boolean).map((line) => fitted(line.trim(), room));
}

/** @param {string[]} title */
const roomFor = (title) => (title.length ? title.length * LINE + 2 : 0);

/**
 * Where the data area lies in a box, and the ticks that go round it.
 * @param {Plot} plot
 * @param {number} boxWidth
 * @param {number} boxHeight
 * @param {Theme} theme
 */
export function layOut({ x, y, square }, boxWidth, boxHeight, theme) {
  ruler.font = `12px ${theme.font}`;
  const [xTitle, yTitle] = [wrapped(x.title, boxWidth - 4), wrapped(y.title, boxHeight - 4)];
  ruler.font = `11px ${theme.font}`;
  const widest = (/** @type {[number, string][]} */ ticks) =>
    Math.min(LONGEST, Math.max(0, ...ticks.map(([, label]) => ruler.measureText(label).width)));
  const yTicks = ticksOf(y, Math.max(3, (boxHeight - 30) / (square ? 70 : 45)));
  let xTicks = ticksOf(x, Math.max(3.5, (boxWidth - 40) / 70));
  let left = Math.ceil(Math.max(widest(yTicks), square ? 0 : 24) + 7 + roomFor(yTitle));
  let width = Math.floor(boxWidth - left - 8);
  // Where only some names would fit, hovering gives them.
  if (x.ticks && xTicks.length * 10 > width) xTicks = [];
  const turned = x.ticks !== null && (widest(xTicks) + 4) * xTicks.length > width;
  const labelRoom = turned ? Math.min(widest(xTicks), boxHeight / 3) : xTicks.length ? LINE : 0;
  let height = Math.floor(boxHeight - 6 - labelRoom - 5 - roomFor(xTitle));
  if (square) {
    const side = Math.min(width, height);
    left += Math.floor((width - side) / 2);
    width = height = side;
  }
  return { left, top: 6, width, height, xTicks, yTicks, xTitle, yTitle, turned, labelRoom, yRoom: widest(yTicks) };
}

/**
 * @param {CanvasRenderingContext2D} context its origin is the top left of the data area
 * @param {Plot} plot
 * @param {ReturnType<typeof layOut>} layout
 * @param {View} view
 */
export function drawAxes(context, plot, { xTicks, yTicks, xTitle, yTitle, turned, labelRoom, yRoom }, view) {
  const { width, height, theme } = view;
  const [faint, firm] = [mix(theme.paper, theme.ink, 0.07), mix(theme.paper, theme.ink, 0.22)];
  /** @type {(text: string, x: number, y: number, align: CanvasTextAlign, upright?: boolean) => void} */
  const label = (text, x, y, align, upright = false) => {
    context.save();
    context.translate(x, y);
    if (upright) context.rotate(-Math.PI / 2);
    context.fillStyle = theme.muted;
    context.textAlign = align;
    context.fillText(text, 0, 0);
    context.restore();
  };
  context.font = ruler.font = `11px ${theme.font}`;
  context.textBaseline = "middle";

  const hasLanes = plot.marks.filter(({ kind }) => kind === "Bars").length > 1;
  let previous = Infinity;
  for (const [value, text] of yTicks) {
    const y = view.y(value);
    context.fillStyle = value === 0 || hasLanes ? firm : faint;
    context.fillRect(0, Math.round(y), width, 1);
    if (Math.abs(y - previous) < 10) continue;
    label(fitted(text, LONGEST), -5, y, "right");
    previous = y;
  }
  previous = Infinity;
  for (const [value, text] of xTicks) {
    const x = view.x(value);
    context.fillStyle = value === 0 ? firm : faint;
    if (!plot.x.ticks) context.fillRect(Math.round(x), 0, 1, height);
    if (Math.abs(x - previous) < 10) continue;
    if (turned) label(fitted(text, labelRoom + 1), x, height + 4, "right", true);
    // The last label would otherwise run off the canvas.
    else label(text, Math.min(x, width + 8 - ruler.measureText(text).width / 2), height + 10, "center");
    previous = x;
  }
  context.strokeStyle = firm;
  context.strokeRect(-0.5, -0.5, width + 1, height + 1);

  context.font = `12px ${theme.font}`;
  xTitle.forEach((line, i) => {
    label(
      line,
      Math.min(width / 2, width + 8 - context.measureText(line).width / 2),
      height + labelRoom + 11 + i * LINE,
      "center",
    );
  });
  yTitle.forEach((line, i) => {
    const middle = Math.max(height / 2, context.measureText(line).width / 2 - 5);
    label(line, -yRoom - 15 - (yTitle.length - 1 - i) * LINE, middle, "center", true);
  });
}
