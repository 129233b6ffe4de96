// Mouse, touch and keyboard on a plot: hovering, picking a place, and beginning a gesture.
/** @import { Place } from "./gestures.js" */
/** @import { PlotBlock } from "./plot.js" */
/** @import { View } from "./scene.js" */
import { make, write } from "./dom.js";
import { clamp } from "./frames.js";
import { BRUSH } from "./gestures.js";
import { scaled, short } from "./paint.js";
import { awaitIntent } from "./touch.js";
import { ZOOM } from "./viewport.js";

const REACH = { mouse: 8, touch: 18 }; // pixels within which a press takes hold of a point
/** @type {Record<string, number[] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Pointer {
  /** @param {PlotBlock} block */
  constructor(block) {
    this.block = block;
    this.cursor = make("div", "lp-cursor");
    this.tip = make("div", "lp-tip");
    this.cursor.hidden = this.tip.hidden = true;
    /** @type {Place | null} */
    this.place = null;
    this.box = new DOMRect();
    this.isCarrying = false; // a point, by the keyboard
    this.spread = 0; // between two fingers

    const { area, stage } = block;
    area.append(this.cursor, this.tip);
    area.onpointerdown = (event) => {
      const { view, plot } = block;
      if (event.button !== 0 || !view || (stage.gestures.isActive && !event.isPrimary)) return;
      this.moveTo(this.placeOf(event, view));
      if (!plot?.action || !this.place) return;
      // A tool that is made for strokes has no use for scrolling, and the styles say so.
      const mayScroll = getComputedStyle(/** @type {Element} */ (event.target)).touchAction !== "none";
      if (event.pointerType === "touch" && mayScroll) this.touch(event, view);
      else this.begin(event, view);
    };
    area.onpointermove = (event) => event.isPrimary && block.view && this.moveTo(this.placeOf(event, block.view));
    area.onpointerleave = () => this.moveTo(null);
    area.onblur = () => {
      if (this.isCarrying) this.putDown();
      this.moveTo(null);
    };
    area.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    area.addEventListener("touchmove", (event) => this.touchMoved(event), { passive: false });
    area.addEventListener("touchstart", () => (this.spread = 0), { passive: true });
    area.onkeydown = (event) => this.key(event);
  }

  /** Whether a press moves the plane, and not its points. */
  get isMoving() {
    return this.block.plot?.action === "draw" && this.block.stage.toolbar.choice.tool === "move";
  }

  /**
   * @param {PointerEvent} event
   * @param {View} view
   */
  begin(event, view) {
    const { weigher, stage } = this.block;
    this.place = this.placeOf(event, view);
    if (event.pointerType !== "touch") this.block.area.setPointerCapture(event.pointerId);
    if (weigher.isActive) return weigher.grab(event, this.place, view);
    if (this.isMoving) return this.pan(event, view);
    this.press(event.pointerType === "touch" ? REACH.touch : REACH.mouse);
    if (stage.gestures.isActive) stage.gestures.follow(event, (later) => this.placeOf(later, view));
  }

  /**
   * @param {PointerEvent} event
   * @param {View} view
   */
  touch(event, view) {
    const { area, plot, weigher, stage } = this.block;
    const tap = () => {
      this.begin(event, view);
      stage.gestures.end();
      this.moveTo(null);
    };
    awaitIntent(area, event, tap, () => {
      stage.gestures.place = this.placeOf(event, view);
      const isOnPoint = plot?.action === "draw" && stage.gestures.near(view, REACH.touch).length > 0;
      if (isOnPoint || weigher.isActive) this.begin(event, view);
      if (isOnPoint) this.moveTo(this.place, true);
      return stage.gestures.isActive;
    });
  }

  /**
   * Follow a pointer until it is released.
   * @param {PointerEvent} event
   * @param {(drift: Place) => void} onMove
   */
  drag(event, onMove) {
    const { gestures } = this.block.stage;
    gestures.end();
    gestures.tool = { move: () => onMove(gestures.drift), end() {} };
    gestures.follow(event, () => gestures.place);
    this.explain();
  }

  /**
   * @param {PointerEvent} event
   * @param {View} view
   */
  pan(event, view) {
    let last = [0, 0];
    this.drag(event, (drift) => {
      this.block.stage.viewport.pan(view, [drift[0] - last[0], drift[1] - last[1]]);
      last = drift;
    });
  }

  /**
   * A plain wheel scrolls the page, unless the plane is being moved. A touchpad's pinch comes with Ctrl.
   * @param {WheelEvent} event
   */
  wheel(event) {
    const { view, plot, stage } = this.block;
    if (!view || plot?.action !== "draw" || !(event.ctrlKey || this.isMoving)) return;
    event.preventDefault();
    if (stage.gestures.isActive) return;
    const [left, top] = this.placeOf(event, view);
    stage.viewport.zoom(2 ** (-clamp(event.deltaY, -30, 30) / 100), [left / view.width, 1 - top / view.height]);
  }

  /** @param {TouchEvent} event */
  touchMoved(event) {
    if (this.block.stage.gestures.isActive && event.cancelable) event.preventDefault();
    const [one, other] = event.touches;
    if (!other || !this.isMoving) return;
    const spread = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
    if (this.spread) this.block.stage.viewport.zoom(spread / this.spread);
    this.spread = spread;
  }

  /**
   * If the plot has left the page, this is where the pointer would be on it.
   * @param {MouseEvent} event
   * @param {View} view
   * @returns {Place}
   */
  placeOf({ clientX, clientY }, { width, height, theme: { zoom } }) {
    if (this.block.area.isConnected) this.box = this.block.area.getBoundingClientRect();
    return [clamp((clientX - this.box.left) / zoom, 0, width), clamp((clientY - this.box.top) / zoom, 0, height)];
  }

  /** @param {Place | null} place */
  moveTo(place, byKey = false) {
    const { view, plot, stage } = this.block;
    this.place = place && view && [clamp(place[0], 0, view.width), clamp(place[1], 0, view.height)];
    const hasBrush = plot?.action === "draw" && ["spray", "erase"].includes(stage.toolbar.choice.tool);
    this.cursor.hidden = !this.place || !(hasBrush || byKey);
    if (this.place && view) {
      const side = scaled(hasBrush ? 2 * BRUSH * view.width : 14);
      Object.assign(this.cursor.style, {
        left: scaled(this.place[0]),
        top: scaled(this.place[1]),
        width: side,
        height: side,
      });
    }
    this.explain();
  }

  explain() {
    const { place, tip, block } = this;
    const isHovering = place && !block.stage.gestures.isActive;
    const lines = isHovering ? block.describe(...place) : [];
    if (isHovering && block.view && block.plot?.action && !block.weigher.isActive) {
      lines.push(`(${short(block.view.x.invert(place[0]))}, ${short(block.view.y.invert(place[1]))})`);
    }
    tip.hidden = lines.length === 0;
    if (!place || !block.view || tip.hidden) return;
    write(tip, lines.join("\n"));
    // It slides with the pointer from one side to the other, and so never leaves the plot.
    const lean = (100 * place[0]) / block.view.width;
    const lift = place[1] > 70 ? "calc(-100% - 14px)" : "20px";
    tip.style.transform = `translate(calc(${scaled(place[0])} - ${lean}%), ${scaled(place[1])}) translateY(${lift})`;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { view, plot, stage, weigher } = this.block;
    if (!view || event.ctrlKey || event.metaKey || event.altKey) return;
    if (weigher.isActive) return weigher.key(event, view);
    const [arrow, key] = [ARROWS[event.key], event.key.toLowerCase()];
    const [left, top] = this.place ?? [view.width / 2, view.height / 2];
    const stride = event.shiftKey ? 1 / 8 : 1 / 32;
    const [across, down] = arrow ? [arrow[0] * stride * view.width, arrow[1] * stride * view.height] : [0, 0];
    const isPlane = plot?.action === "draw";

    if (this.isCarrying && ["enter", "m", "escape"].includes(key)) this.putDown();
    else if (arrow && this.isMoving) stage.viewport.pan(view, [-across, -down]);
    else if (arrow) {
      this.moveTo([left + across, top + down], true);
      if (this.isCarrying && this.place) Object.assign(stage.gestures, { place: this.place }).tool?.move();
    } else if (isPlane && key === "m") {
      const place = stage.gestures.pickUp(view, [left, top]);
      this.isCarrying = place !== null;
      this.moveTo(place ?? [left, top], true);
    } else if (isPlane && !this.isCarrying && ["+", "=", "-"].includes(key))
      stage.viewport.zoom(key === "-" ? 1 / ZOOM : ZOOM);
    else if (key === "enter" && !this.isMoving) {
      this.moveTo([left, top], true);
      this.press(0);
      stage.gestures.end();
    } else return;
    this.cursor.classList.toggle("lp-carrying", this.isCarrying);
    event.preventDefault();
  }

  putDown() {
    this.isCarrying = false;
    this.block.stage.gestures.end();
  }

  /** @param {number} reach */
  press(reach) {
    const { view, plot, stage } = this.block;
    if (!view || !this.place) return;
    if (plot?.action === "pick") {
      const shares = [this.place[0] / view.width, 1 - this.place[1] / view.height];
      stage.pick(
        plot.sets,
        shares.map((share) => +share.toFixed(4)),
      );
    } else {
      stage.gestures.begin(view, this.place, reach);
      this.explain();
    }
  }
}
