// The drawing as the user sees it, with undo, and its way to Python.
//
// Edits show at once. The whole drawing is then sent under a new revision, one message at a time, and again
// until a scene names that revision. So no edit is lost or applied twice, whatever happens to a message.
/** @import { Drawing, Payload, Point, Sheet } from "./scene.js" */
import { clamp } from "./frames.js";
import { pointsOf } from "./marks.js";

/** @typedef {Point & { row?: number, cell?: number[] }} SheetPoint a row of the data set, or an added point */

const RESEND_MS = 2500;
const MOST_UNDOS = 200;
/** @type {Drawing} */
export const UNTOUCHED = { added: [], erased: [], cleared: false };

/** @type {(a: Drawing, b: Drawing) => boolean} */
const same = (a, b) =>
  a.cleared === b.cleared && String(a.erased) === String(b.erased) && String(a.added) === String(b.added);

export class Editor {
  constructor() {
    /** @type {Sheet | null} */
    this.sheet = null;
    this.grid = 0;
    this.mostPoints = 0;
    this.drawing = UNTOUCHED;
    /** @type {SheetPoint[]} */
    this.base = [];
    /** @type {SheetPoint[]} a new array after each edit */
    this.points = [];
    /** @type {WeakMap<number[], SheetPoint>} */
    this.placed = new WeakMap();
    /** @type {Drawing[]} */
    this.past = [];
    /** @type {Drawing[]} */
    this.future = [];
    /** @type {Map<string, Drawing[]>} each sheet's `past` */
    this.pasts = new Map();
    this.strokeIsNew = true;
    this.unsent = false;
    this.awaited = "";
    this.timer = 0;
    /** @type {(value: object) => void} */
    this.send = () => {};
    this.onEdit = () => {};
  }

  /** @param {Payload} payload */
  receive({ scene: { sheet }, revision, grid, mostPoints }) {
    if (!sheet) return;
    const isNewSheet = sheet.key !== this.sheet?.key;
    Object.assign(this, { sheet, grid, mostPoints });
    this.base = pointsOf(sheet.base).map((point, i) => ({ ...point, row: sheet.rows.data[i] }));
    if (isNewSheet) {
      const past = this.pasts.get(sheet.key) ?? [];
      this.pasts.set(sheet.key, past);
      Object.assign(this, { past, future: [], unsent: false, drawing: sheet.drawing });
    }
    if (isNewSheet || revision === this.awaited) {
      clearTimeout(this.timer);
      this.awaited = "";
    }
    if (this.unsent) this.flush();
    else if (!this.awaited && !same(sheet.drawing, this.drawing)) {
      // Changed in Python: through the table of points, a file or a lesson.
      this.past.push(this.drawing);
      this.drawing = sheet.drawing;
    }
    this.collect();
  }

  collect() {
    const { added, erased, cleared } = this.drawing;
    const gone = new Set(erased);
    const kept = cleared ? [] : this.base.filter(({ row = -1 }) => !gone.has(row));
    this.points = kept.concat(added.map((cell) => this.pointAt(cell)));
  }

  /** @param {number[]} cell */
  pointAt(cell) {
    const [left, right, bottom, top] = this.sheet?.window ?? [0, 1, 0, 1];
    const point = this.placed.get(cell) ?? {
      x: left + (cell[0] / this.grid) * (right - left),
      y: bottom + (cell[1] / this.grid) * (top - bottom),
      pen: cell[2],
      isTest: cell[3] === 1,
      cell,
    };
    this.placed.set(cell, point);
    return point;
  }

  /** @type {(x: number, y: number, pen: number, isTest: boolean) => number[]} */
  cellAt(x, y, pen, isTest) {
    const [left, right, bottom, top] = this.sheet?.window ?? [0, 1, 0, 1];
    const snap = (/** @type {number} */ share) => clamp(Math.round(share * this.grid), 0, this.grid - 1);
    return [snap((x - left) / (right - left)), snap((y - bottom) / (top - bottom)), pen, Number(isTest)];
  }

  flush() {
    if (this.awaited || !this.sheet) return;
    this.unsent = false;
    this.awaited = Math.random().toString(36).slice(2);
    const post = () => {
      this.timer = setTimeout(post, RESEND_MS);
      this.send({ sheet: this.sheet?.key, revision: this.awaited, ...this.drawing });
    };
    post();
  }

  /** @param {Drawing} drawing */
  show(drawing) {
    this.drawing = drawing;
    this.unsent = true;
    this.collect();
    this.onEdit();
    // After the next picture, so that the point is on screen before Streamlit sets to work.
    requestAnimationFrame(() => setTimeout(() => this.unsent && this.flush()));
  }

  /** All edits until the next call are undone together. */
  beginStroke() {
    this.strokeIsNew = true;
  }

  /** @param {Partial<Drawing>} change */
  edit(change) {
    if (this.strokeIsNew) this.past.push(this.drawing);
    if (this.past.length > MOST_UNDOS) this.past.shift();
    this.strokeIsNew = false;
    this.future = [];
    this.show({ ...this.drawing, ...change });
  }

  get isFull() {
    return this.drawing.added.length >= this.mostPoints;
  }

  get isUntouched() {
    return same(this.drawing, UNTOUCHED);
  }

  /** @type {(x: number, y: number, pen: number, isTest: boolean) => SheetPoint | undefined} */
  add(x, y, pen, isTest) {
    if (this.isFull) return undefined;
    const cell = this.cellAt(x, y, pen, isTest);
    this.edit({ added: [...this.drawing.added, cell] });
    return this.pointAt(cell);
  }

  /**
   * A row of the data set cannot move, so it is erased and a point like it is added.
   * @type {(point: SheetPoint, x: number, y: number) => SheetPoint | undefined}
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

  /** @param {SheetPoint[]} points */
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
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }
}
