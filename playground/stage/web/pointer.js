// Mouse, touch and keyboard on a plot: hovering, picking a place, and beginning a gesture.
/** @import { Place } from "./gestures.js" */
/** @import { PlotBlock } from "./plot.js" */
/** @import { View } from "./scene.js" */
import { make, write } from "./dom.js";
import { clamp } from "./frames.js";
import { BRUSH } from "./gestures.js";
import { scaled, short } from "./paint.js";

const REACH = { mouse: 8, touch: 18 }; // pixels within which a press takes hold of a point
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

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

    const { area, stage } = block;
    area.append(this.cursor, this.tip);
    area.onpointerdown = (event) => {
      const { view, plot } = block;
      if (event.button !== 0 || !view || (stage.gestures.isActive && !event.isPrimary)) return;
      this.moveTo(this.placeOf(event, view));
      if (!plot?.action) return;
      area.setPointerCapture(event.pointerId);
      this.press(event.pointerType === "touch" ? REACH.touch : REACH.mouse);
      if (stage.gestures.isActive) stage.gestures.follow(event, (later) => this.placeOf(later, view));
    };
    area.onpointermove = (event) => event.isPrimary && block.view && this.moveTo(this.placeOf(event, block.view));
    area.onpointerleave = area.onblur = () => this.moveTo(null);
    area.onkeydown = (event) => this.key(event);
  }

  /**
   * If the plot has left the page, this is where the pointer would be on it.
   * @param {PointerEvent} event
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
    const hasBrush = plot?.action === "draw" && stage.toolbar.choice.tool !== "point";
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
    if (isHovering && block.view && block.plot?.action) {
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
    const { view } = this.block;
    const arrow = ARROWS[event.key];
    if (!view || !(arrow || event.key === "Enter")) return;
    event.preventDefault();
    const [across, down] = arrow ?? [0, 0];
    const [left, top] = this.place ?? [view.width / 2, view.height / 2];
    const stride = event.shiftKey ? 1 / 8 : 1 / 32;
    this.moveTo([left + across * stride * view.width, top + down * stride * view.height], true);
    if (arrow) return;
    this.press(0);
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
