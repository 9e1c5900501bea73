import type { Setup } from "../../tomography/setup/types.js";
import { freeNames, merged } from "../project/files.js";
import { phantomFile, simulationWork } from "../project/jobs.js";
import { keeping, type Project } from "../project/project.js";
import type { MeasureRequest } from "../worker/phantom.js";

/** Curves with no noise at all would be no test of a reconstruction. */
const USUAL_NOISE = { photons: "1e6" };
const NAMES = ["drawn-background.yaml", "drawn-curves.csv", "drawn-reference.csv"];
const SHARED_FLAGS = ["irf", "mask"];

/** The phantom and its plain medium, as a measurement with its reference. Earlier ones stay open. */
export function measurementOf(project: Project, phantom: Setup<string>): MeasureRequest {
  const [background, curves, reference] = freeNames(NAMES, project.files);
  const full = phantomFile(project, phantom);
  const medium = { ...phantom.medium, inclusions: undefined };
  const setup = phantomFile(project, { ...phantom, medium }, background);
  const given = project.phantom.settings;
  const noisy = "noise" in given ? given : { ...USUAL_NOISE, ...given };
  const files = merged(project.files, [full, setup]);
  const seed = String(Number(given.seed ?? 1) + 1);
  const { tomography } = project;
  const followsAnother =
    tomography.isExample &&
    !files.some(({ path, example }) => path === tomography.shown && example);
  const kept = keeping(
    followsAnother ? tomography.settings : {},
    (flag) => ![...SHARED_FLAGS, "force"].includes(flag),
  );
  return {
    setup,
    curves: simulationWork(full.path, noisy, files, curves),
    reference: simulationWork(setup.path, { ...noisy, seed }, files, reference),
    settings: { ...kept, ...keeping(given, (flag) => SHARED_FLAGS.includes(flag)) },
  };
}
