// The light of a uniform medium in the gates, as logarithms, and how it changes.
import type { Coefficients } from "../domain/problem.js";
import { rowOf } from "../measurements/gates.js";
import type { FlightInstrument } from "../measurements/instrument.js";
import type { Traces } from "../solvers/solver.js";
import type { LogTargets } from "./observations.js";

/** A uniform medium per mm, and how much later the curves' clock reads than the response's. */
export interface Trial extends Coefficients {
  shiftNs: number;
}

/** Each gate's light, pair after pair. */
export type LightOf = (trial: Trial) => Float64Array;

/** Light is kept above this share of its peak, so that even a poor trial has a logarithm. */
const FAINTEST_SHARE = 1e-7;
/** Early gates in which a model has less than this share of its peak are beyond it. */
const FAINTEST_MODEL = 0.01;
const STEP = 1e-4;

export function positiveLight(
  instrument: FlightInstrument,
  traces: Traces,
  shiftNs: number,
): Float64Array {
  const light = instrument.light(traces, shiftNs);
  const rows = traces.values.length / traces.basis.length;
  for (let row = 0; row < rows; row++) {
    const curve = rowOf(light, light.length / rows, row);
    const faintest = FAINTEST_SHARE * curve.reduce((peak, value) => Math.max(peak, value), 1e-200);
    for (let gate = 0; gate < curve.length; gate++)
      if (!(curve[gate] > faintest)) curve[gate] = faintest;
  }
  return light;
}

/** The derivatives of the light's logarithm by μa, by μs′ and by the shift. */
export function slopesAt(lightOf: LightOf, trial: Trial): Record<keyof Trial, Float64Array> {
  const here = lightOf(trial);
  const by = (key: keyof Trial, step: number) =>
    lightOf({ ...trial, [key]: trial[key] + step }).map(
      (value, i) => Math.log(value / here[i]) / step,
    );
  return {
    mua: by("mua", 0.01 * STEP * trial.musp),
    musp: by("musp", STEP * trial.musp),
    shiftNs: by("shiftNs", -0.1 * STEP),
  };
}

/** Drops the early gates that a model has hardly lit. */
export function withinModel(observations: LogTargets, light: Float64Array): LogTargets {
  const { gateCount } = observations;
  const variances = observations.variances.slice();
  for (let row = 0; row * gateCount < light.length; row++) {
    const curve = rowOf(light, gateCount, row);
    const faintest = FAINTEST_MODEL * Math.max(...curve);
    rowOf(variances, gateCount, row).fill(
      Infinity,
      0,
      curve.findIndex((value) => value >= faintest),
    );
  }
  return { ...observations, variances };
}
