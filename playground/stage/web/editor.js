// The drawing as the user sees it, with undo, and every other edit that is made on the stage.
//
// An edit shows at once. It says what a value is now, under a rising revision, and stays in force until a scene
// of that revision arrives. So no edit is lost or applied twice, whatever happens to a message.
/** @import { Drawing, Edit, Payload, Point, DrawingBoard, UndoHistory } from "./scene.js" */
import { clamp } from "./frames.js";
import { pointsOf } from "./marks.js";

/** @typedef {Point & { row?: number, cell?: number[] }} BoardPoint a row of the data set, or an added point */

const MOST_PENS = 6;
const MOST_UNDOS = 200;
const MOST_STORED_POINTS = 20_000; // in the undo history that outlasts a reload
/** @type {Drawing} */
export const UNTOUCHED = { added: [], erased: [], cleared: false };

/** @type {(a: Drawing, b: Drawing) => boolean} */
const same = (a, b) =>
  a.cleared === b.cleared && String(a.erased) === String(b.erased) && String(a.added) === String(b.added);

export class Editor {
  constructor() {
    /** @type {DrawingBoard | null} */
    this.board = null;
    this.grid = 0;
    this.mostPoints = 0;
    /** @type {BoardPoint[]} */
    this.base = [];
    /** @type {BoardPoint[]} a new array after each edit */
    this.points = [];
    /** @type {WeakMap<number[], BoardPoint>} */
    this.placed = new WeakMap();
    /** @type {Record<string, UndoHistory>} by board */
    this.histories = {};
    /** @type {UndoHistory} */
    this.history = { drawing: UNTOUCHED, past: [], future: [] };
    this.strokeIsNew = true;
    this.fineness = [Infinity, Infinity]; // how far a point may be moved onto the grid, across and up
    this.step = "";
    this.revision = 0;
    /** @type {Map<string, Edit>} the latest edit of each value */
    this.edits = new Map();
    /** @type {Set<(name: string) => void>} called after each edit */
    this.listeners = new Set();
  }

  get drawing() {
    return this.history.drawing;
  }

  /**
   * Go on from what was stored before a reload.
   * @param {Edit[]} edits
   * @param {number} revision
   * @param {Record<string, UndoHistory>} histories
   */
  resume(edits, revision, histories) {
    Object.assign(this, { revision, histories });
    for (const edit of edits) this.edits.set(`${edit.step} ${edit.name}`, edit);
  }

  /** The latest steps of each board's history, as far as there is room for them. */
  undoRecord() {
    let room = MOST_STORED_POINTS;
    /** @param {Drawing} drawing */
    const fits = ({ added, erased }) => {
      room -= 1 + added.length + erased.length;
      return room >= 0;
    };
    const boards = Object.entries(this.histories).sort(([, a], [, b]) => +(b === this.history) - +(a === this.history));
    return Object.fromEntries(
      boards
        .filter(([, { past }]) => past.length)
        .map(([key, { drawing, past }]) => [
          key,
          { drawing, past: [...past].reverse().filter(fits).reverse(), future: [] },
        ]),
    );
  }

  /** @param {number} revision */
  editsAfter(revision) {
    return [...this.edits.values()].filter((edit) => edit.revision > revision);
  }

  /**
   * Change a setting, an option or, by the name of its board, a drawing.
   * @param {string} name
   * @param {unknown} value
   */
  set(name, value) {
    const { step } = this;
    this.edits.set(`${step} ${name}`, { revision: ++this.revision, step, name, value });
    for (const listener of this.listeners) listener(name);
  }

  /**
   * The value of the latest edit by this name, unless a scene of this revision includes it.
   * @param {string} name
   * @param {number} revision
   */
  unanswered(name, revision) {
    const edit = this.edits.get(`${this.step} ${name}`);
    return edit && edit.revision > revision ? edit.value : undefined;
  }

  /** @param {Payload} payload */
  receive({ scene: { board, step }, revision, grid, mostPoints }) {
    this.step = step;
    if (!board) return;
    Object.assign(this, { board, grid, mostPoints });
    this.base = pointsOf(board.base).map((point, i) => ({ ...point, row: board.rows.data[i] }));
    const drawing = /** @type {Drawing} */ (this.unanswered(board.key, revision) ?? board.drawing);
    this.histories[board.key] ??= { drawing, past: [], future: [] };
    this.history = this.histories[board.key];
    if (!same(drawing, this.drawing)) {
      // Changed in Python: through the table of points, a file, an example or a lesson.
      this.history.past.push(this.drawing);
      this.history.drawing = drawing;
    }
    this.collect();
  }

  collect() {
    const { added, erased, cleared } = this.drawing;
    const gone = new Set(erased);
    const kept = cleared ? [] : this.base.filter(({ row = -1 }) => !gone.has(row));
    this.points = kept.concat(added.map((cell) => this.pointAt(cell)));
  }

  /**
   * A cell with a fifth value is off the grid, and in the data's units.
   * @param {number[]} cell
   */
  pointAt(cell) {
    const known = this.placed.get(cell);
    if (known) return known;
    const [left, right, bottom, top] = this.board?.window ?? [0, 1, 0, 1];
    const [across, up, pen, isTest, isExact] = cell;
    const x = isExact ? across : left + (across / this.grid) * (right - left);
    const y = isExact ? up : bottom + (up / this.grid) * (top - bottom);
    const point = { x, y: this.board?.has_levels ? pen : y, pen, isTest: isTest === 1, cell };
    this.placed.set(cell, point);
    return point;
  }

  /** @type {(x: number, y: number, pen: number, isTest: boolean) => number[]} */
  cellAt(x, y, chosenPen, isTest) {
    const { window = [0, 1, 0, 1], has_levels: hasLevels, classes = 1 } = this.board ?? {};
    const [left, right, bottom, top] = window;
    const pen = hasLevels ? clamp(Math.round(y), 0, Math.min(classes, MOST_PENS) - 1) : chosenPen;
    const place = [x, hasLevels ? pen : y];
    const snap = (/** @type {number} */ share) => clamp(Math.round(share * this.grid), 0, this.grid - 1);
    const cell = [snap((x - left) / (right - left)), snap((place[1] - bottom) / (top - bottom)), pen, Number(isTest)];
    const snapped = this.pointAt(cell);
    if ([snapped.x, snapped.y].every((value, axis) => Math.abs(value - place[axis]) <= this.fineness[axis]))
      return cell;
    const rounded = place.map((value, axis) => {
      const unit = 10 ** Math.floor(Math.log10(this.fineness[axis]));
      return +(Math.round(value / unit) * unit).toPrecision(14);
    });
    return [...rounded, pen, Number(isTest), 1];
  }

  /** @param {Drawing} drawing */
  show(drawing) {
    this.history.drawing = drawing;
    this.collect();
    if (this.board) this.set(this.board.key, drawing);
  }

  /** All edits until the next call are undone together. */
  beginStroke() {
    this.strokeIsNew = true;
  }

  /** @param {Partial<Drawing>} change */
  edit(change) {
    const { history } = this;
    if (this.strokeIsNew) history.past.push(this.drawing);
    if (history.past.length > MOST_UNDOS) history.past.shift();
    this.strokeIsNew = false;
    history.future = [];
    this.show({ ...this.drawing, ...change });
  }

  get isFull() {
    return this.drawing.added.length >= this.mostPoints;
  }

  get isUntouched() {
    return same(this.drawing, UNTOUCHED);
  }

  /** @type {(x: number, y: number, pen: number, isTest: boolean) => BoardPoint | undefined} */
  add(x, y, pen, isTest) {
    if (this.isFull) return undefined;
    const cell = this.cellAt(x, y, pen, isTest);
    this.edit({ added: [...this.drawing.added, cell] });
    return this.pointAt(cell);
  }

  /**
   * A row of the data set cannot move, so it is erased and a point like it is added.
   * @type {(point: BoardPoint, x: number, y: number) => BoardPoint | undefined}
   */
  move(point, x, y) {
    if (!point.cell) {
      if (this.isFull) return undefined;
      this.erase([point]);
      return this.add(x, y, point.pen, point.isTest);
    }
    const cell = this.cellAt(x, y, point.pen, point.isTest);
    this.edit({ added: this.drawing.added.map((other) => (other === point.cell ? cell : other)) });
    return this.pointAt(cell);
  }

  /** @param {BoardPoint[]} points */
  erase(points) {
    if (!points.length) return;
    const cells = new Set(points.map(({ cell }) => cell));
    const rows = points.flatMap(({ row }) => row ?? []);
    this.edit({
      added: this.drawing.added.filter((cell) => !cells.has(cell)),
      erased: [...this.drawing.erased, ...rows].sort((a, b) => a - b),
    });
  }

  /** @param {Drawing} drawing */
  replace(drawing) {
    this.beginStroke();
    this.edit(drawing);
  }

  /** @type {(from: Drawing[], to: Drawing[]) => void} */
  travel(from, to) {
    const drawing = from.pop();
    if (!drawing) return;
    to.push(this.drawing);
    this.show(drawing);
  }

  undo() {
    this.travel(this.history.past, this.history.future);
  }

  redo() {
    this.travel(this.history.future, this.history.past);
  }
}

// One for the tab, so that undo and the edits on their way survive a change of page.
export const editor = new Editor();
