import type { Command } from "../command.js";
import { FIT_OPTIONS, RECONSTRUCT_OPTIONS, SIMULATE_OPTIONS } from "./options.js";

const SETUP = { name: "setup", help: "the domain, the medium and the fibres, as YAML or JSON" };
const CURVES = {
  name: "curves",
  help: "a table, a SNIRF file, or a folder of files such as s1d2.asc; several are a batch",
  repeats: true,
};

const loadDotStudyView = async () => (await import("./study-view.js")).DOT_STUDY_VIEW;

export const DOT_SIMULATE: Command<typeof SIMULATE_OPTIONS> = {
  name: "dot simulate",
  description: "Simulate the detectors' curves for a medium, as CSV or SNIRF.",
  inputs: [SETUP],
  output: "file",
  example: "lumitau dot simulate phantom.yaml --photons 1e6 --out curves.csv",
  options: SIMULATE_OPTIONS,
  load: () => import("./simulate.js"),
};

export const DOT_FIT: Command<typeof FIT_OPTIONS> = {
  name: "dot fit",
  description: "Fit absorption and scattering to time-of-flight curves.",
  inputs: [
    {
      ...SETUP,
      help: `${SETUP.help}; or give --distance and --index`,
      replacedBy: ["distance", "index", "thickness", "transmission"],
    },
    CURVES,
  ],
  output: "folder",
  manifestColumn: "curves",
  example: "lumitau dot fit curve.asc --irf irf.asc --distance 30mm --index 1.4 --out fit",
  options: FIT_OPTIONS,
  joinsInputs: "series",
  async check(inputs, values) {
    const { checkFlatValues, isFlat } = await import("./layout.js");
    if (isFlat(values)) checkFlatValues(inputs, values);
  },
  load: () => import("./fit.js"),
  loadStudyView: loadDotStudyView,
};

export const DOT_RECONSTRUCT: Command<typeof RECONSTRUCT_OPTIONS> = {
  name: "dot reconstruct",
  description: "Reconstruct maps of absorption and scattering from time-of-flight curves.",
  inputs: [SETUP, CURVES],
  output: "folder",
  manifestColumn: "curves",
  example:
    "lumitau dot reconstruct setup.yaml curves.csv --reference reference.csv --irf irf.csv --out image",
  options: RECONSTRUCT_OPTIONS,
  load: () => import("./reconstruct.js"),
  loadStudyView: loadDotStudyView,
};
