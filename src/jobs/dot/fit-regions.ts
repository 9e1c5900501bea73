import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { fitRegions } from "../../tomography/regions/fit-regions.js";
import type { RegionsOptions } from "../../tomography/regions/types.js";
import type { Execute } from "../command.js";
import type { Values } from "../options.js";
import { fitOutputs } from "./fit-outputs.js";
import { loadMeasurement } from "./inputs.js";
import { isFlat } from "./layout.js";
import type { FIT_OPTIONS } from "./options.js";
import { fitRecord } from "./record.js";
import { regionsExhibit } from "./regions-table.js";

const COMPANIONS = ["regionNames", "reference", "referenceMedium", "referenceFrames"] as const;
const RIVALS = ["layersMm", "layerScattering", "series"] as const;

/** Refuses the options that a fit would otherwise ignore, with regions or without. */
export function checkRegionValues(values: Values<typeof FIT_OPTIONS>): void {
  const fault = (message: ReturnType<typeof words>) => new LumitauError("invalid-option", message);
  const regions = option("regions");
  if (values.regions === undefined) {
    const companion = COMPANIONS.find((name) => values[name] !== undefined);
    if (companion) throw fault(words`In a fit, ${option(companion)} needs ${regions}.`);
    return;
  }
  if (isFlat(values)) throw fault(words`${regions} needs a setup, whose box its labels cover.`);
  const rival = RIVALS.find((name) => values[name]);
  if (rival) throw fault(words`${regions} and ${option(rival)} cannot be used together. Give one.`);
}

/** `dot fit --regions`. */
export const fitRegionsJob: Execute<typeof FIT_OPTIONS> = async function* (context) {
  const { inputs, values, open, run } = context;
  const measurement = await loadMeasurement(inputs, values, open, run.signal);
  const { setup, curves, options, regionNames } = measurement;
  const fit = await fitRegions(setup, curves, { ...(options as RegionsOptions), ...run });
  const regions = regionsExhibit(fitRecord(measurement, fit), fit, regionNames);
  return yield* fitOutputs(measurement, fit, regions);
};
