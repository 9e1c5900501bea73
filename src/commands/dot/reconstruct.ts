import { reconstructMedium } from "../../tomography/image/reconstruct.js";
import type { Execute } from "../command.js";
import { imageOutputs } from "./image-outputs.js";
import { loadMeasurement } from "./inputs.js";
import type { RECONSTRUCT_OPTIONS } from "./options.js";

export const execute: Execute<typeof RECONSTRUCT_OPTIONS> = async function* (context) {
  const { inputs, values, open, run } = context;
  const measurement = await loadMeasurement(inputs, values, open, run.signal);
  const { setup, curves, options } = measurement;
  const image = await reconstructMedium(setup, curves, { ...options, ...run });
  return yield* imageOutputs(measurement, image);
};
