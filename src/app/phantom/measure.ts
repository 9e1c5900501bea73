import type { Setup } from "../../tomography/setup/types.js";
import { appNote } from "../messages.js";
import { merged } from "../project/files.js";
import { phantomFile, simulationWork } from "../project/jobs.js";
import type { Studio } from "../studio.js";

/** Curves with no noise at all would be no test of a reconstruction. */
const USUAL_NOISE = { photons: "1e6" };

/** Simulates the phantom and its plain medium, and opens them as a measurement with its reference. */
export function measureAndOpen({ project, bringIn }: Studio, phantom: Setup<string>): void {
  const full = phantomFile(project, phantom);
  const plain = phantomFile(
    project,
    { ...phantom, medium: { ...phantom.medium, inclusions: undefined } },
    "drawn-background.yaml",
  );
  const given = project.phantom.settings;
  const settings = "noise" in given ? given : { ...USUAL_NOISE, ...given };
  const files = merged(project.files, [full, plain]);
  const works = [
    simulationWork(full.path, settings, files, "drawn-curves.csv"),
    simulationWork(
      plain.path,
      { ...settings, seed: String(Number(given.seed ?? 1) + 1) },
      files,
      "drawn-reference.csv",
    ),
  ];
  const shared = Object.entries(given).filter(([flag]) => ["irf", "mask"].includes(flag));
  bringIn("measurePhantom", works, (now, [curves, reference]) => ({
    project: {
      ...now,
      files: merged(now.files, [plain, curves, reference]),
      tomography: {
        setup: plain.path,
        paths: [curves.path],
        shown: curves.path,
        settings: { ...Object.fromEntries(shared), reference: reference.path },
        isExample: true,
      },
    },
    screen: "tomography",
    notes: "noise" in given || "photons" in given ? [] : [appNote("photons-assumed")],
    faults: [],
  }));
}
