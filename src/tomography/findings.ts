import { Findings } from "../core/findings.js";
import { FIT_MESSAGES } from "./messages/fit.js";
import { IMAGE_MESSAGES } from "./messages/image.js";
import { MEASUREMENT_MESSAGES } from "./messages/measurements.js";
import { REGIONS_MESSAGES } from "./messages/regions.js";
import { SETUP_MESSAGES } from "./messages/setup.js";

const MESSAGES = {
  ...SETUP_MESSAGES,
  ...MEASUREMENT_MESSAGES,
  ...FIT_MESSAGES,
  ...IMAGE_MESSAGES,
  ...REGIONS_MESSAGES,
};

/** What a simulation, a fit or a reconstruction finds in its data. */
export class TomographyFindings extends Findings<typeof MESSAGES> {
  constructor(force?: boolean) {
    super(MESSAGES, force);
  }
}
