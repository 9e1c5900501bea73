import type { MisfitMeasure } from "../../fitting/misfit.js";
import type { Compute } from "../../workers/compute.js";
import type { Partition } from "../domain/partition.js";
import type { Coefficients, Problem } from "../domain/problem.js";
import type { TomographyFindings } from "../findings.js";
import type { FitSettings } from "../fit/results.js";
import type { FitSubject } from "../fit/subject.js";
import { binStepNs } from "../measurements/gates.js";
import { RegionsModel } from "../models/regions.js";
import type { RegionsFit, RegionsOptions } from "./types.js";

/** What both fits of regions start from. */
export interface RegionsContext {
  compute: Compute;
  declared: Problem;
  partition: Partition;
  options: RegionsOptions;
  findings: TomographyFindings;
}

/** What either fit ends with. Coefficients are per mm, in the partition's order. */
export interface Found {
  parts: readonly Coefficients[];
  errors: readonly Coefficients[];
  misfit: MisfitMeasure;
  described: Omit<RegionsFit, "regions" | "settings" | "notes" | "warnings" | "findings"> & {
    settings: FitSettings;
  };
}

export function regionsModel(
  { compute, partition, options: { solver, substeps } }: RegionsContext,
  problem: Problem,
  { recording: { pairs, gates }, basis }: FitSubject,
): RegionsModel {
  const steps = solver === "implicit" ? { substeps, stepNs: binStepNs(gates) } : undefined;
  return new RegionsModel(compute, problem, partition, { pairs, basis, steps });
}
