import assert from "node:assert/strict";
import { test } from "node:test";

// The drawing modules make a canvas when they load. The editor never uses it.
globalThis.document = { createElement: () => ({ getContext() {} }) };
const { Editor, UNTOUCHED } = await import("../../../../playground/stage/web/editor.js");

const tensor = (...values) => ({ data: Float32Array.from(values), shape: [values.length] });

/** A scene of two rows on a 10 × 10 window with a grid of 100, as Python has it at `revision`. */
function payload({ drawing = UNTOUCHED, revision = 0, key = "moons", step = "", mostPoints = 100 } = {}) {
  const base = { x: tensor(1, 2), y: tensor(3, 4), pen: tensor(0, 1), is_test: tensor(0, 1), shade: null };
  const board = { key, window: [0, 10, 0, 10], base, rows: tensor(7, 9), drawing };
  return { scene: { board, step }, revision, grid: 100, mostPoints };
}

function opened(changes) {
  const editor = new Editor();
  editor.receive(payload(changes));
  return editor;
}

function click(editor, x, y) {
  editor.beginStroke();
  return editor.add(x, y, 0, false);
}

const places = (editor) => editor.points.map(({ x, y }) => `${x},${y}`).join(" ");

test("a point snaps to the grid, and stays inside the window", () => {
  const editor = opened();
  click(editor, 5.04, 99);
  click(editor, -1, 2.46);
  assert.equal(String(editor.drawing.added), "50,99,0,0,0,25,0,0");
});

test("a stroke is undone and redone as one", () => {
  const editor = opened();
  click(editor, 5, 5);
  click(editor, 6, 6);
  editor.add(7, 7, 0, false);
  editor.undo();
  assert.equal(places(editor), "1,3 2,4 5,5");
  editor.redo();
  assert.equal(places(editor), "1,3 2,4 5,5 6,6 7,7");
});

test("a new edit ends what could be redone, and undo stops at the start", () => {
  const editor = opened();
  click(editor, 5, 5);
  editor.undo();
  editor.undo();
  click(editor, 6, 6);
  editor.redo();
  assert.equal(places(editor), "1,3 2,4 6,6");
});

test("a row that is moved is erased by its number, and keeps its class and its split", () => {
  const editor = opened();
  editor.move(editor.move(editor.points[1], 5, 5), 6, 6);
  assert.deepEqual(editor.drawing, { added: [[60, 60, 1, 1]], erased: [9], cleared: false });
  editor.undo();
  assert.ok(editor.isUntouched);
});

test("of two points in one place, only the one that is picked is erased", () => {
  const editor = opened();
  click(editor, 5, 5);
  editor.erase([click(editor, 5, 5)]);
  assert.equal(places(editor), "1,3 2,4 5,5");
});

test("a full drawing takes no point, and loses no row to a move", () => {
  const editor = opened({ mostPoints: 1 });
  click(editor, 5, 5);
  assert.equal(click(editor, 6, 6), undefined);
  assert.equal(editor.move(editor.points[0], 6, 6), undefined);
  assert.equal(places(editor), "1,3 2,4 5,5");
});

test("an edit outlasts an older scene, and is sent until a scene includes it", () => {
  const editor = opened();
  click(editor, 5, 5);
  const older = editor.drawing;
  click(editor, 6, 6);
  editor.receive(payload({ drawing: older, revision: 1 }));
  assert.equal(places(editor), "1,3 2,4 5,5 6,6");
  assert.deepEqual(editor.editsAfter(1), [{ revision: 2, step: "", name: "moons", value: editor.drawing }]);
  assert.deepEqual(editor.editsAfter(2), []);
});

test("a drawing that Python has changed replaces the tab's, and can be undone", () => {
  const editor = opened();
  click(editor, 5, 5);
  editor.receive(payload({ drawing: { ...UNTOUCHED, cleared: true }, revision: 1 }));
  assert.equal(places(editor), "");
  editor.undo();
  assert.equal(places(editor), "1,3 2,4 5,5");
});

test("each board has its own undo, and an edit names the lesson's step that it was made in", () => {
  const editor = opened();
  click(editor, 5, 5);
  editor.receive(payload({ key: "curves 1", step: "curves 1" }));
  editor.undo();
  click(editor, 6, 6);
  assert.deepEqual(
    editor.editsAfter(0).map(({ step }) => step),
    ["", "curves 1"],
  );
  editor.receive(payload());
  assert.equal(places(editor), "1,3 2,4 5,5");
});

test("unsent edits and undo outlast a reload", () => {
  const before = opened();
  click(before, 5, 5);
  click(before, 6, 6);
  const after = new Editor();
  after.resume(...JSON.parse(JSON.stringify([before.editsAfter(0), before.revision, before.undoRecord()])));
  after.receive(payload());
  assert.equal(places(after), "1,3 2,4 5,5 6,6");
  after.undo();
  assert.equal(places(after), "1,3 2,4 5,5");
  assert.equal(after.revision, 3);
});
