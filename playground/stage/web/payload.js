/** @import { Payload } from "./scene.js" */

const ARRAYS = { float32: Float32Array, float64: Float64Array, uint8: Uint8Array };

/**
 * Read what payload.py wrote.
 * @param {Uint8Array} bytes
 * @returns {Payload}
 */
export function unpack(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  // A copy, because the bytes arrive at an offset that typed arrays cannot start from.
  const { buffer } = new Uint8Array(bytes.subarray(4 + length));
  /** @type {(value: any) => any} */
  const revive = (value) => {
    if (Array.isArray(value)) return typeof value[0] === "number" ? value : value.map(revive);
    if (value === null || typeof value !== "object") return value;
    if ("offset" in value) {
      /** @type {{ offset: number, type: keyof typeof ARRAYS, shape: number[] }} */
      const { offset, type, shape } = value;
      const count = shape.reduce((product, size) => product * size, 1);
      return { data: new ARRAYS[type](buffer, offset, count), shape };
    }
    for (const name in value) value[name] = revive(value[name]);
    return value;
  };
  return revive(JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length))));
}
