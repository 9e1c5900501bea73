import type { Command } from "../command.js";
import { PROBE_FIT_OPTIONS } from "./options.js";

export const PROBE_FIT: Command<typeof PROBE_FIT_OPTIONS> = {
  name: "probe fit",
  description: "Fit a probe's calibration to lifetimes that were measured at known pO2.",
  inputs: [
    {
      name: "measurements",
      help: 'a table with the columns "po2 (mmHg)" and "lifetime (us)", and perhaps "temperature (C)"',
    },
  ],
  output: "folder",
  example: "lumitau probe fit calibration.csv --out probe",
  options: PROBE_FIT_OPTIONS,
  load: () => import("./fit.js"),
};
