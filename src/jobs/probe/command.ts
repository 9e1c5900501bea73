import { PROBE_MODELS } from "../../lifetime/probes/probe.js";
import type { Command } from "../command.js";
import { choiceOption, switchOption, textOption } from "../options.js";

const group = "Calibration";

export const PROBE_FIT_OPTIONS = {
  model: choiceOption(
    {
      flag: "model",
      label: "Model",
      help: "The curve to fit; auto takes the simplest that no other clearly beats.",
      group,
      default: "auto",
    },
    ["auto", ...PROBE_MODELS],
  ),
  name: textOption(
    {
      flag: "name",
      label: "Name",
      help: "The probe and its batch, for the probe file.",
      group,
      placeholder: "TEXT",
    },
    (text) => text,
  ),
  force: switchOption({
    flag: "force",
    label: "Run anyway",
    help: "Keep a calibration that the points do not determine, with a warning.",
    group,
  }),
};

export const PROBE_FIT: Command<typeof PROBE_FIT_OPTIONS> = {
  name: "probe fit",
  description: "Fit a probe's calibration to lifetimes that were measured at known pO2.",
  inputs: [
    { name: "measurements", help: 'a table with the columns "po2 (mmHg)" and "lifetime (us)"' },
  ],
  output: "folder",
  example: "lumitau probe fit calibration.csv --out probe",
  options: PROBE_FIT_OPTIONS,
  load: () => import("./fit.js"),
};
