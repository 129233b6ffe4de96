// Colours, strokes and marker shapes on a canvas.
/** @import { Stroke, Theme, View } from "./scene.js" */

export const FAR = 1e5; // canvases drop paths with enormous coordinates
const BASE_FONT = 14;

/** @param {number} pixels of a drawing, which grow with the page's font on a large screen */
export const scaled = (pixels) => `${pixels / BASE_FONT}rem`;

const scratch = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) => /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

/** @type {(colour: string, theme: Theme) => string} */
export const resolve = (colour, theme) => (colour === "ink" || colour === "muted" ? theme[colour] : colour);

/**
 * Red, green and blue of any opaque CSS colour.
 * @param {string} colour
 */
export function channels(colour) {
  scratch.fillStyle = colour;
  const hex = String(scratch.fillStyle);
  return [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
}

/** @type {(from: string, to: string, share: number) => string} */
export function mix(from, to, share) {
  const end = channels(to);
  return `rgb(${channels(from).map((value, i) => Math.round(value + share * (end[i] - value)))})`;
}

/**
 * @param {HTMLElement} element
 * @returns {Theme}
 */
export function themeOf(element) {
  const style = getComputedStyle(element);
  const paper = style.getPropertyValue("--lp-paper").trim();
  return {
    ink: style.color,
    muted: mix(style.color, paper, 0.33),
    paper,
    font: style.fontFamily,
    zoom: parseFloat(style.fontSize) / BASE_FONT,
  };
}

const DASHES = { solid: [], dash: [6, 4], dot: [0.1, 3.5] };

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Stroke} stroke
 * @param {Theme} theme
 */
export function useStroke(context, { colour, width, dash, opacity }, theme) {
  context.strokeStyle = context.fillStyle = resolve(colour, theme);
  context.lineWidth = width;
  context.lineCap = dash === "dash" ? "butt" : "round";
  context.lineJoin = "round";
  context.globalAlpha = opacity;
  context.setLineDash(DASHES[dash]);
}

/** @type {Record<string, string>} Outlines of about the area of a unit circle. */
const SHAPES = {
  circle: "M1 0A1 1 0 1 0-1 0A1 1 0 1 0 1 0z",
  triangle: "M0-1.35L1.25.85H-1.25z",
  square: "M-.88-.88H.88V.88H-.88z",
  diamond: "M0-1.3L1.15 0L0 1.3L-1.15 0z",
  wedge: "M0 1.35L1.25-.85H-1.25z",
  plus: "M-.45-1.2h.9v.75h.75v.9H.45v.75h-.9V.45h-.75v-.9h.75z",
  star: "M0-1.5L.42-.55L1.43-.46L.67.24L.88 1.25L0 .72L-.88 1.25L-.67.24L-1.43-.46L-.42-.55z",
  cross: "M0-.4L.75-1.15l.4.4L.4 0l.75.75l-.4.4L0 .4l-.75.75l-.4-.4L-.4 0l-.75-.75l.4-.4z",
};

/** @typedef {HTMLCanvasElement & { ratio: number }} Sprite with its own pixels to one of a drawing */

/** @type {Map<string, Sprite>} */
const sprites = new Map();

/**
 * A marker, drawn once and then stamped: thousands of paths a frame would be too slow.
 * @param {{ shape: string, colour: string, size: number, hollow: boolean }} marker
 * @param {Theme} theme
 */
export function sprite({ shape, colour, size, hollow }, theme) {
  const ratio = devicePixelRatio * theme.zoom;
  const key = [shape, resolve(colour, theme), size, hollow, theme.paper, ratio].join();
  const known = sprites.get(key);
  if (known) return known;
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = 2 * Math.ceil((1.5 * size + 1.5) * ratio);
  const context = contextOf(canvas);
  const outline = new Path2D(SHAPES[shape]);
  context.setTransform(size * ratio, 0, 0, size * ratio, canvas.width / 2, canvas.height / 2);
  context.lineJoin = "round";
  if (hollow) {
    context.lineWidth = (size > 6 ? 2 : size > 3 ? 1.3 : 1) / size;
    context.strokeStyle = resolve(colour, theme);
    context.fillStyle = theme.paper;
    context.globalAlpha = size > 6 ? 0 : 0.65; // a large ring goes round something
    context.fill(outline);
    context.globalAlpha = 1;
    context.stroke(outline);
  } else {
    context.lineWidth = Math.min(1.6 / size, 0.36);
    context.strokeStyle = theme.paper;
    context.fillStyle = resolve(colour, theme);
    context.stroke(outline);
    context.fill(outline);
  }
  const made = Object.assign(canvas, { ratio });
  sprites.set(key, made);
  return made;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Sprite} marker
 * @param {number} x
 * @param {number} y
 */
export function stamp(context, marker, x, y) {
  // On whole pixels, so that it is copied and not resampled.
  const ratio = marker.ratio;
  const side = marker.width / ratio;
  context.drawImage(
    marker,
    Math.round(x * ratio) / ratio - side / 2,
    Math.round(y * ratio) / ratio - side / 2,
    side,
    side,
  );
}

/**
 * A marker as an element, for legends and buttons.
 * @param {Parameters<typeof sprite>[0]} marker
 * @param {Theme} theme
 */
export function swatch(marker, theme) {
  const source = sprite(marker, theme);
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = source.width;
  canvas.style.width = `${source.width / devicePixelRatio}px`;
  canvas.setAttribute("aria-hidden", "true");
  contextOf(canvas).drawImage(source, 0, 0);
  return canvas;
}

const raster = document.createElement("canvas");

/**
 * Stretch a grid of pixels over the plot, with its outer pixels' centres on the plot's edges.
 * @param {CanvasRenderingContext2D} context
 * @param {ImageData} image its first row is the bottom one
 * @param {View} view
 */
export function stretch(context, image, { width, height }) {
  if (raster.width !== image.width) raster.width = image.width;
  if (raster.height !== image.height) raster.height = image.height;
  contextOf(raster).putImageData(image, 0, 0);
  context.save();
  context.transform(1, 0, 0, -1, 0, height);
  context.drawImage(raster, 0.5, 0.5, image.width - 1, image.height - 1, 0, 0, width, height);
  context.restore();
}

/** @param {number} value */
export function short(value) {
  const size = Math.abs(value);
  const text =
    size !== 0 && (size < 1e-3 || size >= 1e6)
      ? value.toExponential(1)
      : String(+value.toPrecision(size >= 1000 || +value.toPrecision(3) === 1 ? 6 : 3));
  return text.replace("-", "−");
}
