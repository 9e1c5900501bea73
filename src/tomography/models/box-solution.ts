import type { Pair } from "../curves/types.js";
import { rowOf } from "../measurements/gates.js";
import { diffusionMm, type Coefficients, type Problem } from "../domain/problem.js";

/** e^−this is lost in the rounding of a sum of modes. */
const NEGLIGIBLE_EXPONENT = 36;
/** Light that is fainter than e^−this has not arrived, as far as the modes can tell. */
const FAINTEST_EXPONENT = 30;

/**
 * The exitance of a homogeneous box at ascending `timesNs`, pair after pair, by separation of
 * variables. It has no grid, and so none of a grid's error.
 */
export function boxSolution(
  problem: Problem,
  pairs: readonly Pair[],
  timesNs: Float64Array,
  coefficients: Coefficients,
): Float64Array {
  const { grid, speedMmPerNs, boundaryA } = problem;
  const diffusion = diffusionMm(coefficients);
  const spreadsMm2 = timesNs.map((time) => diffusion * speedMmPerNs * time);
  const slabOf = remembered((thickness) =>
    slabSolver(thickness, 2 * boundaryA * diffusion, spreadsMm2),
  );
  const survival = timesNs.map(
    (time) => (Math.exp(-coefficients.mua * speedMmPerNs * time) * speedMmPerNs) / (2 * boundaryA),
  );
  const values = new Float64Array(pairs.length * timesNs.length);
  for (const [p, pair] of pairs.entries()) {
    const source = problem.sources[pair.source - 1];
    const detector = problem.detectors[pair.detector - 1];
    const curve = rowOf(values, timesNs.length, p);
    curve.set(survival);
    for (let axis = 0; axis < grid.dimensions; axis++) {
      const from = source.positionMm[axis] + source.inward[axis] / coefficients.musp;
      const origin = grid.originMm[axis];
      multiplyBy(
        curve,
        slabOf(grid.sizeMm[axis])(from - origin)(detector.positionMm[axis] - origin),
      );
    }
  }
  return values;
}

function multiplyBy(curve: Float64Array, factors: Float64Array): void {
  for (let t = 0; t < curve.length; t++) curve[t] *= factors[t];
}

/**
 * Diffusion across a slab, from one depth to another, at each D c t in `spreadsMm2`. Its modes are
 * sin(k x + atan(k z)), where z is the boundary condition's extrapolation length.
 */
function slabSolver(thicknessMm: number, extrapolationMm: number, spreadsMm2: Float64Array) {
  const modesAlive = (spread: number) =>
    2 + Math.ceil((Math.sqrt(NEGLIGIBLE_EXPONENT / spread) * thicknessMm) / Math.PI);
  const waves = new Float64Array(modesAlive(spreadsMm2[0])).map((_, n) =>
    waveNumber(n + 1, thicknessMm, extrapolationMm),
  );
  const decays = Array.from(spreadsMm2, (spread) => decaysOf(waves, modesAlive(spread), spread));
  const phases = waves.map((k) => Math.atan(k * extrapolationMm));
  const sizes = waves.map(
    (k) => 1 / Math.sqrt(thicknessMm / 2 + extrapolationMm / (1 + (k * extrapolationMm) ** 2)),
  );
  const modesAt = remembered((given) => {
    const depth = Math.min(Math.max(given, 0), thicknessMm);
    return waves.map((k, n) => sizes[n] * Math.sin(k * depth + phases[n]));
  });
  return remembered((fromMm) =>
    remembered((toMm) => {
      const first = spreadsMm2.findIndex(
        (spread) => (fromMm - toMm) ** 2 <= 4 * FAINTEST_EXPONENT * spread,
      );
      return sumModes(modesAt(fromMm), modesAt(toMm), decays, first < 0 ? decays.length : first);
    }),
  );
}

function decaysOf(waves: Float64Array, count: number, spreadMm2: number): Float64Array {
  const decays = new Float64Array(count);
  for (let n = 0; n < count; n++) decays[n] = Math.exp(-waves[n] * waves[n] * spreadMm2);
  return decays;
}

/** The sums are 0 before the time `first`. */
function sumModes(
  a: Float64Array,
  b: Float64Array,
  decays: Float64Array[],
  first: number,
): Float64Array {
  const sums = new Float64Array(decays.length);
  for (let t = first; t < sums.length; t++) {
    const decay = decays[t];
    let sum = 0;
    for (let n = 0; n < decay.length; n++) sum += a[n] * b[n] * decay[n];
    sums[t] = sum;
  }
  return sums;
}

/** Solves k L + 2 atan(k z) = n π. The left side is concave, so Newton's steps rise to the root. */
function waveNumber(n: number, thicknessMm: number, extrapolationMm: number): number {
  let k = ((n - 1) * Math.PI) / thicknessMm;
  for (let step = Infinity; step > 1e-14 * k; k += step) {
    const shortfall = n * Math.PI - k * thicknessMm - 2 * Math.atan(k * extrapolationMm);
    step = shortfall / (thicknessMm + (2 * extrapolationMm) / (1 + (k * extrapolationMm) ** 2));
  }
  return k;
}

/** Fibres mostly share a few coordinates. */
function remembered<T>(compute: (key: number) => T): (key: number) => T {
  const known = new Map<number, T>();
  return (key) => {
    const value = known.get(key) ?? compute(key);
    known.set(key, value);
    return value;
  };
}
