// Moving the bars of the visitor's model: by dragging, by the arrow keys, or by typing a value.

/** @import { Place } from "./gestures.js" */
/** @import { PlotBlock } from "./plot.js" */
/** @import { View } from "./scene.js" */
import { make, name, write } from "./dom.js";
import { clamp } from "./frames.js";
import { scaled } from "./paint.js";
import { ARROWS } from "./pointer.js";

const SNAP = 4; // pixels from zero within which a dragged bar is exactly zero

export class Weigher {
  /** @param {PlotBlock} block */
  constructor(block) {
    this.block = block;
    this.hand = block.stage.hand;
    this.name = make("span", "lp-name");
    this.input = Object.assign(make("input"), { type: "text", autocomplete: "off" });
    this.input.onchange = () => this.type();
    this.input.onfocus = () => this.input.select();
    this.element = make("label", "lp-value", [this.name, "=", this.input]);
    this.shade = make("div", "lp-chosen");
    this.element.hidden = this.shade.hidden = true;
    block.area.append(this.shade);
  }

  get isActive() {
    return this.block.plot?.action === "weigh" && this.hand.model !== null;
  }

  /** @param {View} view */
  show(view) {
    const { hand, input } = this;
    this.element.hidden = this.shade.hidden = !this.isActive;
    if (!this.isActive) return;
    const [lane, column] = hand.place;
    const { names, base } = hand.lanes[lane];
    const [top, bottom] = hand.lanes.length > 1 ? [view.y(base + 0.5), view.y(base - 0.5)] : [0, view.height];
    const [left, width, height] = [view.x(column - 0.5), view.x(1) - view.x(0), bottom - top].map(scaled);
    Object.assign(this.shade.style, { left, top: scaled(top), width, height });
    write(this.name, column < (hand.model?.scale.data.length ?? 0) ? `w(${names[column]})` : names[column]);
    name(
      input,
      view.payload.words.value.replace("{name}", () => names[column]),
    );
    // What is being typed stays, until the value itself changes.
    const text = String(+hand.value.toPrecision(6));
    if (input.dataset.shown === `${hand.chosen} ${text}`) return;
    Object.assign(input, { value: text, ariaInvalid: null }).dataset.shown = `${hand.chosen} ${text}`;
  }

  type() {
    const text = this.input.value.normalize("NFKC").trim().replace("−", "-").replace(",", ".");
    const isValid = text !== "" && Math.abs(Number(text)) < 1e15;
    this.input.ariaInvalid = isValid ? null : "true";
    if (isValid) this.hand.value = Number(text);
  }

  /**
   * How much of the chosen bar's value a pixel upwards is, and how far its axis goes.
   * @param {View} view
   */
  measure(view) {
    const { scale } = this.hand.lanes[0];
    const perPixel = (view.y.invert(0) - view.y.invert(1)) / scale;
    return { perPixel, reach: (perPixel * view.height) / 2 / this.hand.lanes.length };
  }

  /**
   * @param {PointerEvent} event
   * @param {Place} place
   * @param {View} view
   */
  grab(event, [left, top], view) {
    const { hand } = this;
    const [lanes, count] = [hand.lanes.length, hand.lanes[0].names.length];
    const lane = clamp(Math.floor((top / view.height) * lanes), 0, lanes - 1);
    hand.choose(lane * count + clamp(Math.round(view.x.invert(left)), 0, count - 1));
    const [start, { perPixel, reach }] = [hand.value, this.measure(view)];
    let isDragging = false;
    this.block.pointer.drag(event, ([, down]) => {
      isDragging ||= Math.abs(down) > 2;
      const value = clamp(start - down * perPixel, -reach, reach);
      if (isDragging) hand.value = Math.abs(value) < (SNAP * perPixel) / lanes ? 0 : +value.toPrecision(3);
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @param {View} view
   */
  key(event, view) {
    const { hand } = this;
    const [across, down] = ARROWS[event.key] ?? [];
    if (across) hand.choose(clamp(hand.chosen + across, 0, hand.lanes.length * hand.lanes[0].names.length - 1));
    else if (down) {
      const value = hand.value - (down * this.measure(view).reach) / (event.shiftKey ? 11 : 55);
      // A step stops at zero on its way through.
      hand.value = value * hand.value < 0 || Math.abs(value) < 1e-9 ? 0 : +value.toPrecision(4);
    } else if (["0", "Delete", "Backspace"].includes(event.key)) hand.value = 0;
    else if (event.key === "Enter") this.input.focus();
    else return;
    event.preventDefault();
  }
}
