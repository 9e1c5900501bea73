// A single lifetime has a modulation of cos φ. With a reference, that checks the phase.
import type { Projection } from "../frames/projection.js";
import type { LifetimeFindings } from "../messages.js";
import type { PooledFit } from "../model.js";
import { poolField, secondMoments, type PooledPixels } from "../regions/pooled.js";
import type { Calibration } from "../results.js";
import { DEGREE } from "./steps.js";

/** A modulation may fall short by this share, and by so many of its standard errors, for no reason. */
export const SHORTFALL = { tolerance: 0.005, sigmas: 3 };
/** Once the whole field falls short, every shortfall in a part of it counts. */
export const KNOWN_SHORTFALL = { tolerance: 0, sigmas: 0 };
/** The noise's variance is known to about this share. */
const NOISE_ACCURACY = 0.05;
/** A lifetime near zero may come out this far below it from a slight error of calibration. */
const PHASE_TOLERANCE = 0.5 * DEGREE;
/** The modulation may differ from a single lifetime's by this share before it tells of the direction. */
const DIRECTION_TOLERANCE = 0.08;

/**
 * Pixels of different lifetimes lower their sum's modulation, but not each their own. This gives the
 * factor that takes the sum's to a typical pixel's, and its relative error.
 */
function unmixing(projection: Projection, pooled: PooledPixels): { factor: number; sd: number } {
  const { a0, a1, b1 } = projection.planes;
  const [mean, x, y] = [a0, a1, b1].map((plane) => pooled.total(plane));
  const { a1a1, b1b1, a0a1, noise } = secondMoments(projection, pooled);
  const factor = (a1a1 + b1b1) / a0a1 / ((x ** 2 + y ** 2) / (mean * x));
  return { factor: Math.max(factor, 1), sd: (NOISE_ACCURACY * 2 * noise) / (a1a1 + b1b1) };
}

/**
 * Prompt light pulls the phasor (G, S) towards (1, 0), and steady light towards (0, 0). One frequency
 * cannot tell which, but if all of the shortfall is prompt light, ωτ = (1 − G) / S. This gives the
 * turn to that phase, and the variance of a phase that may lie anywhere on the way.
 */
export function promptLightTurn(
  projection: Projection,
  pooled: PooledPixels,
  { phase, modulation, phaseSd }: Record<"phase" | "modulation" | "phaseSd", number>,
  { tolerance, sigmas }: typeof SHORTFALL,
): { radians: number; variance: number } | undefined {
  if (!(phase > 0 && modulation < (1 - tolerance) * Math.cos(phase))) return undefined;
  const { factor, sd } = unmixing(projection, pooled);
  const ratio = (factor * modulation) / Math.cos(phase);
  const error = Math.hypot(phaseSd / Math.cos(phase), sd);
  const certainty = 1 - (tolerance ** 2 + (sigmas * error) ** 2) / (1 - ratio) ** 2;
  if (!(ratio < 1 && certainty > 0)) return undefined;
  const [g, s] = [Math.cos, Math.sin].map((part) => ratio * Math.cos(phase) * part(phase));
  const radians = Math.atan2(1 - g, s) - phase;
  return { radians, variance: (certainty * radians ** 2) / 3 };
}

function checkAgainstModulation(
  { phaseDegrees, phaseSeDegrees, modulation }: NonNullable<PooledFit["phasor"]>,
  { frequencyHz, lifetimeSeconds, reverse }: Calibration,
  projection: Projection,
  findings: LifetimeFindings,
): void {
  const phase = phaseDegrees * DEGREE;
  const mirrored = 2 * Math.atan(2 * Math.PI * frequencyHz * lifetimeSeconds) - phase;
  const noise = 4 * phaseSeDegrees * DEGREE * Math.hypot(1, Math.tan(phase));
  const [asGiven, otherWay] = [phase, mirrored].map((angle) =>
    Math.log(modulation / Math.max(Math.cos(angle), 1e-3)),
  );
  if (!(Math.abs(asGiven) > DIRECTION_TOLERANCE + noise)) return;
  const spread = Math.log(unmixing(projection, poolField(projection)).factor);
  if (asGiven < 0 && asGiven + spread > -DIRECTION_TOLERANCE - noise) return;
  // No sample has too high a modulation, while background explains any that is low the other way.
  const fitsOtherWay =
    asGiven > 0
      ? otherWay < asGiven / 3
      : Math.abs(otherWay) < Math.min(-asGiven / 3, DIRECTION_TOLERANCE / 3 + noise / 2);
  const values = { modulation, phaseDegrees, reverse };
  if (mirrored > 0 && fitsOtherWay) findings.refuse("phases-reversed", values);
  else if (asGiven > 0) findings.warn("modulation-too-high", values);
}

/** Refuses a field whose phase no lifetime has, or whose phases run the other way. */
export function checkDirection(
  phasor: NonNullable<PooledFit["phasor"]>,
  projection: Projection,
  { reverse = false, calibration }: { reverse?: boolean; calibration?: Calibration },
  findings: LifetimeFindings,
): void {
  const { phaseDegrees, phaseSeDegrees } = phasor;
  const beyond = Math.max(-phaseDegrees, phaseDegrees - 90);
  if (beyond > PHASE_TOLERANCE / DEGREE + 3 * phaseSeDegrees) {
    findings.refuse("phase-impossible", { phaseDegrees, reverse, hasReference: !!calibration });
  } else if (calibration) checkAgainstModulation(phasor, calibration, projection, findings);
}
