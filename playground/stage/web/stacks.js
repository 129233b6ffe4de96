// Points that lie on one another. They are drawn as one pie, which shows their number and their mix.
/** @import { Point, View } from "./scene.js" */
import { mix } from "./paint.js";

const PLACES = 4096; // along each axis; points in one of them lie on one another

/**
 * Group points by their place.
 * @param {Point[]} points
 * @param {View} view
 */
export function stacksOf(points, { x, y, width, height }) {
  /** @type {Map<number, Point[]>} */
  const places = new Map();
  for (const point of points) {
    const key = PLACES ** 2 * Math.round((PLACES * x(point.x)) / width) + Math.round((PLACES * y(point.y)) / height);
    const stack = places.get(key);
    if (stack) stack.push(point);
    else places.set(key, [point]);
  }
  return [...places.values()];
}

/**
 * How many points of a stack each pen has drawn, in the order of the pens.
 * @param {Point[]} stack
 */
function countsByPen(stack) {
  /** @type {number[]} */
  const counts = [];
  for (const { pen } of stack) counts[pen] = (counts[pen] ?? 0) + 1;
  return counts;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[][]} stacks each of two points or more
 * @param {number} size of a single point's marker
 * @param {View} view
 */
export function drawStacks(context, stacks, size, { x, y, theme, payload: { pens, shades } }) {
  const most = stacks.reduce((count, stack) => Math.max(count, stack.length), 9);
  // Few stacks have room for large pies, each with its number.
  const largest = stacks.length > 150 ? 1.8 * size + 1 : 3 * size + 3;
  context.globalAlpha = 1;
  context.font = `600 10px ${theme.font}`;
  context.textAlign = "center";
  context.textBaseline = "middle";
  const pies = stacks
    .toSorted((a, b) => b.length - a.length)
    .map((stack) => ({
      stack,
      left: x(stack[0].x),
      top: y(stack[0].y),
      radius: 1.25 * size + (largest - 1.25 * size) * Math.sqrt((stack.length - 1) / most),
    }));
  for (const { stack, left, top, radius } of pies) {
    const shade = stack.reduce((sum, point) => sum + (point.shade ?? NaN), 0) / stack.length;
    let angle = -Math.PI / 2;
    countsByPen(stack).forEach((count, pen) => {
      context.fillStyle = Number.isNaN(shade) ? pens[pen].colour : mix(...shades, shade);
      context.beginPath();
      context.moveTo(left, top);
      context.arc(left, top, radius, angle, angle + (2 * Math.PI * count) / stack.length);
      context.fill();
      angle += (2 * Math.PI * count) / stack.length;
    });
    context.strokeStyle = theme.paper;
    context.lineWidth = 1;
    context.beginPath();
    context.arc(left, top, radius, 0, 2 * Math.PI);
    context.stroke();
  }
  if (stacks.length > 150 || size < 2.5) return;
  context.lineWidth = 2.5;
  context.fillStyle = theme.ink;
  for (const { stack, left, top, radius } of pies) {
    const above = Math.max(top - radius - 5, 5);
    // A number on top of another pie would seem to be that one's. Hovering still tells it.
    const isInTheWay = pies.some(
      (pie) => pie.stack !== stack && Math.hypot(pie.left - left, pie.top - above) < pie.radius + 4,
    );
    if (isInTheWay) continue;
    context.strokeText(String(stack.length), left, above);
    context.fillText(String(stack.length), left, above);
  }
}

/**
 * What hovering over a stack says.
 * @param {View} view
 * @param {number} left
 * @param {number} top
 */
export function describeStack(view, left, top) {
  /** @param {Point} point */
  const distance = (point) => Math.hypot(view.x(point.x) - left, view.y(point.y) - top);
  const near = stacksOf(
    view.points.filter((point) => distance(point) < 10),
    view,
  );
  const [stack] = near.sort((a, b) => distance(a[0]) - distance(b[0]));
  if (!stack || stack.length < 2) return [];
  const { words, scene } = view.payload;
  const names = scene.board?.class_names ?? [];
  const classes = names.length ? countsByPen(stack).flatMap((count, pen) => `${names[pen]}: ${count}`) : [];
  return [words.stack.replace("{count}", String(stack.length)), ...classes];
}
