import { makeExample } from "./examples.js";
import { followCourse, holdsPoints, viewOxygen } from "./oxygen.js";
import { openFiles, readPreset } from "./opening.js";
import { exportJob, zipOutputs } from "./outputs.js";
import { measurePhantom, viewPhantom, viewSetup } from "./phantom.js";
import { analyseRow, exportStudy, redrawRow } from "./study.js";
import { solveTomography, viewCurves } from "./tomography.js";
import { unmixAbsorbers } from "./unmix.js";

/** All that a worker can be asked for. Requests and results are plain data. */
export const TASKS = {
  openFiles,
  readPreset,
  makeExample,
  holdsPoints,
  viewOxygen,
  followCourse,
  viewSetup,
  viewCurves,
  solveTomography,
  unmixAbsorbers,
  viewPhantom,
  measurePhantom,
  exportJob,
  exportStudy,
  analyseRow,
  redrawRow,
  zipOutputs,
};
