// The model that the visitor holds. Its picture follows at once, and Python then says what it costs.

/** @import * as scene from "./scene.js" */
/** @import { Stage } from "./stage.js" */

const DIGITS = 10; // of a parameter, which goes into the link

export class Hand {
  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    /** @type {scene.Hand | null} */
    this.model = null;
    /** @type {scene.Bars[]} one for each score */
    this.lanes = [];
    this.chosen = 0;
  }

  /**
   * @param {scene.Payload} payload
   * @param {scene.Plot[]} plots
   */
  set({ scene: { hand }, revision }, plots) {
    const { editor } = this.stage;
    this.model = hand;
    if (!hand) return;
    const marks = plots.flatMap(({ action, marks }) => (action === "weigh" ? marks : []));
    this.lanes = marks.filter((mark) => mark.kind === "Bars");
    this.chosen = Number(editor.unanswered("own_weight", revision) ?? hand.chosen);
    const [board, rows] = /** @type {[string, number[][]]} */ (editor.unanswered("own_model", revision) ?? []);
    if (board === hand.board && rows.flat().length === hand.parameters.data.length) this.follow(rows);
  }

  /** A row for each score: the weights in the data's units, then the intercept. */
  get parameters() {
    const { data, shape } = /** @type {scene.Hand} */ (this.model).parameters;
    return Array.from({ length: shape[0] }, (_, row) => [...data.subarray(row * shape[1], (row + 1) * shape[1])]);
  }

  /**
   * Parameters as their bars show them.
   * @param {number[]} row
   */
  scaled(row) {
    const { scale } = /** @type {scene.Hand} */ (this.model);
    return row.map((value, j) => (j < scale.data.length ? value * scale.data[j] : value + this.shift(row)));
  }

  /** @param {number[]} row */
  shift(row) {
    return [.../** @type {scene.Hand} */ (this.model).mean.data].reduce((sum, mean, j) => sum + mean * row[j], 0);
  }

  /** The score and the place in it of the chosen bar. */
  get place() {
    const count = this.lanes[0].names.length;
    const chosen = Math.min(this.chosen, count * this.lanes.length - 1);
    return [Math.floor(chosen / count), chosen % count];
  }

  get value() {
    const [lane, column] = this.place;
    return this.scaled(this.parameters[lane])[column];
  }

  /** Move the chosen bar, and no other. */
  set value(value) {
    const [[lane, column], rows] = [this.place, this.parameters];
    const { scale } = /** @type {scene.Hand} */ (this.model);
    const [row, last] = [rows[lane], scale.data.length];
    const intercept = column === last ? value : this.scaled(row)[last];
    if (column < last) row[column] = value / scale.data[column];
    row[last] = intercept - this.shift(row);
    this.move(rows);
  }

  /** @param {number} chosen */
  choose(chosen) {
    if (chosen === this.chosen) return;
    this.chosen = chosen;
    this.stage.editor.set("own_weight", chosen);
  }

  /** @param {number[][]} rows */
  move(rows) {
    const rounded = rows.map((row) => row.map((value) => +value.toPrecision(DIGITS)));
    if (!this.model || !rounded.flat().every((value) => Math.abs(value) < 1e30)) return;
    this.follow(rounded);
    this.stage.editor.set("own_model", [this.model.board, rounded]);
    this.stage.repaint();
  }

  /**
   * Write the parameters into the arrays that the marks draw.
   * @param {number[][]} rows
   */
  follow(rows) {
    const { parameters, basis, cut, coefficients } = /** @type {scene.Hand} */ (this.model);
    const terms = basis.shape[1];
    parameters.data.set(rows.flat());
    rows.forEach((row, score) => {
      for (let t = 0; t < terms; t++) {
        const sum = row.reduce((total, value, j) => total + value * basis.data[j * terms + t], 0);
        coefficients.data[score * terms + t] = sum - (t === terms - 1 ? cut : 0);
      }
      const bars = this.lanes[score]?.values.data;
      bars?.set(this.scaled(row).slice(0, bars.length));
    });
  }
}
