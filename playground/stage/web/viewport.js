// The part of the plane that is in view. Panning and zooming need no Python, which only stores the result.

/** @import { Place } from "./gestures.js" */
/** @import { Payload, Plot, View } from "./scene.js" */
/** @import { Stage } from "./stage.js" */

export const ZOOM = 1.5; // of one step
const REST_MS = 250; // after the last movement, the window is stored
const MARGIN = 0.12; // around the points, as a share of their spread

/** @param {Plot} plot */
const isPlane = (plot) => plot.marks.some(({ kind }) => kind === "BoardPoints");

export class Viewport {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    /** @type {number[] | null} left, right, bottom and top, once the visitor has moved them */
    this.window = null;
    this.given = [0, 1, 0, 1]; // what the scene's own axes show
    this.key = "";
    this.timer = 0;
  }

  /**
   * @param {Payload} payload
   * @param {Plot[]} plots
   */
  set({ scene: { board }, revision }, plots) {
    const plane = plots.find(isPlane);
    if (plane) this.given = [plane.x.low, plane.x.high, plane.y.low, plane.y.high];
    if (this.timer && this.key === board?.zoom_key) return;
    this.cancel();
    this.key = board?.zoom_key ?? "";
    const own = /** @type {[string, number[] | null] | undefined} */ (this.stage.editor.unanswered("zoom", revision));
    this.window = own?.[0] === this.key ? own[1] : (board?.zoom ?? null);
  }

  get shown() {
    return this.window ?? this.given;
  }

  /**
   * The plot, with the axes that are in view.
   * @param {Plot} plot
   * @returns {Plot}
   */
  framed(plot) {
    if (!this.window || !isPlane(plot)) return plot;
    const [left, right, bottom, top] = this.window;
    const y = plot.y.scale === "linear" ? { ...plot.y, low: bottom, high: top } : plot.y;
    return { ...plot, x: { ...plot.x, low: left, high: right }, y };
  }

  /** @param {number[] | null} window null for the scene's own */
  moveTo(window) {
    const { stage } = this;
    if (window && stage.editor.board?.has_levels) window.splice(2, 2, ...this.given.slice(2));
    /** @type {(low: number, high: number) => boolean} */
    const isDrawable = (low, high) => Math.max(-low, high) < 1e12 && high - low > 1e-7 * Math.max(-low, high, 1e-3);
    if (window && !(isDrawable(window[0], window[1]) && isDrawable(window[2], window[3]))) return;
    this.window = window;
    this.cancel();
    this.timer = setTimeout(() => {
      this.timer = 0;
      if (stage.isLive) stage.editor.set("zoom", [this.key, window]);
    }, REST_MS);
    stage.repaint();
  }

  cancel() {
    clearTimeout(this.timer);
    this.timer = 0;
  }

  /** Python frames far points anew with each edit, which must not move the plane under the pen. */
  holdStill() {
    if (!this.window && String(this.given) !== String(this.stage.editor.board?.window)) this.moveTo([...this.given]);
  }

  /**
   * @param {View} view
   * @param {Place} by pixels
   */
  pan({ width, height }, [across, down]) {
    const [left, right, bottom, top] = this.shown;
    const [dx, dy] = [(across / width) * (right - left), (down / height) * (top - bottom)];
    this.moveTo([left - dx, right - dx, bottom + dy, top + dy]);
  }

  /**
   * @param {number} factor above 1 to come closer
   * @param {number[]} shares of the width and the height, for the place that stays where it is
   */
  zoom(factor, [across, up] = [0.5, 0.5]) {
    const [left, right, bottom, top] = this.shown;
    const [x, y] = [left + across * (right - left), bottom + up * (top - bottom)];
    this.moveTo([x, x, y, y].map((centre, end) => centre + (this.shown[end] - centre) / factor));
  }

  fit() {
    const { points } = this.stage.editor;
    if (!points.length) return this.moveTo(null);
    const ends = /** @type {const} */ (["x", "y"]).flatMap((axis) => {
      const values = points.map((point) => point[axis]).sort((a, b) => a - b);
      const [low, high] = [values[0], values[values.length - 1]];
      const margin = MARGIN * (high - low) || 1;
      return [low - margin, high + margin];
    });
    this.moveTo(ends);
  }
}
