import { fitBulk } from "../../tomography/fit/fit-bulk.js";
import type { Execute } from "../command.js";
import { fitOutputs } from "./fit-outputs.js";
import { loadByDistances, loadMeasurement } from "./inputs.js";
import { isFlat } from "./layout.js";
import type { FIT_OPTIONS } from "./options.js";

export const execute: Execute<typeof FIT_OPTIONS> = async function* (context) {
  const { inputs, values, open, run } = context;
  const load = isFlat(values) ? loadByDistances : loadMeasurement;
  const measurement = await load(inputs, values, open, run.signal);
  const { setup, curves, options } = measurement;
  return yield* fitOutputs(measurement, await fitBulk(setup, curves, { ...options, ...run }));
};
