import { fitBulk } from "../../tomography/fit/fit-bulk.js";
import type { Execute } from "../command.js";
import { fitOutputs } from "./fit-outputs.js";
import { loadMeasurement } from "./inputs.js";
import type { FIT_OPTIONS } from "./options.js";

export const execute: Execute<typeof FIT_OPTIONS> = async function* (context) {
  const { inputs, values, open, run } = context;
  const measurement = await loadMeasurement(inputs, values, open, run.signal);
  const { setup, curves, options } = measurement;
  return yield* fitOutputs(measurement, await fitBulk(setup, curves, { ...options, ...run }));
};
