// Gives files their places. Every choice made here shows in a control, where it can be changed.
import type { Finding } from "../../core/finding.js";
import { RECONSTRUCT_OPTIONS } from "../../jobs/dot/options.js";
import { OXYGEN_OPTIONS } from "../../jobs/oxygen/options.js";
import { baseName, folderOf } from "../../jobs/paths.js";
import { appNote } from "../messages.js";
import type { Item } from "../worker/sort.js";
import { merged, rootOf, type ProjectFile, type Work } from "./files.js";
import { stemOf } from "./jobs.js";
import {
  EMPTY_PROJECT,
  withAcquisitions,
  withSetting,
  type Acquisitions,
  type Project,
  type SavedSettings,
  type ScreenName,
  type TomographyWork,
} from "./project.js";

/** `slot` is a flag, or else `input`, `setup` or `manifest`. */
export interface Place {
  screen: ScreenName;
  slot: string;
}

export interface Intake {
  project: Project;
  screen?: ScreenName;
  /** Where files went, where that was a guess. */
  notes: Finding[];
  faults: string[];
}

const oxygen = (slot: string): Place => ({ screen: "oxygen", slot });
const tomography = (slot: string): Place => ({ screen: "tomography", slot });

/** No control: the user must say what the file is. */
const MAYBE_BLANK = "maybe-blank";

/** The first row that fits a file's kind and its name gives its place. */
const GUESSES: readonly (readonly [kind: RegExp, name: RegExp, Place])[] = [
  [/^image$/, /dark/i, oxygen("dark")],
  // An eye may be dark-adapted, so a stack must be called nothing else.
  [/^stack$/, /^dark[ _-]?(s|frames?)?[ _\d-]*(\.|$)/i, oxygen("dark")],
  [/^stack$/, /^blanks?[ _\d-]*(\.|$)/i, oxygen("blank")],
  // It may be some subject's blank, the reference's, or an acquisition with a blank stimulus.
  [/^stack$/, /(^|[^a-z])blanks?([^a-z]|$)/i, oxygen(MAYBE_BLANK)],
  [/^(image|regions)$/, /mask/i, oxygen("mask")],
  [/^image$/, /label|region|vessel|roi/i, oxygen("regions")],
  [/^regions$/, /./, oxygen("regions")],
  [/^stack$/, /(^|[^a-z])ref(erence)?([^a-z]|$)/i, oxygen("reference")],
  [/^stack$/, /./, oxygen("input")],
  [/^decays$/, /irf|response/i, oxygen("irf")],
  [/^decays$/, /./, oxygen("input")],
  [/^probe$/, /./, oxygen("probe")],
  [/^(time-table|curves)$/, /irf|response/i, tomography("irf")],
  [/^time-table$/, /./, oxygen("input")],
  [/^curves$/, /(^|[^a-z])ref(erence)?([^a-z]|$)|homogen/i, tomography("reference")],
  [/^curves$/, /./, tomography("input")],
];

function guess({ kind, path, columns = [] }: Item, current?: ScreenName): Place | undefined {
  if (kind === "setup")
    return { screen: current === "phantom" ? current : "tomography", slot: "setup" };
  if (kind === "manifest")
    return (columns.some((name) => /^curves$/i.test(name)) ? tomography : oxygen)("manifest");
  return GUESSES.find(([kinds, name]) => kinds.test(kind) && name.test(baseName(path)))?.[2];
}

function placed(project: Project, { screen, slot }: Place, paths: readonly string[]): Project {
  const [path] = paths;
  if (screen === "phantom" && slot === "setup") {
    return { ...project, phantom: { ...project.phantom, source: path, drawn: undefined } };
  }
  if (screen !== "phantom" && slot === "input") {
    // Saved settings may name acquisitions that were never opened.
    const part = {
      ...project[screen],
      paths: project[screen].paths.filter((each) => holds(project, each)),
    };
    return { ...project, [screen]: withAcquisitions(part, paths) };
  }
  const part = project[screen];
  const change = ["setup", "manifest"].includes(slot)
    ? { [slot]: path }
    : { settings: withSetting(part.settings, slot, path) };
  return { ...project, [screen]: { ...part, ...change } };
}

/** An example's dark frame or reference would spoil the user's own data. */
function withoutExample(project: Project, { screen, slot }: Place): Project {
  const isReplaced =
    screen !== "phantom" &&
    project[screen].isExample &&
    ["input", "setup", "manifest"].includes(slot);
  return isReplaced ? { ...project, [screen]: EMPTY_PROJECT[screen] } : project;
}

function holds({ files }: Project, path?: string): boolean {
  return files.some((file) => [file.path, folderOf(file.path)].includes(path ?? "."));
}

/** A folder takes the whole place of its namesake, or the frames of the two would make one stack. */
function withFiles(
  before: Project,
  files: readonly ProjectFile[],
): Pick<Intake, "project" | "notes"> {
  const roots = new Set(files.map(({ path }) => rootOf(path)));
  const isReplaced = ({ path }: ProjectFile) => roots.has(rootOf(path));
  const kept = before.files.filter((file) => !isReplaced(file));
  const project = { ...before, files: merged(kept, files) };
  const pruned = <Part extends Acquisitions>(part: Part): Part => {
    const paths = part.paths.filter((path) => !roots.has(rootOf(path)) || holds(project, path));
    return { ...part, paths, shown: paths.find((path) => path === part.shown) ?? paths.at(0) };
  };
  const replaced = [...new Set(before.files.filter(isReplaced).map(({ path }) => rootOf(path)))];
  return {
    project: { ...project, oxygen: pruned(before.oxygen), tomography: pruned(before.tomography) },
    notes: replaced.length > 0 ? [appNote("files-replaced", { paths: replaced })] : [],
  };
}

/** Saved settings apply to the user's data that is open, unless they come with their own. */
function withSaved(project: Project, saved: SavedSettings): Project {
  const adopt = <Part extends TomographyWork>(open: Part, part?: Part): Part => {
    if (!part || (part.shown === undefined && Object.keys(part.settings).length === 0)) return open;
    if (holds(project, part.shown) || open.shown === undefined || open.isExample) return part;
    const setup = open.setup && !holds(project, part.setup) && { setup: open.setup };
    return { ...part, paths: open.paths, shown: open.shown, ...setup };
  };
  return {
    ...project,
    oxygen: adopt(project.oxygen, saved.oxygen),
    tomography: adopt(project.tomography, saved.tomography),
    phantom: saved.phantom?.drawn || saved.phantom?.source ? saved.phantom : project.phantom,
  };
}

function screenOf({ oxygen, tomography, phantom }: SavedSettings): ScreenName | undefined {
  if (oxygen?.shown) return "oxygen";
  return tomography?.setup ? "tomography" : phantom?.drawn && "phantom";
}

/** The files, other than those of flags, whose places saved settings give. */
function inputsOf(
  { oxygen, tomography, phantom }: SavedSettings,
  isOpened: (path: string) => boolean,
) {
  const acquisitions = [oxygen, tomography].flatMap((part) =>
    part?.shown && isOpened(part.shown) ? [...part.paths, part.manifest] : [],
  );
  return new Set([...acquisitions, tomography?.setup, phantom?.source]);
}

function labelOf({ screen, slot }: Place): string | undefined {
  const table = screen === "oxygen" ? OXYGEN_OPTIONS : RECONSTRUCT_OPTIONS;
  return Object.values<{ flag: string; label: string }>(table).find(({ flag }) => flag === slot)
    ?.label;
}

function isInUse({ oxygen, tomography }: Project, path: string): boolean {
  return [oxygen, tomography].some(({ settings }) => Object.values(settings).includes(path));
}

function guessPlaces(project: Project, items: readonly Item[], current?: ScreenName) {
  const guesses = items.flatMap((item) => {
    const place = isInUse(project, item.path) ? undefined : guess(item, current);
    return place ? [{ ...place, path: item.path }] : [];
  });
  // A reference with nothing to refer to is itself the measurement.
  for (const each of guesses) {
    if (!["reference", MAYBE_BLANK].includes(each.slot) || each.screen === "phantom") continue;
    const { shown, isExample } = project[each.screen];
    const hasInput = guesses.some(({ screen, slot }) => screen === each.screen && slot === "input");
    if (!hasInput && (shown === undefined || isExample)) each.slot = "input";
  }
  return guesses;
}

function noteUnplaced(items: readonly Item[]): Finding {
  const paths = items.map(({ path }) => path);
  if (items.length === 1 && items[0].kind === "image")
    return appNote("image-unplaced", { path: paths[0] });
  return appNote("files-unplaced", { paths });
}

/** Adds files. Without a `place`, each goes where its content and its name suggest. */
export function takeIn(
  before: Project,
  { files, items }: { files: readonly ProjectFile[]; items: readonly Item[] },
  { place, current }: { place?: Place; current?: ScreenName },
): Intake {
  const byPath = new Map(items.map((item) => [item.path, item]));
  const sound = files.filter(({ path }) => place ?? !byPath.get(path)?.fault);
  const kept = sound.map((file) => ({ ...file, uses: byPath.get(file.path)?.uses }));
  const { project: filled, notes } = withFiles(before, kept);
  if (place) {
    const paths = [...new Set(files.map(({ path }) => rootOf(path)))];
    return { project: placed(withoutExample(filled, place), place, paths), notes, faults: [] };
  }

  const saved = items.find(({ settings }) => settings)?.settings;
  let project = saved ? withSaved(filled, saved) : filled;
  const named = inputsOf(saved ?? {}, (path) => byPath.has(path));
  const others = items.filter(({ path }) => !named.has(path));
  // Settings that come with their data have said where everything goes, and what stays unused.
  const guesses = guessPlaces(
    project,
    others,
    items.some(({ kind }) => kind === "curves") ? undefined : current,
  ).filter(({ screen }) => screen === "phantom" || !byPath.has(saved?.[screen]?.shown ?? ""));
  project = guesses.reduce(withoutExample, project);
  for (const first of guesses) {
    if (first.slot === MAYBE_BLANK) {
      notes.push(appNote("maybe-blank", { path: first.path }));
      continue;
    }
    const alternatives = guesses.filter(
      ({ screen, slot }) => screen === first.screen && slot === first.slot,
    );
    if (alternatives[0] !== first) continue;
    const all = alternatives.map(({ path }) => path);
    const namesakes = all.filter((path) => stemOf(path) === first.slot && first.slot !== "input");
    const paths = namesakes.length > 0 ? namesakes : all;
    const control = labelOf(first);
    if (paths.length > 1 && first.slot !== "input") {
      notes.push(appNote("files-ambiguous", { control: control ?? first.slot }));
      continue;
    }
    project = placed(project, first, paths);
    if (control) notes.push(appNote("file-placed", { path: first.path, control }));
  }
  const unplaced = others.filter(
    ({ path, fault, settings }) =>
      !fault && !settings && !isInUse(project, path) && !guesses.some((each) => each.path === path),
  );
  if (unplaced.length > 0) {
    notes.push(noteUnplaced(unplaced));
  }
  const lead = guesses.find(({ slot }) => slot === "input") ?? guesses.at(0);
  const screen = lead?.screen ?? (saved && screenOf(saved));
  return { project, screen, notes, faults: items.flatMap(({ fault }) => fault ?? []) };
}

export function withExample(project: Project, { job, files }: Work): Intake {
  const [shown] = job.inputs.slice(-1);
  const part = { paths: [shown], shown, settings: job.settings, isExample: true };
  const screen = job.command === "oxygen" ? "oxygen" : "tomography";
  const setup = screen === "tomography" && { setup: job.inputs[0] };
  return {
    project: {
      ...project,
      files: merged(project.files, files),
      [screen]: { ...EMPTY_PROJECT[screen], ...part, ...setup },
    },
    screen,
    notes: [],
    faults: [],
  };
}
