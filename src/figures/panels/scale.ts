import { range as sequence, ticks, tickStep } from "d3-array";
import type { PlotAxis, Range } from "../figure.js";
import { withWidth } from "../statistics.js";

/** An axis whose range is settled. It may run from high to low. */
export interface AxisScale extends PlotAxis {
  range: Range;
  /** Ticks only at whole numbers, as for pixels and counts. */
  whole?: boolean;
}

export interface Tick {
  value: number;
  /** Empty for a minor tick. */
  text: string;
}

/** How far along the axis a value lies, from 0 to 1. */
export function shareOf({ range: [start, end], log }: AxisScale, value: number): number {
  return log ? Math.log(value / start) / Math.log(end / start) : (value - start) / (end - start);
}

/** The value that lies this far along the axis. */
export function valueAlong({ range: [start, end], log }: AxisScale, share: number): number {
  return log ? start * (end / start) ** share : start + share * (end - start);
}

const MARGIN = 0.04;

/** Settles an axis for data between `low` and `high`. */
export function fitScale(axis: PlotAxis, [low, high]: Range): AxisScale {
  if (axis.range) return { ...axis, range: withWidth(axis.range) };
  if (axis.categories) return { ...axis, range: [-0.5, Math.max(1, axis.categories.length) - 0.5] };
  const [start, end] = withWidth(axis.log ? [Math.log10(low), Math.log10(high)] : [low, high]);
  const range = [start - MARGIN * (end - start), end + MARGIN * (end - start)] as const;
  return { ...axis, range: axis.log ? [10 ** range[0], 10 ** range[1]] : range };
}

function powerOfTen(exponent: number): string {
  const raise = (digit: string) => (digit === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)]);
  return `10${String(exponent).replace(/./g, raise)}`;
}

function exponentOf(value: number): number {
  return Number(value.toExponential(6).split("e")[1]);
}

function linearTicks(low: number, high: number, count: number, whole?: boolean): Tick[] {
  if (whole) count = Math.min(count, high - low);
  const step = tickStep(low, high, count);
  const magnitude = exponentOf(Math.max(Math.abs(low), Math.abs(high)));
  const exponent = magnitude < -3 || magnitude > 5 ? magnitude : 0;
  const decimals = Math.min(20, Math.max(0, exponent - exponentOf(step)));
  return ticks(low, high, count).map((value) => {
    const digits = (value / 10 ** exponent).toFixed(decimals).replace("-", "−");
    const scientific = value === 0 ? "0" : `${digits}×${powerOfTen(exponent)}`;
    return { value, text: exponent === 0 ? digits : scientific };
  });
}

function logTicks(low: number, high: number, count: number): Tick[] {
  const decades = Math.log10(high / low);
  if (decades < 0.8) return linearTicks(low, high, count);
  const stride = Math.ceil(decades / (1.5 * count));
  const named = decades < Math.max(1.5, count / 3) ? [1, 2, 5] : [1];
  const plain = low > 1e-4 && high < 1e5;
  const exponents = sequence(Math.floor(Math.log10(low)), Math.log10(high) + 1);
  const all = exponents.flatMap((exponent) =>
    sequence(1, decades <= count ? 10 : 2).map((digit) => {
      const value = Number(`${digit}e${exponent}`);
      const text = plain ? String(value) : `${digit > 1 ? `${digit}×` : ""}${powerOfTen(exponent)}`;
      return { value, text: named.includes(digit) && exponent % stride === 0 ? text : "" };
    }),
  );
  return all.filter(({ value }) => value >= low && value <= high);
}

/** About `count` labelled ticks at round values, or one for each category. */
export function ticksOf(scale: AxisScale, count: number): Tick[] {
  if (scale.categories) return scale.categories.map((text, value) => ({ value, text }));
  const [low, high] = scale.range.toSorted((a, b) => a - b);
  const wanted = Math.max(2, count);
  return scale.log ? logTicks(low, high, wanted) : linearTicks(low, high, wanted, scale.whole);
}
