// A camera with no offset cuts its read noise off at 0, which raises the mean of dim pixels.
import { mean, sort } from "d3-array";
import type { Stack } from "../../core/images.js";

const SAMPLES = 1 << 14;
/** Fewer zeros than this share do no harm, and zeros with more beside them are a black area. */
const ZEROS = { least: 0.01, maxBeside: 0.7 };
/** Photon counts have zeros too, but beside them lie only the first few steps. */
const MIN_SD_STEPS = 2.5;
/** In standard deviations: with this in place of each zero, the mean is right to 0.04 at any level. */
const MEAN_BELOW_ZERO = -0.74;

/** The normal quantile, closely enough for the middle of the distribution. */
const probit = (share: number) => Math.log(share / (1 - share)) / 1.65;

/** What a zero stands for, if the values `stride` after zeros are a normal distribution cut off at 0. */
function meanCutOff({ data, width, height }: Stack, stride: number): number {
  const count = width * height;
  const step = Math.floor(data.length / SAMPLES) | 1;
  const beside: number[] = [];
  for (let at = count; at < data.length - stride; at += step) {
    if (data[at] < 0) return 0;
    // A pixel that is always 0 was masked.
    if (data[at] === 0 && data[at - count] > 0) beside.push(data[at + stride]);
  }
  const positive = sort(beside.filter((value) => value > 0));
  const zeros = 1 - positive.length / beside.length;
  const isCommon = beside.length > (ZEROS.least * data.length) / step && positive.length > 100;
  if (!isCommon || !(zeros > ZEROS.least && zeros < ZEROS.maxBeside)) return 0;
  // The middle half is clear of the bright pixels that border on dim ones.
  const middle = mean(positive.slice(positive.length >> 2, (3 * positive.length) >> 2)) ?? 0;
  const [smallest] = positive;
  const sd = (middle - smallest / 2) / (probit((1 + zeros) / 2) - probit(zeros));
  return sd > MIN_SD_STEPS * smallest ? smallest / 2 + MEAN_BELOW_ZERO * sd : 0;
}

/** A quick look, which finds one almost surely where they are common enough to matter. */
function hasZeros({ data }: Stack): boolean {
  const step = Math.floor((data.length * ZEROS.least) / 16) | 1;
  for (let at = 0; at < data.length; at += step) if (data[at] === 0) return true;
  return false;
}

/** The stack with each zero replaced by the mean of what was cut off. Undefined if nothing was. */
export function restoreFloor(stack: Stack): Stack | undefined {
  if (!hasZeros(stack)) return undefined;
  // Fine structure in space or in time can imitate that noise, but not both.
  const level = Math.max(meanCutOff(stack, 2), meanCutOff(stack, stack.width * stack.height));
  if (level === 0) return undefined;
  const data = Float32Array.from(stack.data).map((value) => (value === 0 ? level : value));
  return { ...stack, data };
}
