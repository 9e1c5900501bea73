import { mean, median } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Remarks } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { doublesFrom } from "../../core/numbers.js";
import { Pacer, type RunOptions } from "../../core/run.js";
import { dot } from "../../fitting/linear.js";
import { withWorkspace, type Workspace } from "../../wasm/workspace.js";
import { badOption } from "../bad-option.js";
import { usedFrames } from "../check.js";
import { needsComponents, withoutPadding } from "../components/field.js";
import { componentFitter } from "../components/points.js";
import { merge } from "../frames/groups.js";
import { MESSAGES } from "../messages.js";
import type { ComponentOptions } from "../options.js";
import { applyProbe, oxygenFromLifetime, oxygenSlope, type Probe } from "../probes/index.js";
import { reportMisfit } from "../regions/verdict.js";
import type { DecayModelFit, Mixture } from "../results.js";
import { tailFitter, type FittedPoint } from "./point-fitter.js";
import { withStartAfterPulse } from "./pulse.js";
import { endOf, openingTimes, timingOf, type DecayOptions, type Timing } from "./timing.js";

/** The decay at one point. */
export interface PointDecay {
  name: string;
  /** One for each bin or gate. NaN marks one that was not measured. */
  values: ArrayLike<number>;
}

/** The settings of `fitDecays`. */
export interface DecayFitOptions extends RunOptions, ComponentOptions {
  decay: DecayOptions;
  /** Of the phasors. The default is the pulses' own. */
  frequencyHz?: number;
  /** With it, each point gets its pO2 too. */
  probe?: Probe;
  /** For a probe that was calibrated at several temperatures. */
  temperatureCelsius?: number;
  /** The detector's offset, which is subtracted from every value. */
  dark?: number;
  /** Bins to leave out, counted from 1. */
  skipFrames?: readonly number[];
  /** Turns refusals into warnings. */
  force?: boolean;
}

/** One point's fit. Where no decay stands clear of the noise, the figures are NaN. */
export interface PointFit extends Partial<Mixture> {
  name: string;
  lifetimeSeconds: number;
  /** `Se` marks a standard error. */
  lifetimeSeSeconds: number;
  po2MmHg?: number;
  po2SeMmHg?: number;
  /** The fit's χ² over what noise alone would give. NaN if no bin is to spare. */
  reducedChi2: number;
  /** Its phasor, if there is a response. */
  phaseDegrees?: number;
  modulation?: number;
  /** The decay's greatest height in the bins that are fitted, in the values' unit. */
  amplitude: number;
  /** The mean background in a bin, in the values' unit. */
  background: number;
  /** The most probable range of the fit. The lifetime is an average over its start. */
  fitFromSeconds: number;
  fitToSeconds: number;
  /** The fitted curve, with the dark level, in every bin. NaN where a bin was left out. */
  fitted: Float64Array;
  /** The noise of each bin that is fitted. */
  sds: Float64Array;
}

/** What `fitDecays` returns. */
export interface DecayFits extends Remarks, DecayModelFit {
  /** Of the phasors, if there are any. */
  frequencyHz?: number;
  points: PointFit[];
  /** When each bin opens. */
  timesSeconds: number[];
  /** The option of that name, with what the probe's protocol has set. */
  decay: DecayOptions;
}

/** Noise that has fewer degrees of freedom than this is only roughly known. */
const MIN_NOISE_FREEDOM = 6;

function describePoint(
  { name, values }: PointDecay,
  fit: FittedPoint,
  { gates }: Timing,
  { probe, decay, dark = 0 }: DecayFitOptions,
): PointFit {
  const { lifetimeSeconds, lifetimeSeSeconds } = fit;
  const ifFound = (value: number) => (Number.isNaN(lifetimeSeconds) ? NaN : value);
  const [fitted, sds] = [0, 1].map(() => new Float64Array(values.length).fill(NaN));
  for (let k = 0; k < gates.length; k++) {
    fitted[gates[k].frame] = ifFound(fit.fitted[k] + dark);
    sds[gates[k].frame] = fit.sds[k];
  }
  return {
    name,
    lifetimeSeconds,
    lifetimeSeSeconds,
    ...(probe && {
      po2MmHg: oxygenFromLifetime(lifetimeSeconds, probe),
      po2SeMmHg: Math.abs(oxygenSlope(lifetimeSeconds, probe)) * lifetimeSeSeconds,
    }),
    reducedChi2: fit.misfit.reducedChi2,
    amplitude: ifFound(fit.amplitude),
    background: ifFound(fit.background),
    fitFromSeconds: gates[fit.first].opensSeconds,
    fitToSeconds: endOf(gates[fit.end - 1], decay),
    fitted,
    sds,
  };
}

function checkDecays(decays: readonly PointDecay[], { decay, dark = 0 }: DecayFitOptions): number {
  if (typeof decay !== "object" || decay === null) {
    throw badOption("decay", undefined, "Give the timing, such as { binWidthSeconds: 2e-6 }.");
  }
  if (!Number.isFinite(dark)) {
    const fault = words`For point decays, ${option("dark")} must be one number.`;
    throw new LumitauError("invalid-option", fault);
  }
  const lengths = new Set(Array.from(decays ?? [], (point) => point?.values?.length));
  const [bins] = lengths;
  if (lengths.size === 1 && bins !== undefined) return bins;
  const found =
    bins === undefined
      ? "none is given"
      : `their lengths are ${[...lengths].slice(0, 5).join(", ")}`;
  throw new LumitauError(
    "invalid-input",
    `Point decays must be { name, values } of one length, but ${found}.`,
  );
}

/** For each bin, and NaN in those that are not `used`. */
function meanDecay(decays: readonly PointDecay[], used: readonly number[]): number[] {
  const means = Array<number>(decays[0].values.length).fill(NaN);
  for (const bin of used) means[bin] = mean(decays, ({ values }) => values[bin]) ?? NaN;
  return means;
}

async function fitPoints(
  workspace: Workspace,
  decays: readonly PointDecay[],
  given: Timing,
  options: DecayFitOptions,
) {
  const { dark = 0, force } = options;
  const isEmpty = (frame: number) => decays.every((point) => !point.values[frame]);
  const isTail = !needsComponents(options);
  const timing = isTail ? given : withoutPadding(given, isEmpty);
  const { gates } = timing;
  const [findings, pacer] = [new Findings(MESSAGES, force), new Pacer(options)];
  const sets = decays.map(({ values }) => {
    const sums = new Float64Array(gates.length);
    for (let k = 0; k < gates.length; k++) sums[k] = values[gates[k].frame] - dark;
    return { pixels: 1, sums };
  });
  const complete = sets.filter(({ sums }) => Number.isFinite(dot(sums, sums)));
  const whole =
    complete.length > 0
      ? merge(complete, gates.length)
      : {
          pixels: 1,
          sums: doublesFrom(gates, (_, k) => mean(sets, ({ sums }) => sums[k]) ?? NaN),
        };
  const prepare = isTail ? tailFitter : componentFitter;
  const fitter = prepare(
    workspace,
    timing,
    { whole, complete, frames: decays[0].values.length, isEmpty },
    options,
    findings,
  );

  const rows = [];
  for (const [done, point] of decays.entries()) {
    await pacer.checkpoint({ stage: "fitting decays", done, total: decays.length });
    const fit = fitter.fit(sets[done]);
    const { misfit, cause, noise, first, startsLater, further } = fit;
    const described = describePoint(point, fit, timing, options);
    rows.push({ name: point.name, misfit, cause, noise, first, startsLater, further, described });
  }
  const hasLifetime = ({ described }: { described: PointFit }) => described.lifetimeSeconds > 0;
  const found = rows.filter(hasLifetime);
  const start = Math.round(median(found, (row) => row.first) ?? 0);
  if (start > 0 && (fitter.startsLater ?? found.some((row) => row.startsLater)))
    findings.note("decay-starts-later", { fromSeconds: gates[start].opensSeconds });
  const failed = reportMisfit(found, findings, force);
  const names = rows.filter((row) => !hasLifetime(row)).map(({ name }) => name);
  if (names.length > 0) findings.warn("no-decay", { names });
  if (found.some(({ noise }) => noise.freedom < MIN_NOISE_FREEDOM))
    findings.warn("noise-uncertain");
  const empty = {
    lifetimeSeconds: NaN,
    lifetimeSeSeconds: NaN,
    ...(options.probe && { po2MmHg: NaN, po2SeMmHg: NaN }),
  };
  const points = rows.map((row) =>
    failed.has(row) ? { ...row.described, ...empty } : { ...row.described, ...row.further },
  );
  return { points, ...fitter.shared, ...findings.remarks() };
}

/**
 * Fits one exponential on a steady background to each decay, with no smoothing between points. With
 * `irf` it is convolved with that response, and with `components` all decays share several lifetimes.
 *
 * @example
 * const { points } = await fitDecays([{ name: "venule", values: counts }], {
 *   decay: { binWidthSeconds: 2e-6 },
 *   probe: { tau0Seconds: 637e-6, kq: 381 },
 * });
 * console.log(points[0].po2MmHg, points[0].po2SeMmHg);
 */
export async function fitDecays(
  decays: readonly PointDecay[],
  options: DecayFitOptions,
): Promise<DecayFits> {
  const bins = checkDecays(decays, options ?? {});
  const applied = options.probe === undefined ? { options, findings: [] } : applyProbe(options);
  const findings = new Findings(MESSAGES);
  findings.add(applied.findings);
  const used = usedFrames(bins, options.skipFrames).filter((frame) =>
    decays.some(({ values }) => Number.isFinite(values[frame])),
  );
  const decay = withStartAfterPulse(applied.options.decay, () => meanDecay(decays, used), findings);
  const checked = { ...applied.options, decay };
  const timing = timingOf(decay, bins, used);
  const fits = await withWorkspace((workspace) => fitPoints(workspace, decays, timing, checked));
  findings.add(fits.findings);
  return { ...fits, ...findings.remarks(), decay, timesSeconds: openingTimes(decay, bins) };
}
