// Where a fit starts. It comes from the curves alone, so that a setup's guess cannot mislead it.
import { cross, least, median, range } from "d3-array";
import { dot } from "../../fitting/linear.js";
import { riseOf } from "../measurements/instrument.js";
import { compare, type Predict } from "./solve.js";
import type { Subject } from "./subject.js";
import type { Weights } from "./terms.js";
import type { State } from "./unknowns.js";

/** Factors on the μs′ that the curves' delay suggests. */
const SCATTERINGS = range(-2, 3).map((step) => 2.5 ** step);
/** μa times the path of the light at a curve's peak. */
const ATTENUATIONS = [0.3, 2];

/** The uniform medium that fits best among a few, on a clock with this offset. */
export function scan(
  { recording, measurement: { curves }, distancesMm, speedMmPerNs }: Subject,
  predict: Predict,
  weights: readonly Weights[],
  shiftNs: number,
): State {
  const pathsMm = curves.map((curve) => {
    const { delayNs, lengthNs } = riseOf(curve, recording);
    return speedMmPerNs * Math.max(delayNs - shiftNs, lengthNs / 2);
  });
  // Far from any boundary, a curve peaks after a path of about ρ² μs′ / 4.
  const musp = median(pathsMm, (mm, row) => (4 * mm) / Math.max(distancesMm[row], 1) ** 2) ?? 1;
  const states = cross(SCATTERINGS, ATTENUATIONS, (factor, attenuation) => ({
    parts: [{ mua: attenuation / (median(pathsMm) ?? 1), musp: factor * musp }],
    shiftNs,
  }));
  const chiSquareOf = (state: State) => {
    const { residuals } = compare(curves, predict(state), weights);
    return dot(residuals, residuals);
  };
  return least(states, chiSquareOf) ?? states[0];
}
