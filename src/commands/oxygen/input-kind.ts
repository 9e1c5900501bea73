// What a job's frames are, as far as its path and its flags tell.
import type { TypedJob } from "../options.js";
import { isCounterName } from "../reading-options.js";

export function isDecayTable(path: string): boolean {
  return /\.(csv|tsv|txt|asc|dat|xls[xm]?)$/i.test(path);
}

/** These hold phase steps if a frequency is given, and otherwise must state their gates or bins. */
const holdsEither = (path: string) => /\.(spe|ome\.(tiff?|btf|tf[28]))$/i.test(path);

/** Such a file may say how its frames were taken, so no flag has to. */
export const mayStateTiming = (path: string) =>
  isCounterName(path) || holdsEither(path) || /\.flif$/i.test(path);

export const readsStack = ({ input }: TypedJob) => !isDecayTable(input);

export const readsDecays = ({ input, settings }: TypedJob) =>
  isDecayTable(input) ||
  isCounterName(input) ||
  (holdsEither(input) && !("frequency" in settings)) ||
  "bin-width" in settings ||
  "gate-times" in settings;

export const readsPhases = (job: TypedJob) => !readsDecays(job);
