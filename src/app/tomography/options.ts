// The screen's settings: those of `dot fit` and `dot reconstruct` in one table.
import { FIT_OPTIONS, RECONSTRUCT_OPTIONS } from "../../commands/dot/options.js";

const { regions, unknowns, prior, irf } = RECONSTRUCT_OPTIONS;

/** Groups stand in the order of their first rows. */
export const TOMOGRAPHY_OPTIONS = {
  ...FIT_OPTIONS,
  ...RECONSTRUCT_OPTIONS,
  series: { ...FIT_OPTIONS.series, group: irf.group },
  regions: {
    ...regions,
    help: "Known anatomy as a label image, or in 2D as ImageJ ROIs. A fit gives each label its own μa and μs′, and an image does not smooth across them.",
  },
  unknowns: { ...unknowns, group: prior.group },
};
