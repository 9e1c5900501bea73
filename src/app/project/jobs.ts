// From the user's work to the jobs that the command would run.
import { findCommand } from "../../commands/job.js";
import type { TypedSettings } from "../../commands/options.js";
import { OXYGEN_OPTIONS } from "../../commands/oxygen/options.js";
import type { Job } from "../../commands/run-command.js";
import { baseName, relativeToFile } from "../../core/paths.js";
import { timesPowerOfTen } from "../../core/units.js";
import { encodeRoiSet } from "../../io/roi/encode.js";
import { formatSetup } from "../../io/setup-text.js";
import { SMOOTHING_METHODS, smoothingSettings } from "../../lifetime/smoothing/settings.js";
import type { SmoothingMethod } from "../../lifetime/smoothing/types.js";
import type { Setup } from "../../tomography/setup/types.js";
import { draftJob, type AnalysisKind } from "../tomography/analyses.js";
import { freeNames, madeFile, merged, workOf, type ProjectFile, type Work } from "./files.js";
import { keeping, type Acquisitions, type OxygenWork, type Project } from "./project.js";
import { rowWork } from "./study.js";

export const DRAWN_REGIONS = "drawn-regions.zip";
const DRAWN_PHANTOM = "drawn-phantom.yaml";

const SMOOTHING_FLAGS = Object.values(OXYGEN_OPTIONS)
  .filter(({ group }) => group === OXYGEN_OPTIONS.beta.group)
  .map(({ flag }) => flag);

/** A job with those of the settings that its command takes. */
function jobOf(command: string, inputs: string[], settings: TypedSettings, out?: string): Job {
  const flags = Object.values(findCommand(command).options).map(({ flag }) => flag);
  return { command, inputs, settings: keeping(settings, (flag) => flags.includes(flag)), out };
}

export function stemOf(path: string): string {
  return baseName(path).replace(/\.[a-z]\w*$/i, "");
}

export function flagsOfMethod(method: SmoothingMethod): string[] {
  return SMOOTHING_FLAGS.filter((flag) => flag in smoothingSettings({ method }));
}

export function methodOf({ settings }: Pick<OxygenWork, "settings">): SmoothingMethod {
  return SMOOTHING_METHODS.find((method) => method === settings.method?.toLowerCase()) ?? "edge";
}

export function withoutSmoothing(job: Job): Job {
  const keep = (flag: string) => flag !== "method" && !SMOOTHING_FLAGS.includes(flag);
  return { ...job, settings: keeping(job.settings, keep) };
}

/** The study, if one of its rows is shown. */
function shownStudy({ study }: Acquisitions) {
  return study?.shown && { ...study, shown: study.shown };
}

function withMethod(work: Work, method: SmoothingMethod, settings: TypedSettings): Work {
  const job = withoutSmoothing(work.job);
  const own = keeping(settings, (flag) => flagsOfMethod(method).includes(flag));
  return { ...work, job: { ...job, settings: { ...job.settings, ...own, method } } };
}

/** With a probe it is `oxygen`, and else `lifetime`. It leaves out how the figure is coloured. */
export function oxygenWork({ oxygen, files }: Project, method?: SmoothingMethod): Work | undefined {
  if (oxygen.shown === undefined) return undefined;
  const study = shownStudy(oxygen);
  // A study's job is the same whichever row is shown.
  const { settings, drawn = [] } = study?.shared ?? oxygen;
  const owns = study?.rows.map(({ own }) => own) ?? [{}];
  const all = owns.map((own) => ({ ...settings, ...own }));
  const used = new Set(all.map((each) => methodOf({ settings: each })));
  const smoothing = [...used].flatMap(flagsOfMethod);
  const hasOnlyDrawn = drawn.length > 0 && !owns.some((own) => "regions" in own);
  const setAside = [
    "colour-map",
    "colour-range",
    ...SMOOTHING_FLAGS.filter((flag) => !smoothing.includes(flag)),
    ...(hasOnlyDrawn ? ["region-names"] : []),
  ];
  const chosen = {
    ...keeping(settings, (flag) => !setAside.includes(flag)),
    ...(drawn.length > 0 && { regions: DRAWN_REGIONS }),
  };
  const hasProbe = all.some((each) => ["probe", "tau0", "kq"].some((flag) => flag in each));
  const command = hasProbe ? "oxygen" : "lifetime";
  const made =
    drawn.length > 0 ? [madeFile(DRAWN_REGIONS, encodeRoiSet(drawn), JSON.stringify(drawn))] : [];
  const job = jobOf(command, [oxygen.shown], chosen, `${stemOf(oxygen.shown)}-${command}`);
  const work = study ? rowWork(job, study, files, made) : workOf(job, merged(files, made));
  return method ? withMethod(work, method, oxygen.settings) : work;
}

export function withColouring(work: Work, { settings, ranges }: OxygenWork): Work {
  const { job } = work;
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
  return { ...work, job: { ...job, settings: { ...job.settings, ...colouring } } };
}

export function tomographyWork(
  { tomography, files }: Project,
  analysis: AnalysisKind,
): Work | undefined {
  const draft = draftJob(tomography, analysis);
  if (!draft) return undefined;
  const { command, inputs, settings, ending } = draft;
  const stem = stemOf(inputs[tomography.setup === undefined ? 0 : 1]);
  // Results at several wavelengths are unmixed side by side.
  const nm = /\d+/.exec(settings.wavelength ?? "")?.[0];
  const out = [stem, ...(nm === undefined || stem.includes(nm) ? [] : [nm]), ending].join("-");
  const job = jobOf(command, [...inputs], settings, out);
  const study = analysis === "reference" ? undefined : shownStudy(tomography);
  if (!study) return workOf(job, files);
  const own = study.shown.own;
  const shared = {
    ...keeping(settings, (flag) => !(flag in own)),
    ...keeping(study.shared.settings, (flag) => flag in own && flag in settings),
  };
  return rowWork(jobOf(command, [], shared, out), study, files);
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
  settings: TypedSettings,
  files: readonly ProjectFile[],
  // The exported command may be run beside measured curves.
  out = freeNames(["simulated-curves.csv"], files)[0],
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
