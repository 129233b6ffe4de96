// The whole component: the bars, the scene's parts, and the loop that draws them.
/** @import { Node, Plot, Send } from "./scene.js" */
import { Clock } from "./clock.js";
import { button, icon, make, name, write } from "./dom.js";
import { Editor } from "./editor.js";
import { themeOf } from "./paint.js";
import { groupPart } from "./parts.js";
import { unpack } from "./payload.js";
import { savePicture } from "./snapshot.js";
import { markerKey, Toolbar } from "./toolbar.js";

// One for the tab, so that undo, the chosen pen and edits on their way all survive a change of page.
const editor = new Editor();
const toolbar = new Toolbar(editor);

/** @type {(node: Node) => Plot[]} */
const plotsIn = (node) => ("children" in node ? node.children.flatMap(plotsIn) : node.kind === "Plot" ? [node] : []);

export class Stage {
  /**
   * @param {HTMLElement} parent
   * @param {Uint8Array} bytes
   * @param {Send | null} send null where there is no Python to answer
   */
  constructor(parent, bytes, send) {
    this.editor = editor;
    this.toolbar = toolbar;
    this.send = send;
    this.request = 0;
    this.picked = false;
    this.scenes = 1;
    this.clock = new Clock(
      () => this.redraw(),
      (tick) => this.send?.("dial", tick),
    );
    this.body = groupPart(this);
    this.legend = make("div", "lp-legend");
    this.picture = make("div", "lp-column", [this.legend, this.body.element]);
    this.summary = make("p", "lp-unseen");
    this.summary.setAttribute("aria-live", "polite");
    this.camera = button([icon("picture")], () => this.savePicture());
    this.element = make("div", "lp-stage", [
      make("div", "lp-bar lp-top", [this.clock.element, this.camera]),
      this.picture,
      this.summary,
    ]);
    this.element.dataset.testid = "stage";
    parent.append(this.element);
    this.theme = themeOf(this.element);
    this.payload = unpack(bytes);
    this.onKey = (/** @type {KeyboardEvent} */ event) => this.key(event);
    document.addEventListener("keydown", this.onKey);
    this.apply();
    // Canvas text does not wait for its font.
    document.fonts.ready.then(() => this.element.isConnected && this.apply());
  }

  /**
   * @param {Uint8Array} bytes
   * @param {Send} send
   */
  update(bytes, send) {
    this.send = send;
    this.scenes++;
    this.theme = themeOf(this.element);
    this.payload = unpack(bytes);
    this.apply();
    if (this.picked) this.clock.replay();
    this.picked = false;
  }

  apply() {
    const { payload, clock } = this;
    const { scene } = payload;
    editor.send = (drawing) => this.send?.("drawing", drawing);
    editor.onEdit = () => {
      clock.finish();
      this.redraw();
    };
    editor.receive(payload);
    const plots = plotsIn(scene.body);
    if (!this.send) for (const plot of plots) plot.action = "";
    if (plots.some((plot) => plot.action === "draw")) {
      toolbar.set(payload, this.theme);
      if (toolbar.element.parentElement !== this.element) this.picture.before(toolbar.element);
    } else {
      toolbar.element.remove();
    }
    const hasPoints = plots.some((plot) => plot.marks.some(({ kind }) => kind === "SheetPoints"));
    this.legend.replaceChildren(
      ...(hasPoints
        ? markerKey(
            payload,
            this.theme,
            editor.points.some(({ isTest }) => isTest),
          )
        : []),
    );
    this.legend.hidden = toolbar.element.isConnected;
    clock.set(payload);
    this.body.set({ kind: "Column", children: [scene.body] });
    write(this.summary, scene.summary);
    name(this.camera, payload.words.picture);
    this.element.lang = payload.language;
    this.redraw();
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pick(x, y) {
    this.picked = true;
    this.send?.("pick", [x, y]);
  }

  savePicture() {
    const { hidden } = this.legend;
    const moment = make("span", "lp-entry", [this.payload.scene.clock?.labels[Math.floor(this.clock.time)] ?? ""]);
    this.legend.hidden = false;
    this.legend.append(moment);
    savePicture(this.picture, this.theme.paper);
    moment.remove();
    this.legend.hidden = hidden;
  }

  redraw() {
    this.request ||= requestAnimationFrame(() => {
      const { clock, payload, element } = this;
      clock.advance();
      this.request = 0;
      this.body.show(clock.time);
      toolbar.refresh();
      const { sheet } = payload.scene;
      const counts = {
        points: sheet ? editor.points.length : 0,
        fittedPoints: sheet?.fitted_points ?? 0,
        frame: clock.time,
        scene: this.scenes,
      };
      for (const [key, value] of Object.entries(counts))
        if (element.dataset[key] !== String(value)) element.dataset[key] = String(value);
      element.ariaBusy = String(payload.scene.waiting || editor.unsent || editor.awaited !== "");
      if (clock.playing) this.redraw();
    });
  }

  /**
   * Shortcuts work inside the stage, and when nothing else has the keyboard.
   * @param {KeyboardEvent} event
   */
  key(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const isOurs = this.element.contains(target) || target.contains(this.element);
    if (event.defaultPrevented || event.altKey || !isOurs || target.matches("select")) return;
    const { clock } = this;
    const key = event.key.toLowerCase();
    const canDraw = toolbar.element.isConnected;
    if (event.ctrlKey || event.metaKey) {
      if (!canDraw || !["z", "y"].includes(key)) return;
      if (key === "y" || event.shiftKey) editor.redo();
      else editor.undo();
    } else if (key === " " && !target.matches("button")) clock.toggle();
    else if (key === "arrowleft" || key === "arrowright") clock.step(key === "arrowleft" ? -1 : 1);
    else if (canDraw && /^[1-6]$/.test(key)) toolbar.pens.at(Number(key) - 1)?.click();
    else return;
    event.preventDefault();
  }

  dispose() {
    cancelAnimationFrame(this.request);
    document.removeEventListener("keydown", this.onKey);
    this.body.dispose?.();
    this.element.remove();
  }
}

/** @type {WeakMap<HTMLElement, Stage>} */
const stages = new WeakMap();

/**
 * Streamlit calls this again whenever the data or the theme changes.
 * @param {{ parentElement: HTMLElement, data: Uint8Array, setTriggerValue: Send }} component
 */
export default function render({ parentElement, data, setTriggerValue }) {
  const known = stages.get(parentElement);
  known?.update(data, setTriggerValue);
  const stage = known ?? new Stage(parentElement, data, setTriggerValue);
  stages.set(parentElement, stage);
  // Streamlit also cleans up after a call that a newer one has overtaken, while the stage is still in use.
  return () =>
    setTimeout(() => {
      if (!parentElement.isConnected && stages.delete(parentElement)) stage.dispose();
    });
}
