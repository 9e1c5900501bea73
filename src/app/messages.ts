// What the app says beside the library and the jobs.
import { findingIn, type Catalogue, type CatalogueEntry } from "../core/findings.js";

interface Paths {
  paths: readonly string[];
}

const MAX_PATHS_NAMED = 2;

function listed({ paths }: Paths, conjunction = "and"): string {
  const others = paths.length - MAX_PATHS_NAMED;
  return others > 0
    ? `${paths.slice(0, MAX_PATHS_NAMED).join(", ")} ${conjunction} ${others} more`
    : paths.join(` ${conjunction} `);
}

const MESSAGES = {
  "pixels-blank": (v: { method: string; filledShare: number }) =>
    `With ${v.method}, ${Math.floor(1000 * v.filledShare) / 10}% of the pixels have an estimate. The others are left blank.`,
  "files-replaced": (v: Paths) =>
    v.paths.length > 1
      ? `${listed(v)} take the place of what was open under those names.`
      : `${listed(v)} takes the place of what was open under that name.`,
  "file-placed": (v: { path: string; role: string }) => `${v.path} is used as “${v.role}”.`,
  "guess-withdrawn": (v: { path: string; role: string }) =>
    `${v.path} is no longer used as “${v.role}”.`,
  "role-undecided": (v: Paths & { role: string }) =>
    `${listed(v, "or")} could serve as “${v.role}”, but ${v.paths.length > 1 ? "none is used until you choose one" : "is not used until you choose it"}.`,
  "files-unused": (v: Paths) =>
    `${listed(v)} ${v.paths.length > 1 ? "are" : "is"} open, but not used.`,
  "image-unused": (v: { path: string }) =>
    `${v.path}: It has too few frames for a stack. It can be chosen as a dark frame, regions or a mask.`,
  "files-unreadable": (v: Paths) => `${listed(v)} cannot be read.`,
  "settings-applied": (v: { path: string }) => `The settings of ${v.path} are applied.`,
  "own-work-set-aside": () =>
    "Your own data and settings are set aside. They come back when you close these, or undo.",
  "row-has-regions": (v: { manifest: string }) =>
    `${v.manifest} gives this acquisition its regions, so none can be drawn on it.`,
  "photons-assumed": () => "Each curve was given a million photons.",
} satisfies Catalogue;

export const appNote = (...entry: CatalogueEntry<typeof MESSAGES>) =>
  findingIn(MESSAGES, "note", entry);
