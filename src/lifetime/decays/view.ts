import { mean } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import { Basis, dot } from "../../fitting/linear.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { PixelView } from "../results.js";
import { fitOneDecay } from "./fit.js";
import { DecayFitter } from "./fitter.js";
import { openingTimes, timingOf, type DecayOptions } from "./timing.js";

/** One pixel's decay beside its own fit. `values` has one for each frame, and NaN where it is skipped. */
export function decayView(
  workspace: Workspace,
  values: number[],
  options: DecayOptions,
): PixelView {
  const timing = timingOf(options, values.length, [...values.keys()]);
  const { gates } = timing;
  const decay = { values: doublesFrom(gates, ({ frame }) => values[frame]) };
  const range = { first: 0, end: gates.length };
  const { fitted, sds } = fitOneDecay(new DecayFitter(workspace, timing), decay, range, options);
  const known = [...gates.keys()].filter((gate) => !Number.isNaN(fitted[gate]));
  return {
    positions: openingTimes(options, values.length),
    values,
    curve: {
      positions: known.map((gate) => gates[gate].opensSeconds),
      values: known.map((gate) => fitted[gate]),
    },
    noiseSd: Math.sqrt(mean(sds, (sd) => sd ** 2) ?? NaN),
  };
}

/** The same where the decay is a sum of known shapes. */
export function shapesView(values: number[], shapes: number[][], options: DecayOptions): PixelView {
  const { gates } = timingOf(options, values.length, [...values.keys()]);
  const used = gates.filter(({ frame }) => !Number.isNaN(values[frame]));
  const inUse = (row: number[]) => used.map(({ frame }) => row[frame]);
  const residuals = new Basis(shapes.map(inUse)).residual(inUse(values));
  return {
    positions: openingTimes(options, values.length),
    values,
    curve: {
      positions: used.map(({ opensSeconds }) => opensSeconds),
      values: inUse(values).map((value, gate) => value - residuals[gate]),
    },
    noiseSd: Math.sqrt(dot(residuals, residuals) / (used.length - shapes.length)),
  };
}
