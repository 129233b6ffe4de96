// Present: the stage alone on the screen, in large type, with the plots that are chosen.
/** @import { Node, Payload, Plot } from "./scene.js" */
/** @import { Stage } from "./stage.js" */
import { button, icon, make, name, write } from "./dom.js";
import { clamp } from "./frames.js";
import { plotsIn } from "./nodes.js";

const MOST_AT_FIRST = 4;
/** @type {Record<string, number | undefined>} A clicker sends either pair. */
const TURNS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };

/** @type {(node: Node) => boolean} */
const isNumbers = (node) => "children" in node && node.children.some(({ kind }) => kind === "Readout");

/**
 * What can be chosen, in reading order: plots, tables and rows of numbers.
 * @type {(node: Node) => Node[]}
 */
function partsOf(node) {
  if (node.kind === "Plot" || node.kind === "Table" || isNumbers(node)) return [node];
  return "children" in node ? node.children.flatMap(partsOf) : [];
}

/**
 * The layout with only these parts left in it.
 * @type {(node: Node, kept: Node[]) => Node[]}
 */
function pruned(node, kept) {
  if (kept.includes(node)) return [node];
  if (!("children" in node)) return [];
  const left = node.children.map((child) => pruned(child, kept));
  const shares = node.shares?.filter((_, i) => left[i]?.length);
  return left.flat().length ? [{ ...node, children: left.flat(), shares }] : [];
}

export class Presentation {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    /** @type {Node[]} */
    this.parts = [];
    /** @type {Plot[]} those that are shown until others are chosen */
    this.usual = [];
    /** @type {number[]} positions among the parts; none for the usual ones */
    this.chosen = [];
    this.layout = "";
    this.wanted = 0; // the position in the sequence that was last asked for
    this.screen = make("dialog", "lp-screen");
    this.screen.onclose = () => this.closed();
    this.opener = this.button(() => this.open(true));

    this.title = make("h2", "lp-slide-title");
    this.counter = make("span");
    this.turners = [-1, 1].map((by) => button([icon(by < 0 ? "left" : "right")], () => this.turn(by)));
    this.choices = make("div", "lp-bar lp-choices");
    this.input = Object.assign(make("input"), { type: "text", maxLength: 120, required: true });
    this.add = Object.assign(
      this.button(() => {}),
      { type: "submit" },
    );
    this.form = make("form", "lp-bar", [this.input, this.add]);
    this.form.onsubmit = (event) => this.collect(event);
    this.note = make("span");
    this.note.setAttribute("role", "status");
    this.choose = this.button(() => this.unfold(this.choices));
    this.collector = this.button(() => this.unfold(this.form));
    this.closer = this.button(() => this.screen.close());
    const [back, forward] = this.turners;
    const buttons = [this.note, back, this.counter, forward, this.choose, this.collector, this.closer];
    this.element = make("div", "lp-lectern", [this.title, make("div", "lp-bar", buttons), this.choices, this.form]);
    this.unfold(null);
  }

  get isOpen() {
    return this.screen.open;
  }

  /** @param {() => void} onClick */
  button(onClick) {
    return Object.assign(button([], onClick), { className: "lp-button lp-plain" });
  }

  /** @returns {number[]} */
  get shown() {
    const chosen = this.chosen.filter((position) => position < this.parts.length);
    if (chosen.length) return chosen;
    return this.usual.map((plot) => this.parts.indexOf(plot));
  }

  /**
   * Return what the stage is to show of a scene.
   * @param {Payload} payload
   * @returns {Node}
   */
  set({ scene: { body, slide, collecting, step }, words }) {
    this.parts = partsOf(body);
    // All the plots, or of many, those of the first row.
    const rows = [body, ...(body.kind === "Column" ? body.children : [])].map(plotsIn).filter(({ length }) => length);
    this.usual = rows[rows[0]?.length > MOST_AT_FIRST ? 1 : 0] ?? rows[0] ?? [];
    const layout = `${step} ${slide?.plots} ${this.parts.map(({ kind }) => kind)}`;
    if (layout !== this.layout) this.chosen = slide?.plots ?? [];
    this.layout = layout;
    if (!this.stage.isBehind) this.wanted = slide?.position ?? 0;

    const { opener: present, choose, collector: collect, add, closer: close } = this;
    for (const [key, element] of Object.entries({ present, choose, collect, add, close })) write(element, words[key]);
    name(this.input, words.sceneTitle);
    name(this.turners[0], words.previousScene);
    name(this.turners[1], words.nextScene);
    this.screen.ariaLabel = words.present;
    this.input.placeholder = words.sceneTitle;
    write(this.title, slide?.title ?? "");
    write(this.counter, slide ? `${slide.position + 1} / ${slide.count}` : "");
    for (const element of [this.title, ...this.turners]) element.hidden = !slide;
    collect.hidden = !(collecting && this.stage.isLive);
    this.element.hidden = !this.isOpen;
    present.hidden = this.isOpen;
    if (!this.isOpen) return body;
    this.showChoices(words);
    const kept = this.shown.map((position) => this.parts[position]);
    // A plot that is alone cannot rely on another's legend.
    if (kept.length === 1 && kept[0].kind === "Plot") return { ...kept[0], legend: true };
    return pruned(body, kept).at(0) ?? body;
  }

  /** @param {Payload["words"]} words */
  showChoices(words) {
    const { choices, parts, shown } = this;
    while (choices.children.length > parts.length) choices.lastChild?.remove();
    const titles = parts.map(
      (part) => ("title" in part && part.title) || words[part.kind === "Row" ? "numbers" : "table"],
    );
    titles.forEach((title, position) => {
      const element = /** @type {HTMLElement} */ (
        choices.children[position] ?? choices.appendChild(this.button(() => this.toggle(position)))
      );
      const earlier = titles.slice(0, position).filter((other) => other === title).length;
      write(element, titles.lastIndexOf(title) > titles.indexOf(title) ? `${title} ${earlier + 1}` : title);
      element.ariaPressed = String(shown.includes(position));
    });
  }

  /** @param {number} position */
  toggle(position) {
    const { shown } = this;
    const others = shown.filter((other) => other !== position);
    if (others.length) this.chosen = others.length < shown.length ? others : [...shown, position];
    this.stage.apply();
  }

  /** @param {HTMLElement | null} panel to show, unless it is shown already */
  unfold(panel) {
    const { collecting } = this.stage.payload?.scene ?? {};
    const refusal = panel === this.form ? collecting?.refusal : "";
    write(this.note, refusal ?? "");
    for (const [one, opener] of [
      [this.choices, this.choose],
      [this.form, this.collector],
    ]) {
      one.hidden = one !== panel || !one.hidden || Boolean(refusal);
      opener.ariaExpanded = String(!one.hidden);
    }
    if (!this.form.hidden) this.input.focus();
  }

  /** @param {Event} event */
  collect(event) {
    event.preventDefault();
    const { editor, payload } = this.stage;
    const value = { title: this.input.value, page: payload.scene.collecting?.page, plots: this.chosen };
    // The moment names the scene, and puts it after those that are there.
    editor.set(`scene ${Date.now()}`, value);
    this.input.value = "";
    this.unfold(null);
    write(this.note, payload.words.collected);
    this.collector.focus();
  }

  /** @param {Plot} plot */
  enlarge(plot) {
    this.chosen = [this.parts.indexOf(plot)];
    this.open(false);
  }

  /** @param {boolean} fillsScreen whether to ask for the whole screen, and not only the window */
  open(fillsScreen) {
    const { screen, stage } = this;
    if (!this.isOpen) {
      this.returnTo = /** @type {HTMLElement | null} */ (document.activeElement);
      stage.element.replaceWith(screen);
      screen.append(stage.element);
      screen.showModal();
    }
    stage.restyle();
    stage.element.focus();
    if (!fillsScreen || !document.fullscreenEnabled) return;
    const leave = () => document.fullscreenElement || screen.close();
    document.documentElement.requestFullscreen().then(
      () => document.addEventListener("fullscreenchange", leave, { signal: stage.listening.signal }),
      () => {}, // The window will do.
    );
  }

  closed() {
    if (document.fullscreenElement) document.exitFullscreen();
    if (this.chosen.length === 1) this.layout = ""; // An enlarged plot is no choice for the next time.
    this.screen.replaceWith(this.stage.element);
    this.unfold(null);
    this.stage.restyle();
    (this.returnTo?.checkVisibility() ? this.returnTo : this.opener).focus();
  }

  /** @param {number} by */
  turn(by) {
    const { slide } = this.stage.payload.scene;
    const wanted = clamp(this.wanted + by, 0, (slide?.count ?? 1) - 1);
    if (wanted === this.wanted) return;
    this.wanted = wanted;
    this.stage.onTurn(wanted);
  }

  /**
   * Step through a sequence, and return whether the key did. Arrows with Shift are left to the clock.
   * @param {KeyboardEvent} event
   */
  key({ key, shiftKey }) {
    const by = TURNS[key];
    if (!by || shiftKey || !this.isOpen || !this.stage.payload.scene.slide) return false;
    this.turn(by);
    return true;
  }
}
