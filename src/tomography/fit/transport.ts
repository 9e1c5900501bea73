// Diffusion is only the first term of radiative transport. The next one depends on how the medium
// scatters, which nobody knows, so its size is a nuisance parameter.
import { min } from "d3-array";
import type { Coefficients } from "../domain/problem.js";
import type { LogTimeBasis } from "../models/log-time-basis.js";
import type { MediumState } from "./unknowns.js";

/** Light that is absorbed by more than e^this between two samples is long gone. */
const MAX_EXPONENT = 2;

/** The time τ in which light loses its direction. */
const scatteringTimeNs = ({ musp }: Coefficients, speedMmPerNs: number) =>
  1 / (musp * speedMmPerNs);

/** The traces plus `transport` times τ t ∂²Φ/∂t² of the light before absorption, as in the telegraph equation. */
export function withTransport(
  values: Float64Array,
  basis: LogTimeBasis,
  { parts, transport = 0 }: MediumState,
  speedMmPerNs: number,
): Float64Array {
  const { timesNs, length } = basis;
  const ratePerNs = speedMmPerNs * (min(parts, ({ mua }) => mua) ?? 0);
  const size = 2 * transport * scatteringTimeNs(parts[0], speedMmPerNs);
  const result = values.slice();
  for (let i = 1; i < length - 1; i++) {
    const [before, after] = [timesNs[i] - timesNs[i - 1], timesNs[i + 1] - timesNs[i]];
    if (ratePerNs * after > MAX_EXPONENT) break;
    const scale = (size * timesNs[i]) / (before + after);
    const earlier = (scale * Math.exp(-ratePerNs * before)) / before;
    const later = (scale * Math.exp(ratePerNs * after)) / after;
    const own = -scale * (1 / before + 1 / after);
    for (let k = i; k < values.length; k += length)
      result[k] += earlier * values[k - 1] + own * values[k] + later * values[k + 1];
  }
  return result;
}
