// The nonlinear parameters of a fit, on scales where a change of 1 is large.
import type { Parameter } from "../../fitting/least-squares.js";
import type { Coefficients } from "../domain/problem.js";

/** A medium per mm, and the instrument's unknowns that all curves share. */
export interface MediumState {
  parts: readonly Coefficients[];
  /** How much later the curves' clock reads than the response's. */
  shiftNs: number;
  /** The size of the first term that the diffusion equation leaves out. */
  transport?: number;
  /** A variance in time that the response lacks. */
  broadeningNs2?: number;
}

export interface Clock {
  meanNs: number;
  /** 0 holds it at `meanNs`. */
  sdNs: number;
  /** The instrument can be moved no further than between these. */
  limitsNs: readonly [number, number];
  /** How the pulse's width may differ from the response's. By default it does not. */
  broadening?: "wider" | "either";
}

/** What is fitted, and what is believed of it beforehand. */
export interface MediumUnknowns {
  clock: Clock;
  /** Of the prior of `transport`, which is centred on 0. Absent, it stays as it starts. */
  transportSd?: number;
  /** For several parts: the medium that they are drawn towards, where the light says little. */
  near?: Coefficients;
  sharesScattering?: boolean;
}

/** μa is fitted as log(μa + this), which can reach 0. */
const MUA_OFFSET_PER_MM = 0.001;
const MAX_MUA_PER_MM = 10;
const MUSP_LIMITS_PER_MM = [0.002, 2000];
const TISSUE: Coefficients = { mua: 0.01, musp: 1 };
/** Of the logarithms: for any medium, and for a part about the whole. */
const PRIOR_SD = { any: 5, mua: 1.5, musp: 0.7 };
const TIME_SCALE_NS = 0.1;

const absorptionOf = (mua: number) => Math.log(mua + MUA_OFFSET_PER_MM);

/** The clock, the broadening and the transport, then each part's μa, and then its μs′ or the shared one. */
export function parametersOf(start: MediumState, unknowns: MediumUnknowns): Parameter[] {
  const { clock, transportSd, near, sharesScattering } = unknowns;
  const { transport = 0, broadeningNs2 = 0 } = start;
  const centre = near ?? TISSUE;
  return [
    {
      start: start.shiftNs / TIME_SCALE_NS,
      lower: clock.limitsNs[0] / TIME_SCALE_NS,
      upper: clock.limitsNs[1] / TIME_SCALE_NS,
      prior: { mean: clock.meanNs / TIME_SCALE_NS, sd: clock.sdNs / TIME_SCALE_NS },
    },
    {
      start: broadeningNs2 / TIME_SCALE_NS ** 2,
      lower: clock.broadening === "wider" ? 0 : -PRIOR_SD.any,
      upper: PRIOR_SD.any,
      prior: { mean: 0, sd: clock.broadening ? 1 : 0 },
    },
    {
      start: transport,
      prior: transportSd ? { mean: 0, sd: transportSd } : { mean: transport, sd: 0 },
    },
    ...start.parts.map(({ mua }) => ({
      start: absorptionOf(mua),
      lower: absorptionOf(0),
      upper: absorptionOf(MAX_MUA_PER_MM),
      prior: { mean: absorptionOf(centre.mua), sd: near ? PRIOR_SD.mua : PRIOR_SD.any },
    })),
    ...start.parts.slice(0, sharesScattering ? 1 : undefined).map(({ musp }) => ({
      start: Math.log(musp),
      lower: Math.log(MUSP_LIMITS_PER_MM[0]),
      upper: Math.log(MUSP_LIMITS_PER_MM[1]),
      prior: { mean: Math.log(centre.musp), sd: near ? PRIOR_SD.musp : PRIOR_SD.any },
    })),
  ];
}

const indicesOf = (part: number, count: number, { length }: Float64Array) => [
  3 + part,
  Math.min(3 + count + part, length - 1),
];

export function stateAt(values: Float64Array, count: number): MediumState {
  const parts = Array.from({ length: count }, (_, part) => {
    const [a, s] = indicesOf(part, count, values);
    return { mua: Math.max(Math.exp(values[a]) - MUA_OFFSET_PER_MM, 0), musp: Math.exp(values[s]) };
  });
  return {
    parts,
    shiftNs: values[0] * TIME_SCALE_NS,
    broadeningNs2: values[1] * TIME_SCALE_NS ** 2,
    transport: values[2],
  };
}

/** The standard errors of the state at `values`, from a solution's independent errors. */
export function errorsAt(
  values: Float64Array,
  count: number,
  errors?: Float64Array[],
): MediumState {
  const sd = (index: number) =>
    errors ? Math.hypot(...errors.map((error) => error[index])) : Infinity;
  const parts = Array.from({ length: count }, (_, part) => {
    const [a, s] = indicesOf(part, count, values);
    return { mua: Math.exp(values[a]) * sd(a), musp: Math.exp(values[s]) * sd(s) };
  });
  return { parts, shiftNs: TIME_SCALE_NS * sd(0) };
}
