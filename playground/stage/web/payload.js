// Reads what payload.py wrote.
/** @import { Payload, Tensor } from "./scene.js" */

const ARRAYS = { float32: Float32Array, float64: Float64Array, uint8: Uint8Array };

/** @type {Map<string, Tensor>} the last scene's arrays, which Python does not send again */
let held = new Map();

/**
 * Undo the rearranging of `_compressible`.
 * @param {Uint8Array} bytes
 * @param {keyof typeof ARRAYS} type
 * @param {number[]} shape
 * @returns {Tensor}
 */
function restored(bytes, type, shape) {
  const data = new ARRAYS[type](shape.reduce((product, size) => product * size, 1));
  const [own, size] = [new Uint8Array(data.buffer), data.BYTES_PER_ELEMENT];
  const row = own.length / (shape[0] ?? 1);
  for (let byte = 0, from = 0; byte < size; byte++)
    for (let at = byte; at < own.length; at += size) own[at] = bytes[from++] ^ (at < row ? 0 : own[at - row]);
  return { data, shape };
}

/**
 * Put together the coefficients that came as bars.
 * @param {{ weights: Tensor[], scale: Tensor, constants: Tensor }} parts
 * @returns {Tensor}
 */
function coefficients({ weights, scale: { data: scale }, constants }) {
  const [frames, scores] = constants.shape;
  const data = new Float64Array(frames * scores * (scale.length + 1));
  for (let frame = 0, at = 0; frame < frames; frame++)
    for (let score = 0; score < scores; score++) {
      for (let j = 0; j < scale.length; j++) data[at++] = weights[score].data[frame * scale.length + j] / scale[j];
      data[at++] = constants.data[frame * scores + score];
    }
  return { data, shape: [frames, scores, scale.length + 1] };
}

/**
 * @param {Uint8Array} bytes
 * @returns {Payload | null} null if it counts on arrays of a scene that never arrived
 */
export function unpack(bytes) {
  let start = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const { arrays, content } = JSON.parse(new TextDecoder().decode(bytes.subarray(4, start)));
  const known = new Map(held);
  for (const [name, type, shape] of arrays) {
    const tensor = restored(bytes.subarray(start), type, shape);
    known.set(name, tensor);
    start += tensor.data.byteLength;
  }
  /** @type {Map<string, Tensor>} */
  const used = new Map();
  /** @type {Tensor[]} copies, since the visitor's hand changes some of them */
  const slots = [];
  let isWhole = true;
  /** @type {(value: any) => any} */
  const revive = (value) => {
    if (Array.isArray(value)) return typeof value[0] === "number" ? value : value.map(revive);
    if (value === null || typeof value !== "object") return value;
    if ("array" in value) {
      const tensor = known.get(value.array);
      isWhole &&= tensor !== undefined;
      if (!tensor) return null;
      used.set(value.array, tensor);
      slots[value.slot] ??= { data: tensor.data.slice(), shape: tensor.shape };
      return slots[value.slot];
    }
    for (const name in value) value[name] = revive(value[name]);
    return isWhole && "constants" in value ? coefficients(value) : value;
  };
  const payload = revive(content);
  held = isWhole ? used : known;
  return isWhole ? payload : null;
}
