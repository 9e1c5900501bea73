// What the app says beside the library and the jobs.
import { findingIn, type Catalogue, type Entry } from "../core/findings.js";

const MESSAGES = {
  "pixels-blank": (v: { method: string; filledShare: number }) =>
    `With ${v.method}, ${Math.floor(1000 * v.filledShare) / 10}% of the pixels have an estimate. The others are left blank.`,
  "files-replaced": ({ paths: [path, ...others] }: { paths: string[] }) =>
    others.length > 0
      ? `${path} and ${others.length} more take the place of what was open under those names.`
      : `${path} takes the place of what was open under that name.`,
  "file-placed": (v: { path: string; control: string }) => `${v.path} is used as “${v.control}”.`,
  "files-ambiguous": (v: { control: string }) =>
    `Several files could serve as “${v.control}”. Choose one there.`,
  "files-unplaced": ({ paths: [path, ...others] }: { paths: string[] }) =>
    `${path}${others.length > 0 ? ` and ${others.length} more` : ""} can now be chosen in any file control.`,
  "maybe-blank": (v: { path: string }) =>
    `${v.path} may be a blank or an acquisition. Choose it under “Blank stack” or “Stack”.`,
  "image-unplaced": (v: { path: string }) =>
    `${v.path}: It has too few frames for a phase stack. It can be chosen as a dark frame, regions or a mask.`,
  "photons-assumed": () => "Each curve was given a million photons.",
} satisfies Catalogue;

export const appNote = (...entry: Entry<typeof MESSAGES>) => findingIn(MESSAGES, "note", entry);
