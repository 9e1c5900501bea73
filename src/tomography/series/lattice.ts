// The model is solved only at the nodes of a lattice in log μa, each when first needed. Cubics
// between them serve every acquisition, however large its change.
import { range } from "d3-array";

/** In log μa. The cubics then miss a change by less than 0.1% of it. */
const STEP = 0.3;
/** Past this many steps from the baseline, a factor of 8, the moments go on in a straight line. */
const REACH = 7;
/** Added to μa before its logarithm is taken, so that a μa near 0 can still change. */
const OFFSET_PER_MM = 0.002;
const POINTS = 4;

/** The changes of some moments from the baseline's, and their derivatives by each part's μa. */
export interface Prediction {
  changes: Float64Array;
  slopes: Float64Array[];
}

/** Lagrange's weights of the nodes −1, 0, 1 and 2 at `x`, and their derivatives. */
function cubicAt(x: number) {
  return {
    weights: [
      (-x * (x - 1) * (x - 2)) / 6,
      ((x * x - 1) * (x - 2)) / 2,
      (-x * (x + 1) * (x - 2)) / 2,
      (x * (x * x - 1)) / 6,
    ],
    slopes: [
      (-3 * x * x + 6 * x - 2) / 6,
      (3 * x * x - 4 * x - 1) / 2,
      (-3 * x * x + 2 * x + 2) / 2,
      (3 * x * x - 1) / 6,
    ],
  };
}

export class Lattice {
  readonly parts: number;
  readonly #solve: (muas: number[]) => Float64Array;
  readonly #scales: number[];
  readonly #baseline: Float64Array;
  readonly #nodes = new Map<number, Float64Array>();

  constructor(solve: (muas: number[]) => Float64Array, baselineMuas: number[]) {
    this.parts = baselineMuas.length;
    this.#solve = solve;
    this.#scales = baselineMuas.map((mua) => mua + OFFSET_PER_MM);
    this.#baseline = solve(baselineMuas);
  }

  /** For these changes of μa, and the `count` moments from number `first` on. */
  predict(changesPerMm: readonly number[], first: number, count: number): Prediction {
    const axes = changesPerMm.map((change, part) => this.#axis(change, this.#scales[part]));
    const changes = new Float64Array(count);
    const slopes = axes.map(() => new Float64Array(count));
    const byPart = new Float64Array(axes.length);
    for (let corner = 0; corner < POINTS ** axes.length; corner++) {
      let [key, weight] = [0, 1];
      byPart.fill(1);
      for (let part = 0, rest = corner; part < axes.length; part++, rest >>= 2) {
        const [axis, point] = [axes[part], rest % POINTS];
        key += (axis.first + point) * (2 * REACH + 1) ** part;
        weight *= axis.weights[point];
        for (let by = 0; by < axes.length; by++)
          byPart[by] *= (by === part ? axis.slopes : axis.weights)[point];
      }
      const node = this.#nodes.get(key) ?? this.#solveNode(key);
      for (let k = 0; k < count; k++) {
        changes[k] += weight * node[first + k];
        for (let by = 0; by < axes.length; by++) slopes[by][k] += byPart[by] * node[first + k];
      }
    }
    return { changes, slopes };
  }

  /** The four nodes around a change, counted from the lattice's low end, with their weights. */
  #axis(changePerMm: number, scale: number) {
    const ratio = 1 + changePerMm / scale;
    const inside = Math.min(Math.max(ratio, Math.exp(-REACH * STEP)), Math.exp(REACH * STEP));
    const place = Math.log(inside) / STEP + REACH;
    const first = Math.min(Math.max(Math.floor(place) - 1, 0), 2 * REACH + 1 - POINTS);
    const cubic = cubicAt(place - first - 1);
    const slopes = cubic.slopes.map((slope) => slope / (STEP * inside * scale));
    const weights = cubic.weights.map((weight, k) => weight + slopes[k] * (ratio - inside) * scale);
    return { first, weights, slopes };
  }

  #solveNode(key: number): Float64Array {
    const muas = range(this.parts).map((part) => {
      const place = Math.floor(key / (2 * REACH + 1) ** part) % (2 * REACH + 1);
      return this.#scales[part] * Math.exp((place - REACH) * STEP) - OFFSET_PER_MM;
    });
    const node = this.#solve(muas).map((value, k) => value - this.#baseline[k]);
    this.#nodes.set(key, node);
    return node;
  }
}
