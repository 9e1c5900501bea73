// What a job's frames are, as far as its path and its flags tell.
import type { TypedJob } from "../options.js";

export function isDecayTable(path: string): boolean {
  return /\.(csv|tsv|txt|asc|dat)$/i.test(path);
}

export const readsStack = ({ input }: TypedJob) => !isDecayTable(input);

export const readsDecays = ({ input, settings }: TypedJob) =>
  isDecayTable(input) || "bin-width" in settings || "gate-times" in settings;

export const readsPhases = (job: TypedJob) => !readsDecays(job);
