// The scene's nodes as parts of the page. A part is kept and refilled while its kind stays the same.
/** @import * as scene from "./scene.js" */
/** @import { Stage } from "./stage.js" */
import { make, write } from "./dom.js";
import { textAt } from "./frames.js";
import { resolve, scaled } from "./paint.js";
import { PlotPart } from "./plot.js";

/** @returns {scene.Part} */
function textPart() {
  const element = make("p");
  /** @type {scene.Text} */
  let node;
  return {
    element,
    set(/** @type {scene.Text} */ text) {
      node = text;
      element.className = `lp-text lp-${node.style}`;
      element.classList.toggle("lp-sticky", node.sticky);
    },
    show: (time) => write(element, textAt(node.text, node.at, time)),
  };
}

/** @returns {scene.Part} */
function figurePart() {
  const [name, value] = [make("span", "lp-figure-name"), textPart()];
  return {
    element: make("div", "lp-figure", [name, value.element]),
    set(/** @type {scene.Figure} */ figure) {
      write(name, figure.name);
      value.set(figure.value);
    },
    show: value.show,
  };
}

/**
 * @param {Stage} stage
 * @returns {scene.Part}
 */
function tablePart(stage) {
  const element = Object.assign(make("div", "lp-table"), { tabIndex: 0 });
  /** @type {((time: number) => void)[]} */
  let cells = [];
  return {
    element,
    set(/** @type {scene.Table} */ { header, rows, title, colours, at }) {
      cells = [];
      const body = rows.map((row, r) => {
        const line = row.map((text, column) => {
          const cell = make(column ? "td" : "th");
          cells.push((time) => write(cell, textAt(text, at, time)));
          return cell;
        });
        line[0].scope = "row";
        line[0].classList.toggle("lp-dotted", r < colours.length);
        line[0].style.setProperty("--lp-dot", resolve(colours[r] ?? "", stage.theme));
        return make("tr", "", line);
      });
      const head = make(
        "tr",
        "",
        header.map((text) => make(text ? "th" : "td", "", [text])),
      );
      const caption = title ? [make("caption", "lp-title", [title])] : [];
      element.replaceChildren(make("table", "", [...caption, make("thead", "", [head]), make("tbody", "", body)]));
    },
    show(time) {
      for (const show of cells) show(time);
    },
  };
}

/**
 * @param {Stage} stage
 * @returns {scene.Part}
 */
export function groupPart(stage) {
  const element = make("div");
  /** @type {{ kind: string, part: scene.Part }[]} */
  const slots = [];
  return {
    element,
    set(/** @type {scene.Group} */ { kind, children, shares = [], narrowest = 0 }) {
      element.className = `lp-${kind.toLowerCase()}`;
      for (const { part } of slots.splice(children.length)) {
        part.dispose?.();
        part.element.remove();
      }
      children.forEach((child, i) => {
        const old = slots.at(i);
        if (old?.kind !== child.kind) {
          slots[i] = { kind: child.kind, part: PARTS[child.kind](stage) };
          old?.part.dispose?.();
          if (old) old.part.element.replaceWith(slots[i].part.element);
          else element.append(slots[i].part.element);
        }
        const { part } = slots[i];
        part.set(child);
        if (kind === "Row")
          Object.assign(part.element.style, {
            flex: `${shares[i] ?? 1} 1 0`,
            minWidth: `min(${scaled(narrowest)}, 100%)`,
          });
      });
    },
    show(time) {
      for (const { part } of slots) part.show(time);
    },
    dispose() {
      for (const { part } of slots) part.dispose?.();
    },
  };
}

/** @type {Record<scene.Node["kind"], (stage: Stage) => scene.Part>} */
const PARTS = {
  Plot: (stage) => new PlotPart(stage),
  Text: textPart,
  Figure: figurePart,
  Table: tablePart,
  Row: groupPart,
  Column: groupPart,
};
