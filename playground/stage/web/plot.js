// One plot: a heading, and three stacked canvases so that only what moves is drawn again.
/** @import * as scene from "./scene.js" */
/** @import { Stage } from "./stage.js" */
import { drawAxes, layOut, scaleOf } from "./axes.js";
import { button, icon, make, name, write } from "./dom.js";
import { textAt } from "./frames.js";
import { Handles } from "./handles.js";
import { describe, draw, drawPoints, moves } from "./marks.js";
import { contextOf, resolve, scaled, swatch, themeOf } from "./paint.js";
import { Pointer } from "./pointer.js";
import { stacksOf } from "./stacks.js";
import { Weigher } from "./weigher.js";

/** @param {scene.Mark} mark */
const followsThePen = (mark) => mark.kind === "BoardPoints" || (mark.kind === "Curve" && mark.errors !== "");

/**
 * @param {scene.Mark} mark
 * @param {scene.Theme} theme
 */
function legendEntry(mark, theme) {
  if (!("label" in mark && mark.label)) return [];
  const entry = "opacity" in mark && mark.opacity === 0 && mark.kind !== "Map" ? "lp-entry lp-blank" : "lp-entry";
  if (mark.kind === "Dots") return [make("span", entry, [swatch({ ...mark, size: 4 }, theme), mark.label])];
  if (mark.kind === "Pulls") {
    const arrow = make("b", "", ["↕"]);
    arrow.style.color = resolve(mark.colour, theme);
    return [make("span", "lp-entry", [arrow, mark.label])];
  }
  const isArea = !("dash" in mark) || mark.width === 0;
  const key = make("i", `lp-key lp-key-${isArea ? "area" : mark.dash}`);
  key.style.color = resolve(mark.colour, theme);
  if ("dash" in mark) key.style.opacity = String(isArea ? 0.4 : Math.max(mark.opacity, 0.5));
  return [make("span", entry, [key, mark.label])];
}

export class PlotBlock {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.title = make("span", "lp-title");
    this.aside = make("span", "lp-aside");
    this.legend = make("span", "lp-legend");
    this.canvases = [make("canvas"), make("canvas", "lp-live"), make("canvas")];
    this.hint = make("div", "lp-hint");
    this.area = make("div", "lp-area", [this.hint]);
    this.weigher = new Weigher(this);
    this.handles = new Handles(this);
    this.box = make("div", "lp-box", [...this.canvases, this.area]);
    this.enlarge = button([icon("enlarge")], () => this.plot && stage.presentation.enlarge(this.plot));
    this.enlarge.classList.add("lp-enlarge");
    const heading = make("div", "lp-heading", [
      this.title,
      this.weigher.element,
      this.aside,
      this.legend,
      this.enlarge,
    ]);
    this.element = make("div", "lp-plot", [heading, this.box]);
    this.pointer = new Pointer(this);
    /** @type {scene.Plot | null} */
    this.plot = null;
    /** @type {scene.View | null} */
    this.view = null;
    /** @type {ReturnType<typeof layOut> | null} */
    this.layout = null;
    /** @type {scene.Mark[][]} what is under the moving marks, those marks, and what is over them */
    this.layers = [];
    this.size = [0, 0];
    this.stale = true;
    this.painted = 0; // the stage's count of repaints, when this plot was last drawn whole
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      if (!this.box.isConnected) return;
      stage.theme = themeOf(stage.element);
      this.size = [contentRect.width, contentRect.height].map((size) => size / stage.theme.zoom);
      this.stale = true;
      this.show(stage.clock.time);
    });
    this.observer.observe(this.box);
  }

  dispose() {
    this.observer.disconnect();
  }

  /** @param {scene.Plot} plot */
  set(plot) {
    const { theme, payload } = this.stage;
    this.plot = plot;
    this.stale = true;
    const moving = plot.marks.map(moves);
    const first = moving.includes(true) ? moving.indexOf(true) : 0;
    const end = moving.lastIndexOf(true) + 1;
    this.layers = [plot.marks.slice(0, first), plot.marks.slice(first, end), plot.marks.slice(end)];

    write(this.title, plot.title);
    this.title.title = plot.title;
    name(
      this.enlarge,
      payload.words.enlarge.replace("{name}", () => plot.title),
    );
    this.title.classList.toggle("lp-dotted", plot.colour !== "");
    this.title.style.setProperty("--lp-dot", resolve(plot.colour, theme));
    // It takes the room of its longest text, so that it is neither cut short nor moved by playing.
    const letters = Math.max(0, ...[plot.aside?.text ?? ""].flat().map(({ length }) => length));
    this.aside.style.flexBasis = plot.square ? "" : `${0.42 * letters}em`;
    this.legend.replaceChildren(...(plot.legend ? plot.marks.flatMap((mark) => legendEntry(mark, theme)) : []));
    this.element.classList.toggle("lp-square", plot.square);
    this.element.style.setProperty("--lp-height", String(plot.height));

    const { area } = this;
    const help = plot.action && payload.words[`${plot.action}Help`];
    area.setAttribute("role", plot.action || plot.has_handles ? "application" : "img");
    area.setAttribute("aria-label", [plot.title, plot.x.title, plot.y.title, help].filter(Boolean).join(". "));
    area.dataset.action = plot.action;
    if (plot.action) Object.assign(area, { tabIndex: 0 }).dataset.testid = plot.action === "weigh" ? "bars" : "plane";
    else for (const attribute of ["tabindex", "data-testid"]) area.removeAttribute(attribute);
  }

  /**
   * Clear a canvas, and put its origin at the top left of the data area.
   * @param {number} layer
   */
  begin(layer) {
    const { left = 0, top = 0 } = this.layout ?? {};
    const ratio = devicePixelRatio * this.stage.theme.zoom;
    const canvas = this.canvases[layer];
    const [width, height] = this.size.map((size) => Math.round(size * ratio));
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      Object.assign(canvas.style, { width: scaled(width / ratio), height: scaled(height / ratio) });
    }
    const context = contextOf(canvas);
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.setTransform(ratio, 0, 0, ratio, Math.round(left * ratio), Math.round(top * ratio));
    return context;
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {scene.View} view
   * @param {() => void} paint
   */
  inside(context, { width, height }, paint) {
    context.save();
    context.beginPath();
    context.rect(0, 0, width, height);
    context.clip();
    paint();
    context.restore();
  }

  /**
   * @param {number} layer
   * @param {scene.View} view
   */
  paint(layer, view) {
    const marks = this.layers[layer];
    this.canvases[layer].toggleAttribute("hidden", layer > 0 && marks.length === 0);
    if (this.canvases[layer].hidden || !this.plot || !this.layout) return;
    const context = this.begin(layer);
    if (layer === 0) drawAxes(context, this.plot, this.layout, view);
    this.inside(context, view, () => {
      for (const mark of marks) draw(context, mark, view);
    });
  }

  /**
   * @param {scene.Plot} plot
   * @returns {scene.View}
   */
  measure(plot) {
    const { theme, payload, viewport } = this.stage;
    this.layout = layOut(plot, this.size[0], this.size[1], theme);
    const { left, top, width, height } = this.layout;
    Object.assign(this.area.style, {
      left: scaled(left),
      top: scaled(top),
      width: scaled(width),
      height: scaled(height),
    });
    const [x, y] = [scaleOf(plot.x, 0, width), scaleOf(plot.y, height, 0)];
    return {
      x,
      y,
      width,
      height,
      theme,
      payload,
      time: NaN,
      points: [],
      isRough: false,
      isZoomed: viewport.window !== null,
    };
  }

  /** @param {number} wordsTime */
  show(wordsTime) {
    const { plot, stage } = this;
    const { time, isStrained: isRough } = stage.clock;
    if (!plot || this.size[0] < 60) return;
    const stale = this.stale || this.painted !== stage.repaints;
    write(this.hint, stage.followedHints.has(plot.hint) ? "" : plot.hint);
    write(this.aside, plot.aside ? textAt(plot.aside.text, plot.aside.at, wordsTime) : "");
    const before = stale || !this.view ? this.measure(stage.viewport.framed(plot)) : this.view;
    const hasBoard = plot.marks.some((mark) => mark.kind === "BoardPoints");
    const view = { ...before, time, isRough, points: hasBoard ? this.stage.editor.points : before.points };
    this.view = view;
    this.stale = false;
    this.painted = stage.repaints;
    if (stale || this.weigher.isActive) this.weigher.show(view);
    if (stale) this.handles.show();
    this.layers.forEach((marks, layer) => {
      const isEdited = view.points !== before.points && marks.some(followsThePen);
      const hasMoved = layer === 1 && (time !== before.time || isRough !== before.isRough);
      if (stale || hasMoved || (isEdited && !(layer === 2 && this.stampAdded(before.points, view))))
        this.paint(layer, view);
    });
    if (this.pointer.place && (stale || time !== before.time)) this.pointer.explain();
  }

  /**
   * While the pen only adds points in free places, the points already there need not be drawn again.
   * @param {scene.Point[]} drawn
   * @param {scene.View} view
   */
  stampAdded(drawn, view) {
    if (!drawn.every((point, i) => point === view.points[i])) return false;
    const added = view.points.slice(drawn.length);
    if (stacksOf(view.points, view).length < stacksOf(drawn, view).length + added.length) return false;
    const context = contextOf(this.canvases[2]);
    this.inside(context, view, () => drawPoints(context, added, view));
    return true;
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  describe(left, top) {
    const { plot, view } = this;
    return plot && view ? plot.marks.flatMap((mark) => describe(mark, view, left, top)) : [];
  }
}
