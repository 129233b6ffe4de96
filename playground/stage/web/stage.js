// The whole component: the bars, the scene's blocks, and the loop that draws them.
/** @import { Button, Payload } from "./scene.js" */
import { Clock } from "./clock.js";
import { button, icon, make, name, write } from "./dom.js";
import { editor } from "./editor.js";
import { Gestures } from "./gestures.js";
import { Hand } from "./hand.js";
import { Headline } from "./headline.js";
import { groupBlock, plotsIn } from "./nodes.js";
import { themeOf } from "./paint.js";
import { Presentation } from "./presentation.js";
import { savePicture } from "./snapshot.js";
import { markerKey, Toolbar } from "./toolbar.js";
import { Viewport } from "./viewport.js";

// One for the tab, so that the chosen pen survives a change of page.
const toolbar = new Toolbar(editor);

/** @type {Set<string>} */
const followedHints = new Set();

const TAKES_TEXT = "textarea, input:read-write:not([role=combobox]), [contenteditable], [role=dialog], canvas";

export class Stage {
  /**
   * @param {HTMLElement} parent
   * @param {Payload} payload
   * @param {boolean} isLive whether there is a Python to answer edits
   */
  constructor(parent, payload, isLive) {
    this.editor = editor;
    this.toolbar = toolbar;
    this.isLive = isLive;
    this.request = 0;
    this.hasChanged = false; // in more than the clock's time, since the last picture
    this.picked = Infinity; // the revision of a picked start, whose picture plays from the beginning
    this.scenes = 1;
    this.clock = new Clock(
      () => this.redraw(),
      (name, value) => isLive && editor.set(name, value),
    );
    this.followedHints = followedHints;
    this.repaints = 0;
    this.penRevision = 0; // of the last edit that was made with the pointer or the keys on a plot or a dial
    /** @type {string | null} the label of a button that was pressed while the scene was out of date */
    this.pressed = null;
    this.hand = new Hand(this);
    this.viewport = new Viewport(this);
    this.headline = new Headline(this);
    this.presentation = new Presentation(this);
    /** Asks for another scene of a sequence. A host with no Python replaces it. */
    this.onTurn = (/** @type {number} */ position) => editor.set("slide", position);
    /** The plots, the buttons beside the clock, and the words and tables under it. */
    this.blocks = [groupBlock(this), groupBlock(this), groupBlock(this)];
    const [plots, actions, notes] = this.blocks.map(({ element }) => element);
    this.legend = make("div", "lp-legend");
    this.picture = make("div", "lp-column", [this.legend, plots]);
    this.summary = make("p", "lp-unseen");
    this.summary.setAttribute("aria-live", "polite");
    this.camera = button([icon("picture")], () => savePicture(this.element, this.theme.paper));
    this.element = make("div", "lp-stage", [
      this.presentation.element,
      this.headline.element,
      make("div", "lp-easel", [this.picture]),
      make("div", "lp-bar lp-foot", [
        this.clock.element,
        make("div", "lp-bar lp-actions", [actions, this.presentation.opener, this.camera]),
      ]),
      notes,
      this.summary,
    ]);
    this.element.dataset.testid = "stage";
    this.element.tabIndex = -1;
    parent.append(this.element);
    this.theme = themeOf(this.element);
    this.payload = payload;
    this.listening = new AbortController();
    document.addEventListener("keydown", (event) => this.key(event), { signal: this.listening.signal });
    this.gestures = new Gestures(this);
    this.onEdit = (/** @type {string} */ edited) => {
      const isDrawing = edited === editor.board?.key;
      if (isDrawing || edited === "own_model")
        for (const { hint } of plotsIn(this.payload.scene.body)) followedHints.add(hint);
      if (edited !== "paused") this.penRevision = editor.revision;
      if (isDrawing) this.clock.finish();
      this.redraw();
    };
    editor.listeners.add(this.onEdit);
    this.apply();
    // Canvas text does not wait for its font.
    document.fonts.ready.then(() => this.element.isConnected && this.apply());
  }

  /** @param {Payload} payload */
  update(payload) {
    const answered = this.payload.revision;
    this.scenes++;
    this.theme = themeOf(this.element);
    this.payload = payload;
    this.apply(this.penRevision <= answered && !this.gestures.isActive);
    if (this.pressed && !this.isBehind) this.pressAgain();
    if (this.payload.revision < this.picked) return;
    this.picked = Infinity;
    this.clock.replay();
  }

  apply(mayResize = true) {
    const { payload, clock } = this;
    const { scene } = payload;
    // A stroke must not run on onto another data set.
    if (scene.board?.key !== editor.board?.key) this.gestures.end();
    editor.receive(payload);
    const plots = plotsIn(scene.body);
    if (!this.isLive) for (const plot of plots) Object.assign(plot, { action: "", has_handles: false, hint: "" });
    this.hand.set(payload, plots);
    this.viewport.set(payload, plots);
    const body = this.presentation.set(payload);
    if (plotsIn(body).some((plot) => plot.action === "draw")) {
      toolbar.set(payload, this.theme, this.viewport);
      if (toolbar.element.nextSibling !== this.picture) this.picture.before(toolbar.element);
    } else {
      toolbar.element.remove();
    }
    const hasPoints = plotsIn(body).some((plot) => plot.marks.some(({ kind }) => kind === "BoardPoints"));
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
    clock.set(payload, !this.isBehind);
    this.headline.set(scene.headline, clock.time, mayResize);
    // The clock stands under the last of the plots.
    const nodes = body.kind === "Column" ? body.children : [body];
    const end = this.presentation.isOpen ? nodes.length : nodes.findLastIndex((node) => plotsIn(node).length) + 1;
    this.blocks[0].set({ kind: "Column", children: nodes.slice(0, end) });
    this.blocks[1].set({ kind: "Row", children: this.isLive ? scene.actions : [] });
    this.blocks[2].set({ kind: "Column", children: nodes.slice(end) });
    write(this.summary, scene.summary);
    name(this.camera, payload.words.picture);
    this.element.lang = payload.language;
    this.redraw();
  }

  /** Take up a new size of type. */
  restyle() {
    this.theme = themeOf(this.element);
    this.apply();
  }

  /** Whether there are edits that the picture does not show the result of yet. */
  get isBehind() {
    return this.payload.revision < editor.revision;
  }

  /**
   * @param {string} option
   * @param {number[]} shares of the plot's width and height
   */
  pick(option, shares) {
    editor.set(option, shares);
    this.picked = editor.revision;
  }

  /**
   * What a button sets was worked out for its scene, so a press waits for the scene that includes every edit.
   * @param {Button} pressed
   */
  press({ label, sets }) {
    this.pressed = this.isBehind ? label : null;
    if (this.pressed) return;
    for (const [option, value] of Object.entries(sets)) editor.set(option, value);
    this.penRevision = 0;
  }

  pressAgain() {
    const buttons = [...this.element.querySelectorAll("button")];
    const { pressed } = this;
    this.pressed = null;
    buttons.find((element) => element.textContent === pressed)?.click();
  }

  /** Draw every plot anew, after a change that no layer of it follows by itself. */
  repaint() {
    this.repaints++;
    this.redraw();
  }

  redraw() {
    this.hasChanged = true;
    this.request ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { clock, payload, element } = this;
    clock.advance();
    this.request = clock.playing ? requestAnimationFrame(() => this.draw()) : 0;
    for (const block of [this.headline, ...this.blocks]) block.show(clock.wordsTime);
    element.dataset.frame = String(clock.time);
    // While it only plays, the rest stands still.
    if (!this.hasChanged) return;
    this.hasChanged = false;
    toolbar.refresh();
    const { board } = payload.scene;
    const counts = {
      points: board ? editor.points.length : 0,
      fittedPoints: board?.fitted_points ?? 0,
      scene: this.scenes,
    };
    for (const [key, value] of Object.entries(counts))
      if (element.dataset[key] !== String(value)) element.dataset[key] = String(value);
    element.ariaBusy = String(payload.scene.waiting || this.isBehind);
  }

  /**
   * Shortcuts work inside the stage, and when nothing else has the keyboard. Undo works wherever no text is typed.
   * @param {KeyboardEvent} event
   */
  key(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const isOurs = this.element.contains(target) || target.contains(this.element);
    const isCommand = event.ctrlKey || event.metaKey;
    if (event.defaultPrevented || event.altKey) return;
    if (isCommand ? target.closest(TAKES_TEXT) : !isOurs || target.matches("select, input[type=text]")) return;
    const { clock } = this;
    const key = event.key.toLowerCase();
    const canDraw = toolbar.element.isConnected;
    if (isCommand) {
      if (!canDraw || !["z", "y"].includes(key)) return;
      if (key === "y" || event.shiftKey) editor.redo();
      else editor.undo();
    } else if (this.presentation.key(event)) this.element.focus();
    else if (key === " " && !target.matches("button")) clock.toggle();
    else if (key === "arrowleft" || key === "arrowright") clock.step(key === "arrowleft" ? -1 : 1);
    else if (key === "home" || key === "end") clock.step(key === "home" ? -Infinity : Infinity);
    else if (canDraw && /^[1-6]$/.test(key)) toolbar.pens.at(Number(key) - 1)?.click();
    else return;
    event.preventDefault();
  }

  dispose() {
    cancelAnimationFrame(this.request);
    this.listening.abort();
    editor.listeners.delete(this.onEdit);
    this.gestures.end();
    this.viewport.cancel();
    this.headline.observer.disconnect();
    for (const block of this.blocks) block.dispose?.();
    this.presentation.screen.remove();
    this.element.remove();
  }
}
