// The stage on a page of its own. In a notebook that page is a frame, which keeps its keys and styles to itself.
import { editor } from "./editor.js";
import { unpack } from "./payload.js";
import { Stage } from "./stage.js";

/**
 * @param {HTMLElement} main
 * @param {string[]} scenes in base 64; none, if they are to come from a widget
 */
export function start(main, scenes) {
  if (window.frameElement) fillFrame(/** @type {HTMLElement} */ (window.frameElement));
  if (scenes.length) play(main, scenes);
  else follow(main);
}

/** @param {HTMLElement} frame */
function fillFrame(frame) {
  document.body.classList.add("lp-framed");
  new ResizeObserver(() => {
    if (!document.querySelector("dialog[open]")) frame.style.height = `${document.body.offsetHeight + 1}px`;
  }).observe(document.body);
}

/**
 * @param {HTMLElement} main
 * @param {string[]} scenes
 */
function play(main, scenes) {
  const scene = (/** @type {number} */ at) => unpack(Uint8Array.from(atob(scenes[at]), (byte) => byte.charCodeAt(0)));
  const first = scene(0);
  if (!first) return;
  const stage = new Stage(main, first, false);
  stage.onTurn = (position) => stage.update(scene(position) ?? first);
  if (first.scene.slide) stage.presentation.open(false);
}

/**
 * Take scenes from the widget, and send it edits: one message at a time, so that a fast pen queues up no fits.
 * @param {HTMLElement} main
 */
function follow(main) {
  /** @type {Stage | null} */
  let stage = null;
  let awaited = 0;
  const flush = () => {
    const answered = stage?.payload.revision ?? 0;
    if (answered < awaited || editor.revision <= answered) return;
    awaited = editor.revision;
    parent.postMessage({ edits: editor.editsAfter(answered), revision: awaited }, "*");
  };
  editor.listeners.add(() => requestAnimationFrame(flush));
  addEventListener("message", ({ source, data }) => {
    const payload = source === parent && data instanceof Uint8Array && unpack(data);
    if (!payload) return;
    // Another view of the same widget may have been drawn on.
    editor.revision = Math.max(editor.revision, payload.revision);
    stage?.update(payload);
    stage ??= new Stage(main, payload, true);
    flush();
  });
  parent.postMessage("ready", "*");
}
