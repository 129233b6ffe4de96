// The scene's nodes as blocks of the page. A block is kept and refilled while its kind stays the same.
/** @import * as scene from "./scene.js" */
/** @import { Stage } from "./stage.js" */
import { button, make, name, write } from "./dom.js";
import { textAt } from "./frames.js";
import { resolve, scaled } from "./paint.js";
import { PlotBlock } from "./plot.js";

/** @type {(node: scene.Node) => scene.Plot[]} */
export const plotsIn = (node) =>
  "children" in node ? node.children.flatMap(plotsIn) : node.kind === "Plot" ? [node] : [];

/** @returns {scene.Block} */
function textBlock() {
  const element = make("p");
  /** @type {scene.Text} */
  let node;
  return {
    element,
    set(/** @type {scene.Text} */ text) {
      node = text;
      element.className = `lp-text lp-${node.style}`;
    },
    show: (time) => write(element, textAt(node.text, node.at, time)),
  };
}

/** @returns {scene.Block} */
function readoutBlock() {
  const [name, value] = [make("span", "lp-readout-name"), textBlock()];
  return {
    element: make("div", "lp-readout", [name, value.element]),
    set(/** @type {scene.Readout} */ readout) {
      write(name, readout.name);
      value.set(readout.value);
    },
    show: value.show,
  };
}

/**
 * @param {Stage} stage
 * @returns {scene.Block}
 */
function tableBlock(stage) {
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
 * @returns {scene.Block}
 */
function buttonBlock(stage) {
  /** @type {scene.Button} */
  let node;
  const label = make("span", "lp-label");
  const element = button([label], () => stage.press(node));
  return {
    element,
    set(/** @type {scene.Button} */ given) {
      node = given;
      const isChip = node.style === "chip";
      const remove = stage.payload.words.remove.replace("{name}", () => node.label);
      write(label, node.label);
      name(element, isChip ? remove : node.label, isChip ? remove : node.help);
      element.className = `lp-button lp-${node.style}`;
      element.disabled = !node.is_enabled || !stage.isLive;
      element.ariaPressed = node.is_pressed === null ? null : String(node.is_pressed);
      label.classList.toggle("lp-dotted", node.colour !== "");
      label.style.setProperty("--lp-dot", resolve(node.colour, stage.theme));
    },
    show() {},
  };
}

/**
 * @param {Stage} stage
 * @returns {scene.Block}
 */
export function groupBlock(stage) {
  const element = make("div");
  /** @type {{ kind: string, block: scene.Block }[]} */
  const slots = [];
  return {
    element,
    set(/** @type {scene.Group} */ { kind, children, shares = [], narrowest = 0 }) {
      element.className = `lp-${kind.toLowerCase()}`;
      for (const { block } of slots.splice(children.length)) {
        block.dispose?.();
        block.element.remove();
      }
      children.forEach((child, i) => {
        const old = slots.at(i);
        if (old?.kind !== child.kind) {
          slots[i] = { kind: child.kind, block: BLOCKS[child.kind](stage) };
          old?.block.dispose?.();
          if (old) old.block.element.replaceWith(slots[i].block.element);
          else element.append(slots[i].block.element);
        }
        const { block } = slots[i];
        block.set(child);
        if (kind === "Row" && child.kind !== "Button")
          Object.assign(block.element.style, {
            flex: `${shares[i] ?? 1} 1 0`,
            minWidth: `min(${scaled(narrowest)}, 100%)`,
          });
      });
    },
    show(time) {
      for (const { block } of slots) block.show(time);
    },
    dispose() {
      for (const { block } of slots) block.dispose?.();
    },
  };
}

/** @type {Record<scene.Node["kind"], (stage: Stage) => scene.Block>} */
const BLOCKS = {
  Plot: (stage) => new PlotBlock(stage),
  Text: textBlock,
  Readout: readoutBlock,
  Table: tableBlock,
  Button: buttonBlock,
  Row: groupBlock,
  Column: groupBlock,
};
