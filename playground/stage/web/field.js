// The model's prediction over the plane: shading, boundaries, and what hovering says.
/** @import { Field, View } from "./scene.js" */
import { clamp } from "./frames.js";
import { contour, outline } from "./outline.js";
import { channels, short, stretch, useStroke } from "./paint.js";
import { Judge, lookUp, sample, scoreGrids } from "./scores.js";

const SURE = 96; // opacity, of 255, where the model is certain
const HARD = 56; // and everywhere, for a model with no probabilities

/**
 * Each class's colour as the low three bytes of a pixel.
 * @param {Field} field
 * @param {View} view
 */
function tints(field, { payload, theme }) {
  const colours =
    field.rule === "value" ? payload.shades : field.pens.map((pen) => payload.pens[pen]?.colour ?? theme.muted);
  return colours.map(channels).map(([red, green, blue]) => red | (green << 8) | (blue << 16));
}

/**
 * @param {Field} field
 * @param {Float32Array} grid
 * @param {Uint32Array} pixels
 * @param {number[]} colours
 */
function shadeOneScore({ inverse, span: [low, high] }, grid, pixels, colours) {
  for (let i = 0; i < grid.length; i++) {
    const lean = inverse ? clamp((2 * (lookUp(inverse, grid[i]) - low)) / (high - low) - 1, -1, 1) : Math.sign(grid[i]);
    pixels[i] = colours[lean > 0 ? 1 : 0] | ((Math.abs(lean) * (inverse ? SURE : HARD)) << 24);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Uint8Array} ambiguous
 * @param {number} columns
 * @param {View} view
 */
function hatch(context, ambiguous, columns, { width, height, theme }) {
  const rows = ambiguous.length / columns;
  const [across, up] = [width / (columns - 1), height / (rows - 1)];
  useStroke(context, { colour: "ink", width: 1, dash: "solid", opacity: 0.3 }, theme);
  context.beginPath();
  for (let offset = 1 - rows; offset < columns; offset += 3) {
    let start = -1;
    for (let row = Math.max(0, -offset); row <= rows; row++) {
      const inside = row < rows && row + offset < columns && ambiguous[row * columns + row + offset];
      if (inside && start < 0) start = row;
      if (!inside && start >= 0) {
        context.moveTo((start + offset - 0.5) * across, height - (start - 0.5) * up);
        context.lineTo((row + offset - 0.5) * across, height - (row - 0.5) * up);
        start = -1;
      }
    }
  }
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Field} field
 * @param {View} view
 */
export function drawField(context, field, view) {
  const { grids, columns, rows, cut } = scoreGrids(field, view);
  const image = field.filled ? new ImageData(columns, rows) : null;
  const pixels = image && new Uint32Array(image.data.buffer);
  const colours = tints(field, view);

  if (field.rule !== "largest" && field.rule !== "votes") {
    if (image && pixels) {
      shadeOneScore(field, grids[0], pixels, colours);
      stretch(context, image, view);
    }
    useStroke(context, field, view.theme);
    if (field.rule !== "value") for (const grid of grids) contour(context, grid, columns, cut, view);
    return;
  }

  const judge = new Judge(field);
  const labels = new Uint8Array(rows * columns);
  const ambiguous = new Uint8Array(rows * columns);
  const chance = 1 / colours.length;
  for (let i = 0; i < labels.length; i++) {
    const winner = judge.read(grids, i).winner();
    labels[i] = winner;
    ambiguous[i] = judge.ambiguous ? 1 : 0;
    if (!pixels) continue;
    const sureness = field.inverse ? (judge.probability(field.inverse, winner) - chance) / (1 - chance) : 0;
    pixels[i] = colours[winner] | ((field.inverse ? 12 + sureness * (SURE - 12) : HARD) << 24);
  }
  if (image) stretch(context, image, view);
  if (field.hatched) hatch(context, ambiguous, columns, view);

  /** @type {(from: number, to: number) => number} */
  const crossing = (from, to) => {
    let share = 0.5;
    for (let step = 0.25; step > 0.01; step /= 2) {
      share += judge.read(grids, from, to, share).winner() === labels[from] ? step : -step;
    }
    return share;
  };
  useStroke(context, field, view.theme);
  outline(context, labels, columns, crossing, view);
}

/**
 * No probability of a model is quite 0 or 1, so none is rounded to them.
 * @param {number} probability
 */
function percent(probability) {
  if (probability < 0.01) return "<1%";
  return probability > 0.99 ? ">99%" : `${(100 * probability).toFixed(0)}%`;
}

/**
 * The prediction at a place, in lines of text.
 * @param {Field} field
 * @param {View} view
 * @param {number} left in pixels
 * @param {number} top
 */
export function describeField(field, view, left, top) {
  if (!field.filled) return [];
  const { inverse, names } = field;
  const { words } = view.payload;
  const { grids, columns, cut } = scoreGrids(field, view);
  const judge = new Judge(field);
  judge.scores.set(grids.map((grid) => sample(grid, columns, left / view.width, 1 - top / view.height)));
  const [score] = judge.scores;
  if (field.rule === "value") return [`${names[0]} ≈ ${short(inverse ? lookUp(inverse, score) : score)}`];

  const winner = field.rule === "sign" ? Number(score > cut) : judge.winner();
  const lines = [`→ ${names[winner]}`];
  if (field.rule === "sign") {
    if (inverse) lines.push(`P(${names[1]}) = ${percent(lookUp(inverse, score))}`);
  } else if (field.rule === "votes") {
    lines.push(`${words.votes}: ${names.map((name, c) => `${name} ${judge.votes[c]}`).join(" · ")}`);
  } else if (inverse) {
    lines.push(names.map((name, c) => `${name} ${percent(judge.probability(inverse, c))}`).join(" · "));
  }
  if (field.hatched && judge.ambiguous) lines.push(field.rule === "votes" ? words.tied : words.ambiguous);
  return lines;
}
