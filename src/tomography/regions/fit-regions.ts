import { sort, sum } from "d3-array";
import { judge } from "../../fitting/misfit.js";
import { withCompute } from "../../workers/compute.js";
import type { Curves } from "../curves/types.js";
import { Partition, type PartitionRegion } from "../domain/partition.js";
import { warnOfCoarseGrid } from "../domain/plausibility.js";
import { prepareProblem } from "../domain/prepare.js";
import type { Coefficients } from "../domain/problem.js";
import { TomographyFindings } from "../findings.js";
import { bulkOf } from "../fit/describe.js";
import { MAX_ERROR_SHARE } from "../fit/diagnose.js";
import { checkReconstructOptions } from "../image/check-options.js";
import type { Setup } from "../setup/types.js";
import { fitAbsolute } from "./absolute.js";
import { fitReferenced } from "./referenced.js";
import type { RegionFit, RegionsFit, RegionsOptions } from "./types.js";

/** A misplaced border moves the other coefficient by about this share of what it does to the one that differs. */
const CROSS_TALK = 1 / 3;

/**
 * Fits one μa and one μs′ to each label of a known anatomy, with error bars. A region that the light
 * hardly reaches stays near the bulk, with errors as large as its values.
 *
 * @example
 * const { regions } = await fitRegions(setup, curves, { regions: labels, irf, reference });
 * for (const { label, mua, muaError } of regions) console.log(`${label}: ${mua} ± ${muaError}`);
 */
export async function fitRegions(
  setup: Setup,
  curves: Curves,
  options: RegionsOptions,
): Promise<RegionsFit> {
  const findings = new TomographyFindings(options?.force);
  if (!options?.regions) throw findings.error("invalid-option", "regions-missing");
  checkReconstructOptions(options);
  return withCompute(options, async (compute) => {
    const { reference, referenceMedium = "fit" as const } = options;
    const declared = prepareProblem(compute.workspace, setup, findings);
    const { lengthUnitMm } = declared;
    const partition = new Partition(compute.workspace, declared, options.regions, findings);
    const context = { compute, declared, partition, options, findings };
    const { parts, errors, misfit, described } = await (reference ? fitReferenced : fitAbsolute)(
      context,
      curves,
    );

    const verdict = judge(misfit);
    if (verdict !== "sound") {
      const values = { misfitShare: misfit.share, hasReference: reference !== undefined };
      findings[verdict === "gross" ? "refuse" : "warn"]("regions-misfit", values);
    }
    const regions = sort(
      partition.parts.map(({ label, size }, i) => ({
        label,
        size,
        ...bulkOf(parts[i], withBorderError(errors[i], partition.parts, parts, i), lengthUnitMm),
      })),
      ({ label }) => label,
    );
    warnOfWideErrors(regions, findings);
    warnOfCoarseGrid(declared, described.pairs, parts[0], findings);
    const settings = {
      ...described.settings,
      reference: !!reference,
      ...(reference && { referenceMedium }),
    };
    return { ...described, regions, settings, ...findings.remarks() };
  });
}

/** The curves fix a region's size times its contrast with the others, so doubt of one is doubt of the other. */
function withBorderError(
  errors: Coefficients,
  parts: readonly PartitionRegion[],
  media: readonly Coefficients[],
  index: number,
): Coefficients {
  const own = media[index];
  const others = parts.map(({ size }, i) => (i === index ? 0 : size));
  const contrastOf = (name: keyof Coefficients) =>
    Math.sqrt(sum(others, (size, i) => size * (media[i][name] - own[name]) ** 2) / sum(others)) ||
    0;
  const errorOf = (name: keyof Coefficients, other: keyof Coefficients) => {
    const imitated =
      (CROSS_TALK * own[name] * contrastOf(other)) / Math.hypot(own[other], contrastOf(other)) || 0;
    return Math.hypot(
      errors[name],
      parts[index].sizeError * Math.hypot(contrastOf(name), imitated),
    );
  };
  return { mua: errorOf("mua", "musp"), musp: errorOf("musp", "mua") };
}

function warnOfWideErrors(regions: readonly RegionFit[], findings: TomographyFindings): void {
  for (const coefficient of ["mua", "musp"] as const) {
    const labels = regions
      .filter((region) => !(region[`${coefficient}Error`] < MAX_ERROR_SHARE * region[coefficient]))
      .map(({ label }) => label);
    if (labels.length > 0)
      findings.warn("regions-poorly-determined", {
        coefficient,
        labels,
        errorShare: MAX_ERROR_SHARE,
      });
  }
}
