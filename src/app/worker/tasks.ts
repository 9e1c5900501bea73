import { holdsPoints, listChannels, viewDecays } from "./decays.js";
import { makeExample } from "./examples.js";
import { openFiles, readPreset } from "./opening.js";
import { viewOxygen } from "./oxygen.js";
import { exportJob, zipOutputs } from "./outputs.js";
import { measurePhantom, viewPhantom, viewSetup } from "./phantom.js";
import { viewProbeFit } from "./probe.js";
import { followSeries } from "./series.js";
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
  followSeries,
  listChannels,
  viewDecays,
  viewProbeFit,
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
