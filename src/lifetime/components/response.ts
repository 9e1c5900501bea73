// From a measured response, or the decay of a dye, to the pulse that decays are convolved with.
import { cumsum, max, maxIndex, mean, median, range, sum } from "d3-array";
import { seededUniform } from "../../core/random.js";
import { removeBackground } from "../../fitting/response.js";

export interface TimedResponse {
  values: Float64Array;
  binSeconds: number;
  startSeconds: number;
  /** The dye's, if it was measured on one. */
  lifetimeSeconds?: number;
}

/** Light of unit area, which is constant within each bin. */
export interface ResponseShape {
  shares: Float64Array;
  binSeconds: number;
  startSeconds: number;
  /** When half of its light has come, and about its width at half height. */
  middleSeconds: number;
  widthSeconds: number;
  /** Independent errors of the shares. They hold its noise, and what its bins hide of its shape. */
  errors: Float64Array[];
}

/** This many leave a sixth of the standard error from a response's noise in doubt. */
const NOISE_SAMPLES = 20;
const FIFTH_DIFFERENCE = [-1, 5, -10, 10, -5, 1];
/** At a step, this gives the eighth of a bin's light that may be misplaced. */
const ERROR_OF_FIFTH = 0.02;
/** The median square of the fourth differences of unit white noise. */
const MEDIAN_ROUGHNESS = 0.455 * 70;
/** In fewer bins, the pulse's own shape would pass for noise. */
const MIN_ROUGH_BINS = 32;
/** Whole numbers with a smaller sum describe a pulse, and were not counted. */
const MIN_PHOTONS = 200;
/** In standard deviations. */
const CLEAR_LIGHT = 5;
const WIDTH_OVER_QUARTILES = 1.75;

/** An instant, for decays that are fitted from after their pulse. */
export const instantAt = (seconds: number, binSeconds: number): ResponseShape => ({
  shares: Float64Array.of(1),
  binSeconds,
  startSeconds: seconds - binSeconds,
  middleSeconds: seconds,
  widthSeconds: 0,
  errors: [],
});

/** A bin's variance over its value: 1 for counted photons, and 0 for a response that was computed. */
function gainOf(values: Float64Array): number {
  const roughness = range(2, values.length - 2).flatMap((bin) => {
    const [a, b, c, d, e] = values.subarray(bin - 2, bin + 3);
    return c > 0 ? [(a - 4 * b + 6 * c - 4 * d + e) ** 2 / c / MEDIAN_ROUGHNESS] : [];
  });
  const gain = roughness.length < MIN_ROUGH_BINS ? 0 : (median(roughness) ?? 0);
  const areCounts = values.every(Number.isInteger) && sum(values) > MIN_PHOTONS;
  return Math.max(gain, Number(areCounts));
}

/**
 * Binning widened the pulse, and taking each bin as constant widens it again. This takes a variance,
 * in bins squared, out of it, but never across an edge from nothing.
 */
function sharpened(values: Float64Array, variance: number): Float64Array {
  const flow = (bin: number) => {
    const [a, b] = [values[bin], values[bin + 1]];
    return a > 0 && b > 0 ? (2 * variance * (b - a) * a * b) / (a + b) ** 2 : 0;
  };
  return values.map((value, bin) => value + flow(bin - 1) - flow(bin));
}

/** The pulse between each two bins of a dye's decay, which keeps `kept` of its light from one to the next. */
const withoutDecay = (values: Float64Array, kept: number) =>
  values.subarray(1).map((value, bin) => value - kept * values[bin]);

/** The live bins without their background, and what a change of the values does to them. */
function lightIn(values: Float64Array, lifetimeBins?: number) {
  if (lifetimeBins === undefined) {
    const light = values.slice();
    removeBackground(light);
    const changed = (change: Float64Array) => change.map((each, bin) => (light[bin] ? each : 0));
    return { light: sharpened(light, 1 / 6), changed, offset: 0 };
  }
  // A counter's window opens and closes within a few bins, whose steps would pass for light.
  const [lit, unlit] = [values.findIndex(Boolean), values.findLastIndex(Boolean) + 1];
  const top = maxIndex(values);
  const margin = Math.ceil((unlit - lit) / 50);
  const opens = values[lit] > 0 && top - lit > 4 * margin ? lit + margin : Math.max(lit - 1, 0);
  const changed = (change: Float64Array) => {
    const steps = withoutDecay(change.subarray(opens, unlit - margin), Math.exp(-1 / lifetimeBins));
    const [before, after] = [top - opens, steps.length - top + opens];
    const dark = before > after ? steps.subarray(0, before >> 1) : steps.subarray(-(after >> 1));
    const level = mean(dark) ?? 0;
    return steps.map((step) => step - level);
  };
  return { light: sharpened(changed(values), 1 / 4), changed, offset: opens + 0.5 };
}

/**
 * The standard deviation of the light that may belong on the other side of each bin's start. The bins
 * do not show where an edge that is sharper than they are lies within them.
 */
function shapeErrors(light: Float64Array): Float64Array {
  const fifths = light.map((_, bin) =>
    FIFTH_DIFFERENCE.reduce((all, weight, k) => all + weight * (light[bin - 3 + k] ?? 0), 0),
  );
  // The differences change their sign at the very places that are in doubt.
  return fifths.map((_, bin) =>
    bin > 0 && (light[bin] || light[bin - 1])
      ? ERROR_OF_FIFTH * Math.hypot(...fifths.subarray(bin - 1, bin + 2))
      : 0,
  );
}

/** Undefined if the response shows no pulse. */
export function responseShapeOf(response: TimedResponse): ResponseShape | undefined {
  const { values, binSeconds, startSeconds, lifetimeSeconds } = response;
  const lifetimeBins = lifetimeSeconds && lifetimeSeconds / binSeconds;
  const { light, changed, offset } = lightIn(values, lifetimeBins);
  const total = sum(light);
  const gain = gainOf(values);
  const uniform = seededUniform(1);
  const sampled = (sds: Float64Array) =>
    sds.map((sd) => (uniform() < 0.5 ? -sd : sd) / Math.sqrt(NOISE_SAMPLES));
  const noise = values.map((value) => Math.sqrt(gain * Math.max(value, 0)));
  const misshapen = shapeErrors(light);
  const errors = range(NOISE_SAMPLES).map(() => {
    const moved = sampled(misshapen);
    return changed(sampled(noise)).map((each, bin) => each + moved[bin] - (moved[bin + 1] ?? 0));
  });
  // A dye's decay shows its pulse only by its rise.
  const rises = lifetimeBins === undefined || values[0] < (max(values) ?? 0) / 2;
  if (!(rises && total > CLEAR_LIGHT * Math.hypot(...errors.map((error) => sum(error)))))
    return undefined;

  const [first, end] = [
    Math.max(light.findIndex(Boolean) - 1, 0),
    light.findLastIndex(Boolean) + 2,
  ];
  const asShares = (all: Float64Array) => all.subarray(first, end).map((value) => value / total);
  const shares = asShares(light);
  const rising = cumsum(shares);
  const quantile = (share: number) => {
    const bin = rising.findIndex((each) => each >= share);
    return bin + 1 - (rising[bin] - share) / shares[bin];
  };
  const start = startSeconds + (offset + first) * binSeconds;
  return {
    shares,
    binSeconds,
    startSeconds: start,
    middleSeconds: start + quantile(0.5) * binSeconds,
    widthSeconds: WIDTH_OVER_QUARTILES * (quantile(0.75) - quantile(0.25)) * binSeconds,
    errors: errors.map(asShares),
  };
}
