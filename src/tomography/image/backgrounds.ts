// A uniform medium's fit lets a curve's background take up some of what an inclusion does to its
// tail. That is too little to matter to the bulk, but the image of bright curves would show it.
import { median } from "d3-array";
import { diffuseAt, leakAt, type ModelCurve } from "../fit/terms.js";
import type { GatedCurve } from "../measurements/measurement.js";

/** The background is within `reach` of `level`. */
interface Bounds {
  level: number;
  reach: number;
}

const SIGMAS = 3;
/** A curve with no dark gates has at most this many times the others' background. */
const MAX_OVER_TYPICAL = 10;

/** The fitted curves, with backgrounds that the gates before the light allow. */
export function withDarkBackgrounds(
  curves: readonly GatedCurve[],
  fitted: readonly ModelCurve[],
): ModelCurve[] {
  const all = curves.map((curve, row) => darkBounds(curve, fitted[row]));
  const widest =
    MAX_OVER_TYPICAL * (median(all, ({ level, reach }) => Math.abs(level) + reach) ?? Infinity);
  // Light that comes before the model's would pass for background, though not in most curves.
  const usualLeast = median(all, ({ level, reach }) => level - reach) ?? 0;
  return fitted.map((own, row) => {
    const isOpen = all[row].reach > widest && Math.abs(all[row].level) < all[row].reach;
    const { level, reach } = isOpen ? { level: 0, reach: widest } : all[row];
    const least = Math.min(level - reach, Math.max(usualLeast, 0));
    return { ...own, background: Math.min(Math.max(own.background, least), level + reach) };
  });
}

/** From the run of first gates that says most. The model's light in them is all in doubt. */
function darkBounds(curve: GatedCurve, fitted: ModelCurve): Bounds {
  const { values, varianceAt, peakGate, background } = curve;
  if (background) return { level: background.mean, reach: SIGMAS * background.sd };
  let best = { level: 0, reach: Infinity };
  let [count, total, light] = [0, 0, 0];
  for (let gate = 0; gate < peakGate; gate++) {
    if (isNaN(values[gate])) continue;
    count++;
    total += values[gate];
    light += Math.abs(diffuseAt(fitted, gate) + leakAt(fitted, gate));
    const noiseAt = (level: number) => SIGMAS * Math.sqrt(varianceAt(level) / count);
    // A few counts that read low by chance would understate their own noise.
    const reach = noiseAt(total / count + noiseAt(total / count)) + (2 * light) / count;
    if (reach < best.reach) best = { level: (total - light) / count, reach };
  }
  return best;
}
