// From the user's work to the jobs that the command would run.
import { timesPowerOfTen } from "../../core/units.js";
import { encodeRoiSet } from "../../io/roi/encode.js";
import { formatSetup } from "../../io/setup-text.js";
import { findCommand, type Job } from "../../jobs/job.js";
import type { Settings } from "../../jobs/options.js";
import { OXYGEN_OPTIONS } from "../../jobs/oxygen/options.js";
import { baseName, relativeToFile } from "../../jobs/paths.js";
import { SMOOTHING_METHODS, smoothingSettings } from "../../lifetime/smoothing/settings.js";
import type { SmoothingMethod } from "../../lifetime/smoothing/types.js";
import type { Setup } from "../../tomography/setup/types.js";
import { draftJob, type Analysis } from "../tomography/analyses.js";
import { madeFile, merged, workOf, type ProjectFile, type Work } from "./files.js";
import type { OxygenWork, Project } from "./project.js";

export const DRAWN_REGIONS = "drawn-regions.zip";
const DRAWN_PHANTOM = "drawn-phantom.yaml";

const SMOOTHING_FLAGS = Object.values(OXYGEN_OPTIONS)
  .filter(({ group }) => group === OXYGEN_OPTIONS.beta.group)
  .map(({ flag }) => flag);

function keeping(settings: Settings, keep: (flag: string) => boolean): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([flag]) => keep(flag)));
}

/** A job with those of the settings that its command takes. */
function jobOf(command: string, inputs: string[], settings: Settings, out?: string): Job {
  const flags = Object.values(findCommand(command).options).map(({ flag }) => flag);
  return { command, inputs, settings: keeping(settings, (flag) => flags.includes(flag)), out };
}

export function stemOf(path: string): string {
  return baseName(path).replace(/\.[a-z]\w*$/i, "");
}

export function flagsOfMethod(method: SmoothingMethod): string[] {
  return SMOOTHING_FLAGS.filter((flag) => flag in smoothingSettings({ method }));
}

export function methodOf({ settings }: OxygenWork): SmoothingMethod {
  return SMOOTHING_METHODS.find((method) => method === settings.method?.toLowerCase()) ?? "edge";
}

export function withoutSmoothing(job: Job): Job {
  const keep = (flag: string) => flag !== "method" && !SMOOTHING_FLAGS.includes(flag);
  return { ...job, settings: keeping(job.settings, keep) };
}

/** With a probe it is `oxygen`, and else `lifetime`. It leaves out how the figure is coloured. */
export function oxygenWork({ oxygen, files }: Project, method?: SmoothingMethod): Work | undefined {
  const { shown, settings, drawn } = oxygen;
  if (shown === undefined) return undefined;
  const used = flagsOfMethod(method ?? methodOf(oxygen));
  const setAside = [
    "colour-map",
    "colour-range",
    ...SMOOTHING_FLAGS.filter((flag) => !used.includes(flag)),
    ...(drawn.length > 0 ? ["region-names"] : []),
  ];
  const chosen = {
    ...keeping(settings, (flag) => !setAside.includes(flag)),
    ...(method && { method }),
    ...(drawn.length > 0 && { regions: DRAWN_REGIONS }),
  };
  const command = ["probe", "tau0", "kq"].some((flag) => flag in settings) ? "oxygen" : "lifetime";
  const made =
    drawn.length > 0 ? [madeFile(DRAWN_REGIONS, encodeRoiSet(drawn), JSON.stringify(drawn))] : [];
  return workOf(
    jobOf(command, [shown], chosen, `${stemOf(shown)}-${command}`),
    merged(files, made),
  );
}

export function withColouring({ job, files }: Work, { settings, ranges }: OxygenWork): Work {
  const ends =
    job.command === "oxygen"
      ? ranges.po2
      : ranges.lifetime?.map((microseconds) =>
          microseconds < 1 ? `${timesPowerOfTen(microseconds, 3)}ns` : `${microseconds}us`,
        );
  const colouring = {
    ...keeping(settings, (flag) => flag === "colour-map"),
    ...(ends && { "colour-range": ends.join() }),
  };
  return { files, job: { ...job, settings: { ...job.settings, ...colouring } } };
}

export function tomographyWork(
  { tomography, files }: Project,
  analysis: Analysis,
): Work | undefined {
  const draft = draftJob(tomography, analysis);
  if (!draft) return undefined;
  const { command, inputs, settings, ending } = draft;
  const stem = stemOf(inputs[tomography.setup === undefined ? 0 : 1]);
  // Results at several wavelengths are unmixed side by side.
  const nm = /\d+/.exec(settings.wavelength ?? "")?.[0];
  const out = [stem, ...(nm === undefined || stem.includes(nm) ? [] : [nm]), ending].join("-");
  return workOf(jobOf(command, [...inputs], settings, out), files);
}

export function probeFitWork({ probe: { shown, settings }, files }: Project): Work | undefined {
  if (shown === undefined) return undefined;
  return workOf(jobOf("probe fit", [shown], settings, `${stemOf(shown)}-probe`), files);
}

export function unmixWork({ unmix: { paths, settings }, files }: Project): Work | undefined {
  if (paths.length === 0) return undefined;
  return workOf(jobOf("dot unmix", [...paths], settings, "absorbers"), files);
}

export function simulationWork(
  setup: string,
  settings: Settings,
  files: readonly ProjectFile[],
  out = "curves.csv",
): Work {
  return workOf(jobOf("dot simulate", [setup], settings, out), files);
}

/** It lies beside the setup that it was drawn on, whose paths then still hold. */
export function phantomFile(
  { phantom, files }: Project,
  setup: Setup<string>,
  name = DRAWN_PHANTOM,
): ProjectFile {
  const text = formatSetup(setup, "Drawn in the lumitau app.");
  const uses = files.find(({ path }) => path === phantom.source)?.uses;
  return { ...madeFile(relativeToFile(phantom.source ?? "", name), text, text), uses };
}
