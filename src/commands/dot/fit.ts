import { fitBulk } from "../../tomography/fit/fit-bulk.js";
import type { BulkFit } from "../../tomography/fit/results.js";
import { fitRegions } from "../../tomography/regions/fit-regions.js";
import type { RegionsOptions } from "../../tomography/regions/types.js";
import type { Execute, JobContext } from "../command.js";
import { fitOutputs } from "./fit-outputs.js";
import { checkRegionValues } from "./region-checks.js";
import { loadByDistances, loadMeasurement, type LoadedCurves } from "./inputs.js";
import { isFlat } from "./layout.js";
import type { FIT_OPTIONS } from "./options.js";
import { fitRecord } from "./record.js";
import { regionsExhibit, type RegionsExhibit } from "./regions-table.js";
import { refuseSeriesOptions } from "./series-options.js";

/** Reads and fits one acquisition: as one medium, two layers or known regions. */
export async function fitAcquisition({
  inputs,
  values,
  open,
  run,
}: JobContext<typeof FIT_OPTIONS>): Promise<{
  measurement: LoadedCurves;
  fit: BulkFit;
  regions?: RegionsExhibit;
}> {
  checkRegionValues(values);
  refuseSeriesOptions(values);
  if (values.regions === undefined) {
    const load = isFlat(values) ? loadByDistances : loadMeasurement;
    const measurement = await load(inputs, values, open, run.signal);
    const { setup, curves, options } = measurement;
    return { measurement, fit: await fitBulk(setup, curves, { ...options, ...run }) };
  }
  const measurement = await loadMeasurement(inputs, values, open, run.signal);
  const { setup, curves, options, regionNames } = measurement;
  const fit = await fitRegions(setup, curves, { ...(options as RegionsOptions), ...run });
  return {
    measurement,
    fit,
    regions: regionsExhibit(fitRecord(measurement, fit), fit, regionNames),
  };
}

export const execute: Execute<typeof FIT_OPTIONS> = async function* (context) {
  if (context.values.series) return yield* (await import("./series.js")).execute(context);
  const { measurement, fit, regions } = await fitAcquisition(context);
  return yield* fitOutputs(measurement, fit, regions);
};
