// The noise of a pair's moments: Poisson's for counts, and otherwise measured from the series.
import { mean, median, range } from "d3-array";
import { MOMENTS, type GateWindow } from "./types.js";

/** A second difference needs three. */
export const MIN_MEASURED_FRAMES = 3;
/** The variance of a moment that the instrument does not give. */
const UNKNOWN_VARIANCE = 1e6;
/** Simulated curves may have no noise, and are taken to have that of this many photons. */
const MAX_PHOTONS = 1e9;
/** Photon noise correlates a curve's mean time with its variance by about this. */
const USUAL_CORRELATION = 0.6;
/** That correlation counts as much as this many measured differences. */
const USUAL_WEIGHT = 4;
/** χ² with three degrees of freedom passes this many times its median once in a thousand. */
const STEP_OVER_MEDIAN = 7;
/** The median of a squared normal deviate. */
const MEDIAN_SQUARE = 0.455;
/** Whole numbers that scatter by more than this many times Poisson's variance have been scaled. */
const MAX_DISPERSION = 1.7;
const DISPERSION_SAMPLES = 2000;

/** A covariance of the moments, from its entries. */
export function covariance(entry: (i: number, j: number) => number): number[] {
  const entries = [];
  for (let i = 0; i < MOMENTS; i++) for (let j = 0; j < MOMENTS; j++) entries.push(entry(i, j));
  return entries;
}

/**
 * The covariance of moments, from their second differences. Those leave out slow changes, and the
 * largest are dropped as steps. A moment that is NaN is not known.
 */
export function measureNoise(frames: readonly number[][]): number[] {
  const differences = range(2, frames.length).map((k) =>
    frames[k].map(
      (value, i) => (value - 2 * frames[k - 1][i] + frames[k - 2][i]) / Math.sqrt(6) || 0,
    ),
  );
  const spreadNs2 = frames[0][2] || 1;
  const least = [1, spreadNs2, 4 * spreadNs2 ** 2].map((each) => each / MAX_PHOTONS);
  const scales = least.map((floor, i) => floor + (median(differences, (d) => d[i] ** 2) ?? 0));
  const sizes = differences.map((d) =>
    d.reduce((sum, value, i) => sum + value ** 2 / scales[i], 0),
  );
  const limit = STEP_OVER_MEDIAN * (median(sizes) ?? 0);
  const kept = differences.filter((_, k) => sizes[k] <= limit);
  const product = (i: number, j: number) => mean(kept, (d) => d[i] * d[j]) ?? 0;
  // Neighbouring differences share acquisitions, so each is worth about half a degree of freedom.
  const freedom = kept.length / 2;
  const student = 1 + 3 / freedom;
  const sds = least.map((floor, i) => Math.sqrt(floor + product(i, i)));
  return covariance((i, j) => {
    if (Number.isNaN(frames[0][i] + frames[0][j])) return i === j ? UNKNOWN_VARIANCE : 0;
    const usual = sds[i] * sds[j] * (i === j ? 1 : i * j === 2 ? USUAL_CORRELATION : 0);
    const measured = i === j ? usual : product(i, j);
    return (student * (freedom * measured + USUAL_WEIGHT * usual)) / (freedom + USUAL_WEIGHT);
  });
}

/**
 * Whether curves hold counted photons. A change of the medium is smooth across the gates, so what is
 * rough in the difference of two acquisitions is noise.
 */
export function areCounts(curves: readonly Float64Array[], { first, end }: GateWindow): boolean {
  for (const curve of curves) {
    for (let gate = first; gate < end; gate++) if (curve[gate] < 0 || curve[gate] % 1) return false;
  }
  const squares: number[] = [];
  for (let k = 1; k < curves.length && squares.length < DISPERSION_SAMPLES; k++) {
    for (let gate = first + 1; gate < end - 1; gate++) {
      let [roughness, variance] = [0, 0];
      for (const [step, weight] of [1, -2, 1].entries()) {
        const [now, before] = [curves[k][gate + step - 1], curves[k - 1][gate + step - 1]];
        roughness += (weight * (now - before)) / (now + before);
        variance += weight ** 2 / (now + before);
      }
      if (Number.isFinite(roughness)) squares.push(roughness ** 2 / variance);
    }
  }
  // The median of n such squares scatters by about 3 / √n of itself.
  const limit = MAX_DISPERSION * Math.exp(9 / Math.sqrt(squares.length));
  return (median(squares) ?? 0) / MEDIAN_SQUARE < limit;
}
