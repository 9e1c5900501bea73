// The screen's settings: those of `oxygen`, grouped as they are looked for.
import { OXYGEN_OPTIONS } from "../../commands/oxygen/options.js";

const { framesPerPoint, scansPerPoint, enFace } = OXYGEN_OPTIONS;

/** What makes a series stands with the other settings of one. */
export const SCREEN_OPTIONS = {
  ...OXYGEN_OPTIONS,
  framesPerPoint: { ...framesPerPoint, group: enFace.group },
  scansPerPoint: { ...scansPerPoint, group: enFace.group },
};
