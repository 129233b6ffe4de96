// The drawing tools at work. A gesture belongs to the stage, since the plot that it began on may be replaced
// under it, and it ends when its pointer is released or lost in any way.
/** @import { BoardPoint } from "./editor.js" */
/** @import { View } from "./scene.js" */
/** @import { Stage } from "./stage.js" */
import { clamp } from "./frames.js";

export const BRUSH = 0.055; // of the plot's width
const FINENESS = 2000; // places across the plane in view that a new point can have, at least
const SPRAY_MS = 60; // between points while the brush rests

/** @typedef {[number, number]} Place in pixels, from the top left of the data area */
/** @typedef {{ move(): void, end(): void }} Tool */

export class Gestures {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    /** @type {Place} */
    this.place = [0, 0];
    /** @type {Tool | null} */
    this.tool = null;
    /** @type {Place} how far the pointer has moved since it was pressed */
    this.drift = [0, 0];
    this.listening = new AbortController();
  }

  get isActive() {
    return this.tool !== null;
  }

  /**
   * @param {View} view
   * @param {Place} place
   * @param {number} reach pixels within which a press takes hold of a point
   * @param {() => Tool} [instead] of the tool that is chosen
   */
  begin(view, place, reach, instead) {
    this.end();
    const { editor, toolbar, viewport } = this.stage;
    const { tool } = toolbar.choice;
    const [left, right, bottom, top] = viewport.shown;
    this.place = place;
    viewport.holdStill();
    editor.fineness = [(right - left) / FINENESS, (top - bottom) / FINENESS];
    editor.beginStroke();
    if (instead) this.tool = instead();
    else
      this.tool = tool === "point" ? this.point(view, reach) : tool === "spray" ? this.spray(view) : this.erase(view);
  }

  /**
   * Take hold of the point nearest to a place, to be moved without a pointer.
   * @param {View} view
   * @param {Place} place
   * @returns {Place | null} where that point is
   */
  pickUp(view, place) {
    this.place = place;
    const nearest = this.near(view, Infinity).at(0);
    if (!nearest) return null;
    /** @type {Place} */
    const at = [clamp(view.x(nearest.x), 0, view.width), clamp(view.y(nearest.y), 0, view.height)];
    this.begin(view, at, 0, () => this.carry(view, nearest));
    return at;
  }

  /**
   * @param {View} view
   * @param {BoardPoint | undefined} point
   */
  carry(view, point) {
    let held = point;
    return {
      move: () => {
        if (held) held = this.stage.editor.move(held, ...this.where(view));
      },
      end() {},
    };
  }

  /**
   * Follow the pointer that began the gesture, wherever it goes.
   * @param {PointerEvent} press
   * @param {(event: PointerEvent) => Place} placeOf
   */
  follow({ pointerId, pointerType, clientX, clientY }, placeOf) {
    this.listening = new AbortController();
    const options = { signal: this.listening.signal, capture: true };
    const end = () => this.end();
    /** @param {PointerEvent} event */
    const move = (event) => {
      if (event.pointerId !== pointerId) return;
      if (event.buttons === 0) return end(); // It was released where the page could not see.
      const { zoom } = this.stage.theme;
      this.place = placeOf(event);
      this.drift = [(event.clientX - clientX) / zoom, (event.clientY - clientY) / zoom];
      this.tool?.move();
    };
    addEventListener("pointermove", move, options);
    for (const type of /** @type {const} */ (["pointerup", "pointercancel"]))
      addEventListener(type, (event) => event.pointerId === pointerId && end(), options);
    addEventListener("blur", (event) => event.target === window && end(), options);
    // A long touch is a spray, and not a call for the browser's menu.
    addEventListener("contextmenu", (event) => (pointerType === "mouse" ? end() : event.preventDefault()), options);
    for (const type of ["visibilitychange", "pagehide"]) addEventListener(type, end, options);
    addEventListener("selectstart", (event) => event.preventDefault(), options);
  }

  end() {
    const { tool } = this;
    this.tool = null;
    this.listening.abort();
    tool?.end();
  }

  /**
   * The pointer's place in the data's units.
   * @param {View} view
   * @returns {[number, number]}
   */
  where(view, across = 0, down = 0) {
    const [left, top] = this.place;
    return [view.x.invert(left + across), view.y.invert(top + down)];
  }

  /**
   * The points within `reach` pixels, nearest first.
   * @param {View} view
   * @param {number} reach
   */
  near(view, reach) {
    const [left, top] = this.place;
    /** @param {{ x: number, y: number }} point */
    const distance = ({ x, y }) => {
      const [across, down] = [clamp(view.x(x), 0, view.width), clamp(view.y(y), 0, view.height)];
      const isHidden = view.isZoomed && (across !== view.x(x) || down !== view.y(y));
      return isHidden ? Infinity : Math.hypot(across - left, down - top);
    };
    return this.stage.editor.points
      .filter((point) => distance(point) < reach)
      .sort((a, b) => distance(a) - distance(b));
  }

  /**
   * A click always adds a point, even on top of another; only a drag takes hold of one.
   * @param {View} view
   * @param {number} reach
   */
  point(view, reach) {
    const { editor } = this.stage;
    const { pen, isTest } = this.stage.toolbar.choice;
    const [startLeft, startTop] = this.place;
    const add = () => editor.add(...this.where(view), pen, isTest);
    const grabbed = this.near(view, reach).at(0);
    const carrying = this.carry(view, grabbed ?? add());
    let dragging = false;
    return {
      move: () => {
        dragging ||= Math.hypot(this.place[0] - startLeft, this.place[1] - startTop) > 3;
        if (dragging) carrying.move();
      },
      end: () => grabbed && !dragging && add(),
    };
  }

  /** @param {View} view */
  spray(view) {
    const { editor, toolbar } = this.stage;
    const puff = () => {
      const [radius, angle] = [BRUSH * view.width * Math.sqrt(Math.random()), 2 * Math.PI * Math.random()];
      const { pen, isTest } = toolbar.choice;
      editor.add(...this.where(view, radius * Math.cos(angle), radius * Math.sin(angle)), pen, isTest);
    };
    puff();
    let last = this.place;
    const timer = setInterval(puff, SPRAY_MS);
    return {
      move: () => {
        if (Math.hypot(this.place[0] - last[0], this.place[1] - last[1]) < (BRUSH * view.width) / 3) return;
        last = this.place;
        puff();
      },
      end: () => clearInterval(timer),
    };
  }

  /** @param {View} view */
  erase(view) {
    const move = () => this.stage.editor.erase(this.near(view, BRUSH * view.width));
    move();
    return { move, end() {} };
  }
}
