// The browser's only model arithmetic: a basis times weights, and the class that the scores choose.
/** @import { Curve, Field, InverseLink, Powers, Scale, Tensor, View } from "./scene.js" */
import { between, clamp, locate, now } from "./frames.js";

const ROUGH_PLACES = 40;

/** @type {WeakMap<Field, Float32Array[]>} */
const buffers = new WeakMap();

/**
 * The table that a field has along an axis, from one pixel to another.
 * @param {Powers | Tensor} axis
 * @param {Scale} scale
 * @param {number} from
 * @param {number} to
 * @param {boolean} isRough
 * @returns {Tensor}
 */
function tableOf(axis, scale, from, to, isRough) {
  if ("data" in axis) return axis;
  const [places, powers] = [isRough ? Math.min(axis.places, ROUGH_PLACES) : axis.places, axis.degree + 1];
  const data = new Float64Array(places * powers).fill(1);
  for (let place = 0; place < places; place++) {
    const x = scale.invert(from + ((to - from) * place) / (places - 1)) - axis.origin;
    for (let at = place * powers + 1; at < (place + 1) * powers; at++) data[at] = data[at - 1] * x;
  }
  return { data, shape: [places, powers] };
}

/**
 * For each of a curve's scores, its height as a function of x.
 * @param {Curve} curve
 * @param {number} time
 */
export function heightsOf(curve, time) {
  const [, count, size] = curve.weights.shape;
  const weights = now(curve.weights, 2, curve, time);
  return Array.from({ length: count }, (_, score) => {
    const byPower = new Float64Array(curve.across.degree + 1);
    for (let t = 0; t < size; t++) byPower[curve.terms.data[2 * t]] += weights[score * size + t];
    return (/** @type {number} */ x) => {
      let sum = 0;
      for (let power = byPower.length - 1; power >= 0; power--) sum = sum * (x - curve.across.origin) + byPower[power];
      return lookUp(curve.inverse, sum);
    };
  });
}

/**
 * Each score over the grid, row by row from the bottom.
 * @param {Field} field
 * @param {View} view
 */
export function scoreGrids(field, { x, y, width, height, time, isRough }) {
  const isCoarse = isRough && field.weights.shape[0] > 1;
  const tables = [tableOf(field.across, x, 0, width, isCoarse), tableOf(field.up, y, height, 0, isCoarse)];
  const [[columns, powers], [rows, upPowers]] = tables.map(({ shape }) => shape);
  const [, count, size] = field.weights.shape;
  const [across, up, terms] = [...tables, field.terms].map(({ data }) => data);
  const weights = now(field.weights, 2, field, time);
  const cut = field.cut ? now(field.cut, 0, { at: null }, time)[0] : 0;
  const kept = buffers.get(field);
  const grids =
    kept?.[0].length === rows * columns ? kept : Array.from({ length: count }, () => new Float32Array(rows * columns));
  buffers.set(field, grids);
  const along = new Float64Array(powers);
  grids.forEach((grid, score) => {
    for (let row = 0; row < rows; row++) {
      // Along one row of the grid, the score is a polynomial in the other input alone.
      along.fill(0);
      for (let t = 0; t < size; t++)
        along[terms[2 * t]] += weights[score * size + t] * up[row * upPowers + terms[2 * t + 1]];
      for (let column = 0, at = 0; column < columns; column++) {
        let sum = 0;
        for (let power = 0; power < powers; power++) sum += along[power] * across[at++];
        grid[row * columns + column] = sum;
      }
    }
  });
  return { grids, columns, rows, cut };
}

/**
 * @param {InverseLink} inverse
 * @param {number} score
 */
export function lookUp({ low, high, values: { data } }, score) {
  const index = ((score - low) / (high - low)) * (data.length - 1);
  const below = clamp(Math.floor(index), 0, data.length - 2);
  return data[below] + (index - below) * (data[below + 1] - data[below]);
}

/**
 * The score at which a rising link has this value.
 * @param {InverseLink} inverse
 * @param {number} value
 */
export function scoreFor({ low, high, values: { data } }, value) {
  const index = data.length === 2 ? (value - data[0]) / (data[1] - data[0]) : locate(data, value);
  return low + (index / (data.length - 1)) * (high - low);
}

/** Turns the scores of one place into a class. It is reused, since it runs for every grid point. */
export class Judge {
  /** @param {Field} field */
  constructor(field) {
    this.field = field;
    this.scores = new Float64Array(field.weights.shape[1]);
    this.votes = new Float64Array(field.pens.length);
    this.confidence = new Float64Array(field.pens.length);
    this.first = Int32Array.from(field.pairs, (pair) => pair[0]);
    this.second = Int32Array.from(field.pairs, (pair) => pair[1]);
    this.ambiguous = false;
  }

  /**
   * Take the scores at `share` of the way from one grid point to another.
   * @param {Float32Array[]} grids
   * @param {number} from
   */
  read(grids, from, to = from, share = 0) {
    for (let i = 0; i < grids.length; i++) this.scores[i] = grids[i][from] + share * (grids[i][to] - grids[i][from]);
    return this;
  }

  winner() {
    return this.field.rule === "votes" ? this.byVotes() : this.byScore();
  }

  byScore() {
    const { scores } = this;
    let best = 0;
    let claims = 0;
    for (let i = 0; i < scores.length; i++) {
      if (scores[i] > scores[best]) best = i;
      if (scores[i] > 0) claims++;
    }
    this.ambiguous = claims !== 1;
    return best;
  }

  byVotes() {
    const { scores, votes, confidence, first, second } = this;
    for (let c = 0; c < votes.length; c++) votes[c] = confidence[c] = 0;
    for (let i = 0; i < scores.length; i++) {
      votes[scores[i] > 0 ? second[i] : first[i]]++;
      confidence[second[i]] += scores[i];
      confidence[first[i]] -= scores[i];
    }
    let best = 0;
    this.ambiguous = false;
    for (let c = 1; c < votes.length; c++) {
      if (votes[c] < votes[best]) continue;
      this.ambiguous = votes[c] === votes[best];
      if (!this.ambiguous || confidence[c] > confidence[best]) best = c;
    }
    return best;
  }

  /**
   * The probability of a class among several.
   * @param {InverseLink} inverse
   * @param {number} chosen
   */
  probability(inverse, chosen) {
    const own = lookUp(inverse, this.scores[chosen]);
    let total = 0;
    for (let i = 0; i < this.scores.length; i++) {
      const gap = lookUp(inverse, this.scores[i]) - own;
      if (gap > -9) total += i === chosen ? 1 : Math.exp(gap);
    }
    return 1 / total;
  }
}

/**
 * A grid's value between its points.
 * @param {Float32Array} grid
 * @param {number} columns
 * @param {number} across 0 to 1
 * @param {number} up 0 to 1
 */
export function sample(grid, columns, across, up) {
  const row = up * (grid.length / columns - 1);
  const inRow = (/** @type {number} */ r) => between(grid, r * columns + across * (columns - 1));
  return between([inRow(Math.floor(row)), inRow(Math.ceil(row))], row % 1);
}
