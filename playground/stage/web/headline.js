// The sentence over the picture, with any warning beside it.

/** @import { Text } from "./scene.js" */
/** @import { Stage } from "./stage.js" */
import { make } from "./dom.js";
import { groupBlock } from "./nodes.js";

export class Headline {
  /** @param {Stage} stage */
  constructor(stage) {
    this.halves = [groupBlock(stage), groupBlock(stage)];
    this.element = make(
      "div",
      "lp-headline",
      this.halves.map(({ element }) => element),
    );
    this.width = 0;
    // Its height is fixed between two measurements, so that new words cannot move the plane under the pen.
    this.observer = new ResizeObserver(([{ borderBoxSize }]) => {
      if (borderBoxSize[0].inlineSize !== this.width) requestAnimationFrame(() => this.measure());
      this.width = borderBoxSize[0].inlineSize;
    });
    this.observer.observe(this.element);
  }

  /**
   * @param {Text[]} texts
   * @param {number} time
   * @param {boolean} mayResize
   */
  set(texts, time, mayResize) {
    this.element.hidden = texts.length === 0;
    this.halves.forEach((half, isWarning) => {
      const children = texts.filter(({ style, text }) => +(style === "warning") === isWarning && text.length);
      half.set({ kind: "Column", children });
    });
    this.show(time);
    if (mayResize) this.measure();
    const { element } = this;
    if (element.scrollHeight > element.clientHeight + 1) element.tabIndex = 0;
    else element.removeAttribute("tabindex");
  }

  measure() {
    const { style } = this.element;
    style.height = "";
    style.height = `${Math.ceil(this.element.getBoundingClientRect().height)}px`;
  }

  /** @param {number} time */
  show(time) {
    for (const half of this.halves) half.show(time);
  }
}
