// The borders between the regions of a labelled grid, by marching squares.
/** @import { View } from "./scene.js" */

/**
 * Join short strokes end to end. A dash pattern needs whole lines, and they are quicker to draw.
 * @param {Map<number, number[]>} neighbours
 */
function* chains(neighbours) {
  const nodes = [...neighbours];
  const ends = nodes.filter(([, next]) => next.length % 2);
  for (const [start, next] of [...ends, ...nodes]) {
    while (next.length) {
      const chain = [start];
      let here = start;
      for (let step = next.pop(); step !== undefined; step = neighbours.get(here)?.pop()) {
        const back = neighbours.get(step) ?? [];
        back.splice(back.indexOf(here), 1);
        chain.push(step);
        here = step;
      }
      yield chain;
    }
  }
}

/**
 * Stroke the borders.
 * @param {CanvasRenderingContext2D} context
 * @param {Uint8Array} labels row by row, from the bottom
 * @param {number} columns
 * @param {(from: number, to: number) => number} crossing how far from one grid point to the next the label changes
 * @param {View} view
 */
export function outline(context, labels, columns, crossing, { width, height }) {
  const rows = labels.length / columns;
  /** @type {Map<number, number[]>} */
  const places = new Map();
  /** @type {Map<number, number[]>} */
  const neighbours = new Map();
  /** @type {(a: number, b: number) => void} */
  const join = (a, b) => {
    neighbours.get(a)?.push(b);
    neighbours.get(b)?.push(a);
  };
  /** @type {(node: number, place: number[]) => void} */
  const add = (node, place) => {
    places.set(node, place);
    neighbours.set(node, []);
  };
  // Each grid point owns three nodes: on the edge to its right, on the edge above it, and inside its cell.
  /** @type {(from: number, isUp: 0 | 1) => number[]} */
  const edge = (from, isUp) => {
    const to = from + (isUp ? columns : 1);
    if (labels[from] === labels[to]) return [];
    const node = 3 * from + isUp;
    if (!places.has(node)) {
      const share = crossing(from, to);
      add(node, [(from % columns) + (isUp ? 0 : share), Math.floor(from / columns) + (isUp ? share : 0)]);
    }
    return [node];
  };

  for (let row = 0; row < rows - 1; row++) {
    for (let at = row * columns, end = at + columns - 1; at < end; at++) {
      const label = labels[at];
      if (label === labels[at + 1] && label === labels[at + columns] && label === labels[at + columns + 1]) continue;
      const nodes = [...edge(at, 0), ...edge(at, 1), ...edge(at + 1, 1), ...edge(at + columns, 0)];
      if (nodes.length === 2) {
        join(nodes[0], nodes[1]);
        continue;
      }
      const mean = (/** @type {number} */ axis) =>
        nodes.reduce((sum, node) => sum + (places.get(node)?.[axis] ?? 0), 0) / nodes.length;
      add(3 * at + 2, [mean(0), mean(1)]);
      for (const node of nodes) join(node, 3 * at + 2);
    }
  }

  context.beginPath();
  for (const chain of chains(neighbours)) {
    chain.forEach((node, i) => {
      const [column, row] = places.get(node) ?? [];
      context[i ? "lineTo" : "moveTo"]((column / (columns - 1)) * width, (1 - row / (rows - 1)) * height);
    });
  }
  context.stroke();
}

/**
 * Stroke the line on which `values` equal `level`.
 * @param {CanvasRenderingContext2D} context
 * @param {ArrayLike<number>} values
 * @param {number} columns
 * @param {number} level
 * @param {View} view
 */
export function contour(context, values, columns, level, view) {
  const labels = new Uint8Array(values.length);
  for (let i = 0; i < labels.length; i++) labels[i] = values[i] > level ? 1 : 0;
  outline(context, labels, columns, (from, to) => (level - values[from]) / (values[to] - values[from]), view);
}
