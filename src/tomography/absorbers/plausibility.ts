// Whether tissue could hold the concentrations that were found.
import { sum } from "d3-array";
import type { HaemoglobinFindings } from "./messages.js";
import type { Tissue } from "./model.js";
import { byMass, type ByQuantity } from "./quantities.js";
import { MAX_COST } from "./separation.js";

/** Errors in μa can carry a saturation this many points past 0 or 100. */
const SATURATION_SLACK = 10;
/** Whole blood has about 2300, and tissue a few percent of that. */
const MAX_HAEMOGLOBIN_MICROMOLAR = 400;
/** Soft tissue weighs about 1060 in all. */
const MAX_MASS_MG_PER_CM3 = 1300;
/** A concentration this many errors from a limit is past it beyond doubt. */
const SIGMAS = 3;

function judgeHaemoglobin(
  { isHaemoglobinAlone, waterShare }: Tissue,
  { hbo = NaN, hbr = NaN, hbt = NaN, sto2 = NaN }: ByQuantity,
  errors: ByQuantity,
  findings: HaemoglobinFindings,
): void {
  const isWaterAssumed = waterShare !== undefined;
  // Among other absorbers there may be next to none, and then its saturation is only noise.
  const isSignificant =
    isHaemoglobinAlone || hbo < -SIGMAS * errors.hbo! || hbr < -SIGMAS * errors.hbr!;
  if (isSignificant && !(Math.abs(sto2 - 50) <= 50 + SATURATION_SLACK)) {
    findings.refuse("haemoglobin-impossible", {
      hboMicromolar: hbo,
      hbrMicromolar: hbr,
      isWaterAssumed,
    });
  } else if (Number.isNaN(sto2)) {
    findings.warn("haemoglobin-absent", { hbtMicromolar: hbt });
  } else if (Math.abs(sto2 - 50) > 50) {
    findings.warn("saturation-out-of-range", { sto2Percent: sto2, isWaterAssumed });
  }
  if (hbt > MAX_HAEMOGLOBIN_MICROMOLAR) findings.warn("haemoglobin-high", { hbtMicromolar: hbt });
}

export function judgeComposition(
  tissue: Tissue,
  values: ByQuantity,
  errors: ByQuantity,
  findings: HaemoglobinFindings,
): void {
  if (values.hbt !== undefined) judgeHaemoglobin(tissue, values, errors, findings);
  const absorbers = byMass(tissue.absorbers);
  for (const absorber of absorbers) {
    const mgPerCm3 = values[absorber]!;
    if (mgPerCm3 >= -SIGMAS * errors[absorber]!) continue;
    const verdict = mgPerCm3 < -MAX_COST[absorber] ? "refuse" : "warn";
    findings[verdict]("absorber-negative", { absorber, mgPerCm3 });
  }
  const mgPerCm3 = sum(absorbers, (name) => values[name]);
  if (mgPerCm3 > MAX_MASS_MG_PER_CM3) findings.warn("absorbers-high", { absorbers, mgPerCm3 });
}
