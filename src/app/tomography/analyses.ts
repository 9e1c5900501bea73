// What the screen can make of its curves, and the job that each is. One set of settings serves them all.
import { DOT_FIT } from "../../commands/dot/commands.js";
import { REGION_OPTIONS } from "../../commands/dot/region-options.js";
import { SERIES_OPTIONS } from "../../commands/dot/series-options.js";
import type { OptionTable, TypedSettings } from "../../commands/options.js";
import type { Job } from "../../commands/run-command.js";
import { compareNaturally } from "../../io/frame-names.js";

/** `fit` is of the bulk, of two layers or of a time course, as the settings say. */
export type AnalysisKind = "fit" | "reference" | "regions" | "image";

interface Measured {
  setup?: string;
  shown?: string;
  paths: readonly string[];
  settings: TypedSettings;
}

const flagsOf = (table: OptionTable) => Object.values(table).map(({ flag }) => flag);

/** They describe the medium in place of a setup. */
export const FLAT_FLAGS = DOT_FIT.inputs[0].replacedBy ?? [];
export const REGION_FLAGS = [...flagsOf(REGION_OPTIONS), "reference-frames"];
const SERIES_FLAGS = flagsOf(SERIES_OPTIONS);
const LAYER_FLAGS = ["layers", "layer-scattering"];

const without = (settings: TypedSettings, ...flags: (readonly string[])[]): TypedSettings =>
  Object.fromEntries(Object.entries(settings).filter(([flag]) => !flags.flat().includes(flag)));

/** A manifest or saved settings may say `no`. */
export const isSeries = ({ series = "no" }: TypedSettings) =>
  !/^(false|no|n|off|0)$/i.test(series.trim());

const holdsSeries = (input: string) => SERIES_OPTIONS.series.appliesTo?.({ input, settings: {} });

/** A recording or a folder is a series by itself. A table is one acquisition among those beside it. */
function acquisitionsOf(shown: string, paths: readonly string[]): string[] {
  if (holdsSeries(shown)) return [shown];
  const unnumbered = (path: string) => path.replace(/\d+(?=[^/]*$)/g, "#");
  const set = new Set([shown, ...paths.filter((path) => unnumbered(path) === unnumbered(shown))]);
  return [...set].sort(compareNaturally);
}

/**
 * The job, with the end of its output folder's name, unless something that it needs is missing. It
 * still has the settings that only other commands take.
 */
export function draftJob(
  { setup, shown, paths, settings }: Measured,
  analysis: AnalysisKind,
): (Job & { ending: string }) | undefined {
  if (shown === undefined) return undefined;
  if (setup === undefined) {
    const isFlat = FLAT_FLAGS.some((flag) => flag in settings);
    if (!isFlat || analysis === "image" || analysis === "regions") return undefined;
  }
  const job = (curves: string[], own: TypedSettings, ending: string, command = "dot fit") => ({
    command,
    inputs: setup === undefined ? curves : [setup, ...curves],
    settings: own,
    ending,
  });
  if (analysis === "image") return job([shown], settings, "image", "dot reconstruct");
  if (analysis === "regions") {
    const own = without(settings, SERIES_FLAGS, LAYER_FLAGS);
    return "regions" in settings ? job([shown], own, "regions") : undefined;
  }
  if (analysis === "reference") {
    // The reference is one uniform medium, and has its own acquisitions.
    const own = without(settings, REGION_FLAGS, SERIES_FLAGS, LAYER_FLAGS, ["frames"]);
    const frames = "reference-frames" in settings && { frames: settings["reference-frames"] };
    const path = settings.reference as string | undefined;
    return path === undefined ? undefined : job([path], { ...own, ...frames }, "fit");
  }
  if (isSeries(settings))
    return job(acquisitionsOf(shown, paths), without(settings, REGION_FLAGS), "course");
  return job([shown], without(settings, REGION_FLAGS, SERIES_FLAGS), "fit");
}
