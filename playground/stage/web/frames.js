// Reading an array that has a row for each frame, at a position of the clock.
/** @import { Tensor } from "./scene.js" */

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/**
 * The fractional index at which `value` falls in rising `values`.
 * @param {ArrayLike<number>} values
 * @param {number} value
 */
export function locate(values, value) {
  let low = 0;
  let high = values.length - 1;
  if (value >= values[high]) return high;
  if (value < values[0]) return 0;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle;
    else high = middle;
  }
  return low + (value - values[low]) / (values[high] - values[low]);
}

/**
 * The value at a fractional index.
 * @param {ArrayLike<number>} values
 * @param {number} index
 */
export function between(values, index) {
  const low = Math.floor(index);
  return index === low ? values[low] : values[low] + (index - low) * (values[low + 1] - values[low]);
}

/**
 * The fractional frame to show.
 * @param {Tensor | null} at
 * @param {number} frames
 * @param {number} time
 */
export function frameAt(at, frames, time) {
  return at ? locate(at.data, time) : clamp(time, 0, frames - 1);
}

/**
 * The values of a mark now. A tensor with no more axes than `rank` stands still.
 * @param {Tensor} tensor
 * @param {number} rank
 * @param {{ at: Tensor | null, snap?: boolean }} mark
 * @param {number} time
 * @returns {Tensor["data"]}
 */
export function now({ data, shape }, rank, { at, snap }, time) {
  if (shape.length <= rank) return data;
  const size = data.length / shape[0];
  const frame = frameAt(at, shape[0], time);
  const start = Math.floor(frame) * size;
  const share = snap ? 0 : frame % 1;
  if (share === 0) return data.subarray(start, start + size);
  const blend = new Float64Array(size);
  for (let i = 0; i < size; i++) blend[i] = data[start + i] + share * (data[start + size + i] - data[start + i]);
  return blend;
}

/**
 * Text belongs to a real frame, and is never blended.
 * @param {string | string[]} text
 * @param {Tensor | null} at
 * @param {number} time
 */
export function textAt(text, at, time) {
  return typeof text === "string" ? text : text[Math.floor(frameAt(at, text.length, time))];
}
