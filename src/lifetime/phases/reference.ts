// A sample of known lifetime shows the instrument's phase and modulation depth.
import { concerning, LumitauError } from "../../core/errors.js";
import { about, remarksOf } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { withLifetimeCompute, type Compute } from "../../workers/compute.js";
import { badOption } from "../bad-option.js";
import { checkAcquisition, checkStack } from "../check.js";
import { MESSAGES } from "../messages.js";
import type { AcquisitionOptions, Reference } from "../options.js";
import { poolField } from "../regions/pooled.js";
import { reportMisfit } from "../regions/verdict.js";
import type { Calibration } from "../results.js";
import { correctPhaseStack } from "./correct.js";
import { summaryOf } from "./measure.js";
import { PhaseFitter } from "./pooled-fit.js";
import { instrumentMaps } from "./variation.js";

const SUBJECT = "The reference";

async function calibrateReference(
  compute: Compute,
  { stack, lifetimeSeconds }: Reference,
  options: AcquisitionOptions,
): Promise<Calibration> {
  const { frequencyHz = NaN, reverse = false } = options;
  const findings = new Findings(MESSAGES, options.force);
  const ownPhase = Math.atan(2 * Math.PI * frequencyHz * lifetimeSeconds);
  const plain = { ...options, maskData: undefined, blank: undefined };
  const corrected = await correctPhaseStack(compute, stack, plain, { ownPhase }, findings);
  const { projection, instrument, grouped } = corrected;
  const field = new PhaseFitter(corrected, frequencyHz, false).fit(poolField(projection));
  if (!field.phasor || !(field.intensity > 0)) {
    const remedy = words`Check that ${option("reference")} is a phase stack of a bright sample, and ${option("dark")}.`;
    throw new LumitauError("invalid-input", words`It has no modulated signal. ${remedy}`);
  }
  reportMisfit([corrected], findings);
  const maps = await instrumentMaps(projection, instrument.depth);
  // The subject's notes tell of the waveform and the frames, which both stacks share.
  const own = findings.list.filter(({ code }) => code !== "harmonics" && code !== "three-frames");
  return {
    summary: summaryOf(corrected, maps.phaseMaps !== undefined),
    lifetimeSeconds,
    frequencyHz,
    reverse,
    frames: { ...grouped, phase: ownPhase },
    ...maps,
    ...remarksOf(own.map((finding) => about(SUBJECT, finding))),
  };
}

function checkPrepared(calibration: Calibration, options: AcquisitionOptions): Calibration {
  const { frequencyHz, reverse = false } = options;
  if (calibration.frequencyHz === frequencyHz && calibration.reverse === reverse)
    return calibration;
  const made = words`${calibration.frequencyHz} Hz with ${option("reverse")} ${String(calibration.reverse)}`;
  const fault = words`${option("reference")} was prepared at ${made}, not at ${String(frequencyHz)} Hz with ${String(reverse)}.`;
  throw new LumitauError(
    "invalid-option",
    words`${fault} Prepare it with the stack's own options.`,
  );
}

/** The calibration that a reference gives, or the one that was prepared from it before. */
export async function calibrationFrom(
  compute: Compute,
  reference: Reference | Calibration,
  options: AcquisitionOptions,
): Promise<Calibration> {
  if (typeof reference !== "object" || reference === null) {
    throw badOption("reference", reference, "Give { stack, lifetimeSeconds }.");
  }
  if ("summary" in reference) return checkPrepared(reference, options);
  const { stack, lifetimeSeconds } = reference;
  if (!Number.isFinite(lifetimeSeconds) || lifetimeSeconds < 0) {
    throw badOption("reference.lifetimeSeconds", lifetimeSeconds, "Give a time of 0 or more.");
  }
  checkStack(stack, SUBJECT);
  return concerning(SUBJECT, () =>
    compute.workspace.scopeAsync(() => calibrateReference(compute, reference, options)),
  );
}

/**
 * Measures a reference once, for any number of stacks. Give the result as their `reference`, with
 * the same `frequencyHz` and `reverse`.
 *
 * @example
 * const reference = await prepareReference({ stack: dye, lifetimeSeconds: 100e-6 }, options);
 * for (const stack of stacks) await estimateOxygen(stack, { ...options, reference });
 */
export async function prepareReference(
  reference: Reference,
  options: AcquisitionOptions,
): Promise<Calibration> {
  checkAcquisition(options && { ...options, reference });
  return withLifetimeCompute(options, (compute) => calibrationFrom(compute, reference, options));
}
