// Two handles on the straight line of the visitor's model: a boundary, or a curve whose score is straight.

/** @import { Place } from "./gestures.js" */
/** @import { PlotBlock } from "./plot.js" */
/** @import { Curve, View } from "./scene.js" */
import { button, name } from "./dom.js";
import { clamp } from "./frames.js";
import { scaled } from "./paint.js";
import { ARROWS } from "./pointer.js";
import { lookUp, scoreFor } from "./scores.js";

/**
 * A model is [weights…, intercept], with the cut taken off the intercept. Places are in pixels.
 * @typedef {object} Geometry
 * @property {(model: number[]) => Place[] | null} placesOn two that are in view
 * @property {(model: number[], place: Place) => number} distance of a place from the line
 * @property {(model: number[], places: Place[]) => number[] | null} through the model that passes through both
 * @property {(place: Place) => Place} allowed the nearest place that a line can pass through
 */

/**
 * The part of [from, to] in which `start + t · slope` lies between `low` and `high`.
 * @type {(span: number[], start: number, slope: number, low: number, high: number) => number[]}
 */
function within([from, to], start, slope, low, high) {
  if (slope === 0) return low <= start && start <= high ? [from, to] : [0, 0];
  const [one, other] = [(low - start) / slope, (high - start) / slope];
  return [Math.max(from, Math.min(one, other)), Math.min(to, Math.max(one, other))];
}

/** @type {(view: View) => Geometry} */
function boundary({ x, y, width, height }) {
  const [across, down] = [x(1) - x(0), y(1) - y(0)];
  /** @type {(model: number[], place: Place) => number} */
  const score = (model, [left, top]) => model[0] * x.invert(left) + model[1] * y.invert(top) + Number(model.at(-1));
  const steepness = (/** @type {number[]} */ model) => Math.hypot(model[0] / across, model[1] / down);
  return {
    placesOn(model) {
      const size = steepness(model);
      const [gx, gy] = [model[0] / across / size, model[1] / down / size];
      const away = score(model, [width / 2, height / 2]) / size;
      const [left, top] = [width / 2 - away * gx, height / 2 - away * gy];
      const [from, to] = within(within([-Infinity, Infinity], left, -gy, 0, width), top, gx, 0, height);
      if (!(to - from > 20)) return null;
      return [0.2, 0.8].map((share) => from + share * (to - from)).map((t) => [left - t * gy, top + t * gx]);
    },
    distance: (model, place) => Math.abs(score(model, place)) / steepness(model),
    // The handles turn and shift the boundary, and leave the model as sure as it was.
    through(model, [first, second]) {
      const [right, lower] = [second[0] - first[0], second[1] - first[1]];
      if (Math.hypot(right, lower) < 4) return null;
      const size = (steepness(model) || 8 / width) / Math.hypot(right, lower);
      const turned = [size * lower * across, -size * right * down, ...model.slice(2, -1), 0];
      return turned.with(-1, -score(turned, first));
    },
    allowed: (place) => place,
  };
}

/** @type {(view: View, curve: Curve) => Geometry} */
function curved({ x, y, width, height, payload }, { inverse }) {
  const isBent = inverse.values.data.length > 2;
  // A probability never reaches 0 or 1, and an exponential never reaches 0.
  const [highest, lowest] = !isBent
    ? [0, height]
    : payload.scene.board?.has_levels
      ? [y(0.98), y(0.02)]
      : [0, Math.min(height, y(0) - 4)];
  const scoreAt = (/** @type {number} */ top) => scoreFor(inverse, y.invert(top));
  /** @type {(model: number[], left: number) => number} */
  const score = (model, left) => model[0] * x.invert(left) + Number(model.at(-1));
  /** @type {(model: number[], left: number) => number} */
  const topAt = (model, left) => y(lookUp(inverse, score(model, left)));
  return {
    placesOn(model) {
      const start = score(model, 0);
      const [from, to] = within([0, width], start, score(model, 1) - start, scoreAt(lowest), scoreAt(highest));
      if (!(to - from > 2)) return null;
      return [0.2, 0.8].map((share) => from + share * (to - from)).map((left) => [left, topAt(model, left)]);
    },
    distance: (model, [left, top]) => Math.abs(topAt(model, left) - top),
    through(model, places) {
      if (Math.abs(places[1][0] - places[0][0]) < 1) return null;
      const [[x1, z1], [x2, z2]] = places.map(([left, top]) => [x.invert(left), scoreAt(top)]);
      const slope = (z2 - z1) / (x2 - x1);
      return [slope, ...model.slice(1, -1), z1 - slope * x1];
    },
    allowed: ([left, top]) => [left, clamp(top, highest, lowest)],
  };
}

export class Handles {
  /** @param {PlotBlock} block */
  constructor(block) {
    this.block = block;
    /** @type {Place[]} */
    this.places = [];
    this.elements = [0, 1].map((index) => {
      const element = Object.assign(
        button([], () => {}),
        { className: "lp-handle", hidden: true },
      );
      element.onpointerdown = (event) => this.grab(index, event);
      element.onkeydown = (event) => this.key(index, event);
      return element;
    });
    block.area.append(...this.elements);
  }

  /** @returns {{ geometry: Geometry, model: number[], cut: number, view: View } | null} */
  get held() {
    const { plot, view, stage } = this.block;
    if (!plot?.has_handles || !view || !stage.hand.model) return null;
    const curve = plot.marks.find((mark) => mark.kind === "Curve");
    const [{ cut }, [row]] = [stage.hand.model, stage.hand.parameters];
    const geometry = curve ? curved(view, curve) : boundary(view);
    return { geometry, model: row.with(-1, Number(row.at(-1)) - cut), cut, view };
  }

  /** Handles stay where they were left for as long as the line passes through them. */
  show() {
    const { held, elements } = this;
    for (const element of elements) element.hidden = !held;
    if (!held) return;
    const { geometry, model, view } = held;
    const fits = (/** @type {Place} */ place) =>
      geometry.distance(model, place) < 0.5 && place[0] <= view.width && place[1] <= view.height;
    const places = this.places.length && this.places.every(fits) ? this.places : geometry.placesOn(model);
    // A line that is out of view comes back through the first handle that moves.
    this.places = places ?? [0.25, 0.75].map((share) => [share * view.width, view.height / 2]);
    elements.forEach((element, index) => {
      const [left, top] = this.places[index].map(scaled);
      Object.assign(element.style, { left, top });
      element.classList.toggle("lp-loose", !places);
      name(element, view.payload.words.handle.replace("{number}", String(index + 1)));
    });
  }

  /**
   * @param {number} index
   * @param {Place} place
   */
  move(index, [left, top]) {
    const { held } = this;
    if (!held) return;
    const { geometry, model, cut, view } = held;
    const places = this.places.with(index, geometry.allowed([clamp(left, 0, view.width), clamp(top, 0, view.height)]));
    const moved = geometry.through(model, places);
    if (!moved) return;
    this.places = places;
    this.block.stage.hand.move([moved.with(-1, Number(moved.at(-1)) + cut)]);
  }

  /**
   * @param {number} index
   * @param {PointerEvent} event
   */
  grab(index, event) {
    event.stopPropagation();
    if (event.button !== 0) return;
    const [left, top] = this.places[index];
    this.block.pointer.drag(event, ([across, down]) => this.move(index, [left + across, top + down]));
  }

  /**
   * @param {number} index
   * @param {KeyboardEvent} event
   */
  key(index, event) {
    const [arrow, [left, top]] = [ARROWS[event.key], this.places[index]];
    if (event.key === "Enter" || arrow) event.stopPropagation();
    if (!arrow) return;
    event.preventDefault();
    const stride = event.shiftKey ? 32 : 6;
    this.move(index, [left + stride * arrow[0], top + stride * arrow[1]]);
  }
}
