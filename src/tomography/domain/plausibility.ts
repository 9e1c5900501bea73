import { least, min } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { SETUP_MESSAGES } from "../messages/setup.js";
import type { Pair } from "../curves/types.js";
import type { TomographyFindings } from "../findings.js";
import { separationMm, type Coefficients, type Problem } from "./problem.js";
import { lengthUnitOf } from "../setup/wording.js";

/** Tissues and phantoms scatter within this range, per mm, in the red and near infrared. */
const USUAL_MUSP = { least: 0.2, most: 4.5 };
/** The diffusion equation needs scattering to outweigh absorption. */
export const MAX_MUA_OVER_MUSP = 0.2;
/** Fewer spacings between two fibres leave more than about a tenth of the peak in error. */
const MIN_SPACINGS_APART = 6;
/** The same for the spacings in one attenuation length. */
const MIN_SPACINGS_PER_ATTENUATION = 1.5;
const NOTABLE_GRID_ERROR = 0.03;
const LONGEST_USUAL_NS = 200;
const MAX_HORIZON_NS = 1e6;

/** Warns of coefficients that are probably in the wrong unit, or beyond the diffusion equation. */
export function warnOfOddCoefficients(problem: Problem, findings: TomographyFindings): void {
  const { mua, musp } = problem.background;
  if (musp < USUAL_MUSP.least || musp > USUAL_MUSP.most) {
    const likely = [
      ["mm", 1],
      ["cm", 10],
      ["m", 1000],
    ] as const;
    const meant = likely.find(([, mm]) => {
      const perMm = (musp * problem.lengthUnitMm) / mm;
      return perMm >= USUAL_MUSP.least && perMm <= USUAL_MUSP.most;
    });
    findings.warn("setup-scattering-implausible", {
      muspPerMm: musp,
      likelyUnit: meant?.[0],
      ...lengthUnitOf(problem),
    });
  }
  if (mua > MAX_MUA_OVER_MUSP * musp) {
    findings.warn("setup-absorption-high", { muaOverMusp: mua / musp });
  }
}

/**
 * Warns if the grid is too coarse for the nearest pair, or for how fast light fades in the medium.
 * If the error that it leaves is known, as a share of a peak, that decides.
 */
export function warnOfCoarseGrid(
  problem: Problem,
  pairs: readonly Pair[],
  { mua, musp }: Coefficients,
  findings: TomographyFindings,
  errorShare?: number,
): void {
  if (errorShare !== undefined && errorShare < NOTABLE_GRID_ERROR) return;
  const { spacingMm } = problem.grid;
  const grid = { spacingMm, ...lengthUnitOf(problem) };
  const apart = pairs.filter((pair) => separationMm(problem, pair) > 0);
  const nearest = least(apart, (pair) => separationMm(problem, pair));
  const nearestMm = nearest ? separationMm(problem, nearest) : Infinity;
  const attenuationMm = 1 / Math.sqrt(3 * mua * (mua + musp));
  if (nearest && nearestMm < MIN_SPACINGS_APART * spacingMm) {
    findings.warn("grid-coarse-for-pair", {
      ...grid,
      pair: nearest,
      separationMm: nearestMm,
      wantedSpacingMm: nearestMm / (2 * MIN_SPACINGS_APART),
    });
  } else if (attenuationMm < MIN_SPACINGS_PER_ATTENUATION * spacingMm) {
    findings.warn("grid-coarse-for-medium", {
      ...grid,
      attenuationMm,
      wantedSpacingMm: attenuationMm / (2 * MIN_SPACINGS_PER_ATTENUATION),
    });
  } else if (errorShare !== undefined) {
    const wantedSpacingMm = (spacingMm / 2) * Math.sqrt(NOTABLE_GRID_ERROR / errorShare);
    findings.warn("grid-coarse-for-detail", { ...grid, errorShare, wantedSpacingMm });
  }
}

/** Warns if the curves end long before any light arrives, or long after it has all gone. A millisecond is refused. */
export function warnOfOddTimes(
  problem: Problem,
  pairs: readonly Pair[],
  horizonNs: number,
  findings: TomographyFindings,
): void {
  const nearestMm = min(pairs, (pair) => separationMm(problem, pair)) ?? 0;
  const values = { endNs: horizonNs, timeUnit: problem.setup.units.time };
  if (horizonNs > MAX_HORIZON_NS)
    throw new LumitauError("invalid-input", SETUP_MESSAGES["curves-end-late"](values));
  if (problem.speedMmPerNs * horizonNs < nearestMm) findings.warn("curves-end-early", values);
  else if (horizonNs > LONGEST_USUAL_NS) findings.warn("curves-end-late", values);
}
