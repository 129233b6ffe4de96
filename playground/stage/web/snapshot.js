// The view as a PNG: the canvases, and the text around them, each where it is on the page.
import { contextOf } from "./paint.js";

const MARGIN = 16;
// The pens stay, as the key to the classes, and so does the clock's reading.
const CONTROLS =
  ".lp-area, .lp-enlarge, .lp-lectern > .lp-bar, .lp-unseen, .lp-new, .lp-group:not(.lp-pens), .lp-foot :is(button, input, select)";

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Text} node
 * @param {HTMLElement} parent
 */
function copyText(context, node, parent) {
  const style = getComputedStyle(parent);
  const room = parent.getBoundingClientRect();
  context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = style.color;
  const range = document.createRange();
  // Letter by letter, which follows the page's own line breaks in any language.
  for (const { segment, index } of new Intl.Segmenter().segment(node.data)) {
    range.setStart(node, index);
    range.setEnd(node, index + segment.length);
    const { left, right, top, height } = range.getBoundingClientRect();
    if (height && right <= room.right + 1) context.fillText(segment, left, top + height / 2);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLElement} element
 */
function copyElement(context, element) {
  if (!element.getClientRects().length || element.matches(CONTROLS)) return;
  const { left, top, width, height } = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  if (element instanceof HTMLCanvasElement) context.drawImage(element, left, top, width, height);
  if (element.matches(".lp-key")) {
    context.fillStyle = style.color;
    const dash = element.matches(".lp-key-dot") ? 2 : element.matches(".lp-key-dash") ? width / 3 : width;
    for (let x = 0; x < width; x += 2 * dash) context.fillRect(left + x, top, dash, height);
  }
  if (element.matches(".lp-dotted")) {
    context.fillStyle = style.getPropertyValue("--lp-dot");
    context.beginPath();
    context.arc(left + parseFloat(style.paddingLeft) + 4.5, top + height / 2, 4.5, 0, 2 * Math.PI);
    context.fill();
  }
  for (const child of element.childNodes) {
    if (child instanceof Text) copyText(context, child, element);
    if (child instanceof HTMLElement) copyElement(context, child);
  }
}

/**
 * @param {HTMLElement} element
 * @param {string} paper
 */
export function savePicture(element, paper) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const ratio = devicePixelRatio;
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [width, height].map((size) => (size + 2 * MARGIN) * ratio);
  const context = contextOf(canvas);
  context.fillStyle = paper;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(ratio, 0, 0, ratio, Math.round((MARGIN - left) * ratio), Math.round((MARGIN - top) * ratio));
  context.textBaseline = "middle";
  element.classList.add("lp-still");
  copyElement(context, element);
  element.classList.remove("lp-still");
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: "linear-playground.png" }).click();
}
