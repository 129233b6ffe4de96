// The pens and tools beside the plane.
/** @import { Editor } from "./editor.js" */
/** @import { Viewport } from "./viewport.js" */
/** @import { Payload, Theme } from "./scene.js" */
import { button, icon, make, name, write } from "./dom.js";
import { UNTOUCHED } from "./editor.js";
import { swatch } from "./paint.js";
import { ZOOM } from "./viewport.js";

const TOOLS = /** @type {const} */ (["point", "spray", "erase", "move"]);

/** @typedef {{ tool: (typeof TOOLS)[number], pen: number, isTest: boolean }} Choice */

/**
 * @param {Payload["words"]} words
 * @param {Theme} theme
 */
const splitKey = (words, theme) =>
  [false, true].map((hollow) =>
    make("span", "lp-entry", [
      swatch({ shape: "circle", colour: "muted", size: 4, hollow }, theme),
      words[hollow ? "testing" : "training"],
    ]),
  );

/**
 * What the markers mean, for where there are no pens to say it.
 * @param {Payload} payload
 * @param {Theme} theme
 * @param {boolean} hasTestPoints
 */
export function markerKey({ scene: { board }, words, pens }, theme, hasTestPoints) {
  const classes = board?.class_names.slice(0, board.classes) ?? [];
  const entries = classes.map((text, pen) =>
    make("span", "lp-entry", [swatch({ ...pens[pen], size: 4, hollow: false }, theme), text]),
  );
  return [...entries, ...(hasTestPoints ? splitKey(words, theme) : [])];
}

export class Toolbar {
  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    /** @type {Record<string, Choice>} the visitor's own, and one for each step of the lessons */
    this.choices = {};
    this.element = make("div", "lp-bar lp-toolbar");
    this.element.setAttribute("role", "group");
    this.built = "";
    /** @type {Viewport | null} that of the stage that the toolbar is on */
    this.viewport = null;
    /** @type {(() => void)[]} */
    this.refreshers = [];
    /** @type {HTMLButtonElement[]} */
    this.pens = [];
  }

  /** The tool and the pen in hand. */
  get choice() {
    this.choices[this.editor.step] ??= { tool: "point", pen: 0, isTest: false };
    return this.choices[this.editor.step];
  }

  /**
   * @param {Payload} payload
   * @param {Theme} theme
   * @param {Viewport} viewport
   */
  set({ scene: { board }, words, pens }, theme, viewport) {
    this.viewport = viewport;
    if (!board) return;
    // One pen more than there are classes, to start a new class with. On levels, the height chooses the class.
    const classes = board.has_levels ? [] : board.class_names.slice(0, board.classes + 1);
    if (this.choice.pen >= classes.length) this.choice.pen = 0;
    const signature = JSON.stringify([classes, board.classes, words, theme]);
    if (signature === this.built) return this.refresh();
    this.built = signature;
    this.refreshers = [];
    const { editor } = this;
    const marker = (/** @type {number} */ pen, hollow = false) => swatch({ ...pens[pen], size: 5, hollow }, theme);
    const caption = (/** @type {string} */ text) => make("span", "lp-caption-on-wide", [text]);

    this.pens = classes.map((className, pen) => {
      const isNew = pen >= board.classes;
      const choose = () => Object.assign(this.choice, { pen }, this.choice.tool !== "spray" && { tool: "point" });
      const element = this.control([marker(pen), make("span", "lp-name", [isNew ? "+" : className])], choose, {
        pressed: () => this.choice.pen === pen,
      });
      element.classList.toggle("lp-new", isNew);
      name(
        element,
        words[isNew ? "newClass" : "class"].replace("{name}", () => className),
      );
      return element;
    });
    const tools = TOOLS.map((tool) => {
      const element = this.control([icon(tool), caption(words[tool])], () => (this.choice.tool = tool), {
        pressed: () => this.choice.tool === tool,
      });
      name(element, words[tool], words[`${tool}Help`]);
      return element;
    });
    const test = this.control(
      [swatch({ shape: "circle", colour: "ink", size: 4.5, hollow: true }, theme), words.test],
      () => (this.choice.isTest = !this.choice.isTest),
      { pressed: () => this.choice.isTest },
    );
    const undo = this.control([icon("undo")], () => editor.undo(), { enabled: () => editor.history.past.length > 0 });
    const redo = this.control([icon("redo")], () => editor.redo(), { enabled: () => editor.history.future.length > 0 });
    const clear = this.control([words.clear], () => editor.replace({ ...UNTOUCHED, cleared: true }), {
      enabled: () => editor.points.length > 0,
    });
    const startAgain = () => {
      if (!editor.isUntouched) editor.replace(UNTOUCHED);
      if (this.viewport?.window) this.viewport.moveTo(null);
    };
    const reset = this.control([words.reset], startAgain, {
      enabled: () => !editor.isUntouched || Boolean(this.viewport?.window),
    });
    const zoomIn = this.control([icon("zoomIn")], () => this.viewport?.zoom(ZOOM), {});
    const zoomOut = this.control([icon("zoomOut")], () => this.viewport?.zoom(1 / ZOOM), {});
    const fit = this.control([words.fit], () => this.viewport?.fit(), {});
    for (const [key, element] of Object.entries({ test, undo, redo, clear, reset, zoomIn, zoomOut, fit }))
      name(element, words[key], words[`${key}Help`]);
    for (const element of [undo, redo, zoomIn, zoomOut]) element.classList.add("lp-half");
    const full = make("span", "lp-full");
    full.setAttribute("role", "status");
    this.refreshers.push(() => write(full, editor.isFull ? words.full : ""));

    /** @param {HTMLElement[]} buttons */
    const group = (buttons) => make("span", "lp-group", buttons);
    const [testing, zooming, history] = [[test], [zoomIn, zoomOut, fit], [undo, redo, reset]].map(group);
    for (const element of [testing, zooming]) element.classList.add("lp-beside-pens");
    this.refreshers.push(() => {
      this.element.dataset.tool = this.choice.tool;
      testing.hidden = this.choice.tool === "move";
      zooming.hidden = !testing.hidden;
      // It appears when there is first something to take back, in a place that is kept for it.
      history.style.visibility = [undo, redo, reset].every(({ disabled }) => disabled) ? "hidden" : "";
    });
    this.element.setAttribute("aria-label", words.tools);
    // Two halves that never wrap, so that one more pen cannot push the plane down.
    this.element.replaceChildren(
      make("span", "lp-bar", [make("span", "lp-group lp-pens", this.pens), group(tools)]),
      make("span", "lp-bar", [testing, zooming, group([clear]), history]),
      full,
      make("span", "lp-legend", splitKey(words, theme)),
    );
    this.refresh();
  }

  /**
   * @param {(Node | string)[]} children
   * @param {() => unknown} act
   * @param {{ pressed?: () => boolean, enabled?: () => boolean }} state
   */
  control(children, act, { pressed, enabled }) {
    const element = button(children, () => {
      act();
      this.refresh();
    });
    this.refreshers.push(() => {
      if (pressed) element.setAttribute("aria-pressed", String(pressed()));
      if (enabled) element.disabled = !enabled();
    });
    return element;
  }

  refresh() {
    for (const refresh of this.refreshers) refresh();
  }
}
