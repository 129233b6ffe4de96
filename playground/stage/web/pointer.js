// Mouse, touch and keyboard on a plot: hovering, picking a place, and the drawing tools.
/** @import { PlotPart } from "./plot.js" */
/** @import { View } from "./scene.js" */
import { make, write } from "./dom.js";
import { clamp } from "./frames.js";
import { scaled, short } from "./paint.js";

const REACH = { mouse: 8, touch: 18 }; // pixels within which a press takes hold of a point
const BRUSH = 0.055; // of the plot's width
const SPRAY_MS = 60; // between points while the brush rests
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Pointer {
  /** @param {PlotPart} part */
  constructor(part) {
    this.part = part;
    this.cursor = make("div", "lp-cursor");
    this.tip = make("div", "lp-tip");
    this.cursor.hidden = this.tip.hidden = true;
    /** @type {[number, number] | null} in pixels */
    this.place = null;
    /** @type {{ move(): void, end(): void } | null} */
    this.gesture = null;

    const { area } = part;
    area.append(this.cursor, this.tip);
    area.onpointerdown = (event) => {
      if (event.button !== 0 || this.gesture) return;
      this.follow(event);
      if (!part.plot?.action) return;
      area.setPointerCapture(event.pointerId);
      this.press(event.pointerType === "touch" ? REACH.touch : REACH.mouse);
    };
    area.onpointermove = (event) => {
      if (!event.isPrimary) return;
      this.follow(event);
      this.gesture?.move();
    };
    area.onpointerup = area.onpointercancel = () => this.release();
    area.onpointerleave = () => this.moveTo(null);
    area.onblur = () => this.gesture || this.moveTo(null);
    area.onkeydown = (event) => this.key(event);
  }

  /** @param {PointerEvent} event */
  follow(event) {
    const { left, top } = this.part.area.getBoundingClientRect();
    const { zoom } = this.part.stage.theme;
    this.moveTo([(event.clientX - left) / zoom, (event.clientY - top) / zoom]);
  }

  /** @param {[number, number] | null} place */
  moveTo(place, byKey = false) {
    const { view, plot, stage } = this.part;
    this.place = place && view && [clamp(place[0], 0, view.width), clamp(place[1], 0, view.height)];
    const hasBrush = plot?.action === "draw" && stage.toolbar.tool !== "point";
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
    const { place, tip, part } = this;
    const lines = place && !this.gesture ? part.describe(...place) : [];
    if (place && part.view && part.plot?.action && !this.gesture) {
      lines.push(`(${short(part.view.x.invert(place[0]))}, ${short(part.view.y.invert(place[1]))})`);
    }
    tip.hidden = lines.length === 0;
    if (!place || !part.view || tip.hidden) return;
    write(tip, lines.join("\n"));
    // It slides with the pointer from one side to the other, and so never leaves the plot.
    const lean = (100 * place[0]) / part.view.width;
    const lift = place[1] > 70 ? "calc(-100% - 14px)" : "20px";
    tip.style.transform = `translate(calc(${scaled(place[0])} - ${lean}%), ${scaled(place[1])}) translateY(${lift})`;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { view } = this.part;
    const arrow = ARROWS[event.key];
    if (!view || !(arrow || event.key === "Enter")) return;
    event.preventDefault();
    const [across, down] = arrow ?? [0, 0];
    const [left, top] = this.place ?? [view.width / 2, view.height / 2];
    const stride = event.shiftKey ? 1 / 8 : 1 / 32;
    this.moveTo([left + across * stride * view.width, top + down * stride * view.height], true);
    if (arrow) return;
    this.press(0);
    this.release();
  }

  /** @param {number} reach */
  press(reach) {
    const { view, plot, stage } = this.part;
    if (!view || !this.place) return;
    if (plot?.action === "pick") {
      stage.pick(...this.where(view));
      return;
    }
    stage.editor.beginStroke();
    const { tool } = stage.toolbar;
    this.gesture = tool === "point" ? this.point(view, reach) : tool === "spray" ? this.spray(view) : this.erase(view);
    this.explain();
  }

  release() {
    this.gesture?.end();
    this.gesture = null;
  }

  /**
   * The pointer's place in the data's units.
   * @param {View} view
   * @returns {[number, number]}
   */
  where(view, across = 0, down = 0) {
    const [left, top] = this.place ?? [0, 0];
    return [view.x.invert(left + across), view.y.invert(top + down)];
  }

  /**
   * The points within `reach` pixels, nearest first.
   * @param {View} view
   * @param {number} reach
   */
  near(view, reach) {
    const [left, top] = this.place ?? [0, 0];
    /** @param {{ x: number, y: number }} point */
    const distance = ({ x, y }) =>
      Math.hypot(clamp(view.x(x), 0, view.width) - left, clamp(view.y(y), 0, view.height) - top);
    return this.part.stage.editor.points
      .filter((point) => distance(point) < reach)
      .sort((a, b) => distance(a) - distance(b));
  }

  /**
   * A click always adds a point, even on top of another; only a drag takes hold of one.
   * @param {View} view
   * @param {number} reach
   */
  point(view, reach) {
    const { editor, toolbar } = this.part.stage;
    const [startLeft, startTop] = this.place ?? [0, 0];
    const add = () => editor.add(...this.where(view), toolbar.pen, toolbar.isTest);
    const grabbed = this.near(view, reach).at(0);
    let held = grabbed ?? add();
    let dragging = false;
    return {
      move: () => {
        if (!this.place || !held) return;
        dragging ||= Math.hypot(this.place[0] - startLeft, this.place[1] - startTop) > 3;
        if (dragging) held = editor.move(held, ...this.where(view));
      },
      end: () => grabbed && !dragging && add(),
    };
  }

  /** @param {View} view */
  spray(view) {
    const { editor, toolbar } = this.part.stage;
    const puff = () => {
      const [radius, angle] = [BRUSH * view.width * Math.sqrt(Math.random()), 2 * Math.PI * Math.random()];
      if (this.place)
        editor.add(
          ...this.where(view, radius * Math.cos(angle), radius * Math.sin(angle)),
          toolbar.pen,
          toolbar.isTest,
        );
    };
    puff();
    let last = this.place ?? [0, 0];
    const timer = setInterval(puff, SPRAY_MS);
    return {
      move: () => {
        if (!this.place || Math.hypot(this.place[0] - last[0], this.place[1] - last[1]) < (BRUSH * view.width) / 3)
          return;
        last = this.place;
        puff();
      },
      end: () => clearInterval(timer),
    };
  }

  /** @param {View} view */
  erase(view) {
    const move = () => this.part.stage.editor.erase(this.near(view, BRUSH * view.width));
    move();
    return { move, end() {} };
  }
}
