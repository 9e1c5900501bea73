import { dotProduct } from "../linalg/vector";
import { at, put } from "./arrays";

/** e^−this is lost in the rounding of a sum of modes. */
const NEGLIGIBLE_EXPONENT: f64 = 36;
/** Light that is fainter than e^−this has not arrived, as far as the modes can tell. */
const FAINTEST_EXPONENT: f64 = 30;

/** Solves k L + 2 atan(k z) = n π. The left side is concave, so Newton's steps rise to the root. */
function waveNumber(n: i32, thickness: f64, extrapolation: f64): f64 {
  let k = (<f64>(n - 1) * Math.PI) / thickness;
  let step = Infinity;
  while (step > 1e-8 * k) {
    const slope = k * extrapolation;
    const shortfall = <f64>n * Math.PI - k * thickness - 2 * Math.atan(slope);
    step = shortfall / (thickness + (2 * extrapolation) / (1 + slope * slope));
    k += step;
  }
  return k;
}

/**
 * Diffusion across a slab with partial-current faces, whose modes are sin(k x + atan(k z)) for an
 * extrapolation length z. `target` gets a row of `times` values for each of `count` pairs of depths
 * in `depths`, at the ascending D c t in `spreads`. `scratch` holds `(count + 2) × modes` f64.
 */
export function diffuseAcrossSlab(
  target: usize,
  depths: usize,
  count: i32,
  spreads: usize,
  times: i32,
  thickness: f64,
  extrapolation: f64,
  modes: i32,
  scratch: usize,
): void {
  const rowBytes = <usize>modes * 8;
  const decays = scratch + rowBytes;
  const products = decays + rowBytes;
  for (let n = 0; n < modes; n++) {
    const k = waveNumber(n + 1, thickness, extrapolation);
    const slope = k * extrapolation;
    const phase = Math.atan(slope);
    const norm = thickness / 2 + extrapolation / (1 + slope * slope);
    put(scratch, n, k * k);
    for (let row = 0; row < count; row++) {
      const from = Math.sin(k * at(depths, 2 * row) + phase);
      const to = Math.sin(k * at(depths, 2 * row + 1) + phase);
      put(products, row * modes + n, (from * to) / norm);
    }
  }
  for (let time = 0; time < times; time++) {
    const spread = at(spreads, time);
    // Until the last mode has died away, the sum has not converged.
    const converges = at(scratch, modes - 1) * spread >= NEGLIGIBLE_EXPONENT;
    let alive = 0;
    while (converges && (at(scratch, alive) - at(scratch, 0)) * spread < NEGLIGIBLE_EXPONENT) {
      put(decays, alive, Math.exp(-at(scratch, alive) * spread));
      if (++alive === modes) break;
    }
    for (let row = 0; row < count; row++) {
      const step = at(depths, 2 * row) - at(depths, 2 * row + 1);
      const hasArrived = step * step <= 4 * FAINTEST_EXPONENT * spread;
      const sum = hasArrived ? dotProduct(products + <usize>row * rowBytes, decays, alive) : 0;
      put(target, row * times + time, sum);
    }
  }
}

/** The same along an endless line. */
export function diffuseAlongLine(
  target: usize,
  depths: usize,
  count: i32,
  spreads: usize,
  times: i32,
): void {
  for (let row = 0; row < count; row++) {
    const step = at(depths, 2 * row) - at(depths, 2 * row + 1);
    for (let time = 0; time < times; time++) {
      const spread = 4 * at(spreads, time);
      const value = Math.exp((-step * step) / spread) / Math.sqrt(Math.PI * spread);
      put(target, row * times + time, value);
    }
  }
}

/** Multiplies each of the `rows` rows of `target` by the row of `factors` that its i32 in `choices` names. */
export function multiplyByRows(
  target: usize,
  rows: i32,
  length: i32,
  factors: usize,
  choices: usize,
): void {
  for (let row = 0; row < rows; row++) {
    const own = target + <usize>(row * length) * 8;
    const other = factors + <usize>(load<i32>(choices + <usize>row * 4) * length) * 8;
    let i: usize = 0;
    for (; i + 8 < <usize>length * 8; i += 16) {
      v128.store(own + i, f64x2.mul(v128.load(own + i), v128.load(other + i)));
    }
    if (length & 1) store<f64>(own + i, load<f64>(own + i) * load<f64>(other + i));
  }
}
