import { LumitauError } from "../../core/errors.js";
import { option, words, type Message } from "../../core/message.js";
import { requireChoice } from "../bad-option.js";

/** The timing of a decay's bins or gates. Give either `binWidthSeconds` or `gateTimesSeconds`. */
export interface DecayOptions {
  /** The frames are adjoining bins of this width, and the first opens at time 0. */
  binWidthSeconds?: number;
  /** The time at which each frame's gate opens, at any spacing and in any order. */
  gateTimesSeconds?: readonly number[];
  /** How long each gate stays open. It changes the result only if the widths differ. */
  gateWidthSeconds?: number | readonly number[];
  /** The time from each pulse of light to the next. */
  periodSeconds?: number;
  /** Leaves out frames that open earlier. By default, the pulse's end is found in the data. */
  fitFromSeconds?: number;
  /** Without `fitFromSeconds`, starts the fit this long after the pulse's end, which is found in the data. */
  fitAfterPulseSeconds?: number;
  /** Leaves out bins that end later, or gates that open later. By default, empty ones are found. */
  fitToSeconds?: number;
  /** `noise` (the default) weighs each bin by its noise. `equal` repeats an unweighted fit. */
  weighting?: "noise" | "equal";
  /**
   * `fit` (the default) allows for any steady background. `none` says that it has been removed
   * already, which is more precise, and needs only two gates.
   */
  background?: "fit" | "none";
}

/** One frame of a decay. */
export interface Gate {
  frame: number;
  opensSeconds: number;
  /** Present only if the gates' widths differ. */
  widthSeconds?: number | undefined;
}

/** Gates in the order of their opening. */
export interface Timing {
  gates: readonly Gate[];
  /** The terms of the background: none, an offset, or also light in proportion to the width. */
  backgrounds: number;
  /** Behind a response: `decayShape` by frame, and the shape of any light that comes with the pulse. */
  convolved?: (rate: number, order: number) => (frame: number) => number;
  prompt?: (frame: number) => number;
}

const MAX_FRAMES = 65_536;

const named = (name: keyof DecayOptions) => option(`decay.${name}`);

function fail(message: Message): never {
  throw new LumitauError("invalid-option", message);
}

function requireCount(name: keyof DecayOptions, values: readonly number[], frames: number): void {
  if (values.length === frames) return;
  const fault = words`${named(name)} lists ${values.length} times, but the decay has ${frames} frames.`;
  throw new LumitauError("invalid-input", words`${fault} Give one for each frame.`);
}

function requireTimes(name: keyof DecayOptions, values: unknown[], positive: boolean): void {
  for (const value of values) {
    if (Number.isFinite(value) && (!positive || (value as number) > 0)) continue;
    fail(
      words`${named(name)} has ${String(value)}, but must be a time${positive ? " above 0" : ""}.`,
    );
  }
}

/** When each frame opens, in the frames' own order. */
export function openingTimes(options: DecayOptions, frames: number): number[] {
  const { binWidthSeconds, gateTimesSeconds } = options;
  if (frames > MAX_FRAMES) {
    const fault = `The decay has ${frames} bins, and the limit is ${MAX_FRAMES}.`;
    throw new LumitauError("too-large", `${fault} Sum neighbouring bins first.`);
  }
  if (binWidthSeconds !== undefined && gateTimesSeconds === undefined) {
    requireTimes("binWidthSeconds", [binWidthSeconds], true);
    return Array.from({ length: frames }, (_, frame) => frame * binWidthSeconds);
  }
  if (binWidthSeconds !== undefined || gateTimesSeconds === undefined) {
    fail(
      words`A decay needs either ${named("binWidthSeconds")} or ${named("gateTimesSeconds")}, and not both.`,
    );
  }
  const times = Array.from(gateTimesSeconds);
  requireTimes("gateTimesSeconds", times, false);
  requireCount("gateTimesSeconds", times, frames);
  if (new Set(times).size < frames) {
    fail(
      words`${named("gateTimesSeconds")} repeats a time. Sum repeated gates, or read them as a series.`,
    );
  }
  return times;
}

function differingWidths({ gateWidthSeconds }: DecayOptions, frames: number): number[] | undefined {
  if (gateWidthSeconds === undefined) return undefined;
  const widths =
    typeof gateWidthSeconds === "object" ? Array.from(gateWidthSeconds) : [gateWidthSeconds];
  requireTimes("gateWidthSeconds", widths, true);
  if (widths.length !== 1) requireCount("gateWidthSeconds", widths, frames);
  return new Set(widths).size > 1 ? widths : undefined;
}

/** The value of `fitToSeconds` that makes this gate the last. */
export const endOf = ({ opensSeconds }: Gate, { binWidthSeconds = 0 }: DecayOptions) =>
  opensSeconds + binWidthSeconds;

/** Checks the options, and keeps the `used` frames from `fitFromSeconds` to `fitToSeconds`. */
export function timingOf(options: DecayOptions, frames: number, used: readonly number[]): Timing {
  const { fitFromSeconds: from = -Infinity, fitToSeconds: to = Infinity, background } = options;
  requireChoice("decay.background", background, ["fit", "none"]);
  requireChoice("decay.weighting", options.weighting, ["noise", "equal"]);
  for (const name of ["fitFromSeconds", "fitToSeconds"] as const) {
    if (options[name] !== undefined) requireTimes(name, [options[name]], false);
  }
  const { periodSeconds } = options;
  if (periodSeconds !== undefined) requireTimes("periodSeconds", [periodSeconds], true);
  const times = openingTimes(options, frames);
  const widths = differingWidths(options, frames);
  // Rounding must not drop the bin that opens or ends at that very time.
  const isInside = (gate: Gate) =>
    gate.opensSeconds >= from - 1e-9 * Math.abs(from) &&
    endOf(gate, options) <= to + 1e-9 * Math.abs(to);
  const gates = used
    .map((frame) => ({ frame, opensSeconds: times[frame], widthSeconds: widths?.[frame] }))
    .filter(isInside)
    .sort((a, b) => a.opensSeconds - b.opensSeconds);
  const timing = { gates, backgrounds: background === "none" ? 0 : widths ? 2 : 1 };
  const needed = parameterCount(timing);
  if (gates.length >= needed) return timing;
  const left = gates.length < frames ? ` of its ${frames} are left in` : " are given";
  const remedy =
    frames > gates.length
      ? words`Widen the range from ${named("fitFromSeconds")} to ${named("fitToSeconds")}, or skip fewer frames.`
      : words`Two are enough if the background has been removed and ${named("background")} is none.`;
  const fault = `This decay needs ${needed} frames, but ${gates.length}${left}.`;
  throw new LumitauError("invalid-input", words`${fault} ${remedy}`);
}

/** The gates from `first` up to, but not including, `end`. */
export function sliceTiming(timing: Timing, first: number, end?: number): Timing {
  return { ...timing, gates: timing.gates.slice(first, end) };
}

/** What a background adds to each gate: a camera's offset, and light in proportion to the width. */
export function backgroundShapes({ gates, backgrounds, prompt }: Timing): number[][] {
  const steady = [gates.map(() => 1), gates.map((gate) => gate.widthSeconds ?? 1)];
  return [
    ...steady.slice(0, backgrounds),
    ...(prompt ? [gates.map(({ frame }) => prompt(frame))] : []),
  ];
}

/** The fewest gates that determine a lifetime. */
export const parameterCount = ({ backgrounds }: Timing) => backgrounds + 2;

/**
 * What each gate collects of a decay at `rate` (1/s), counted from gate `first`. Order 1 is the derivative by the lifetime's
 * logarithm, and higher orders add what further derivatives would.
 */
export function decayShape(
  { gates, convolved }: Timing,
  rate: number,
  order = 0,
  first = 0,
): number[] {
  const shapeIn = convolved?.(rate, order);
  if (shapeIn) return gates.map(({ frame }) => shapeIn(frame));
  const origin = gates[first].opensSeconds;
  return gates.map(({ opensSeconds, widthSeconds }) => {
    const lifetimes = rate * (opensSeconds - origin);
    if (widthSeconds === undefined) return Math.exp(-lifetimes) * lifetimes ** order;
    const width = rate * widthSeconds;
    const meanArrival = lifetimes + 1 - width / Math.expm1(width);
    return ((Math.exp(-lifetimes) * -Math.expm1(-width)) / rate) * meanArrival ** order;
  });
}

/** Rates in 1/s: that of a decay that barely falls over the gates, and of one that a single gate holds. */
export function resolvableRates({ gates }: Timing, first = 0, end = gates.length) {
  const since = (index: number) => gates[index].opensSeconds - gates[first].opensSeconds;
  return { slowest: 0.02 / since(end - 1), fastest: 6 / since(first + 1) };
}
