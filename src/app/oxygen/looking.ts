import type { DecaysRequest } from "../worker/decays.js";
import type { OxygenRequest } from "../worker/oxygen.js";

/** What the user is looking at. It changes no result. */
export type Look = Pick<OxygenRequest, "point" | "layer" | "pixel" | "region" | "units"> &
  Pick<DecaysRequest, "decay">;

export interface Looking {
  look: Look;
  setLook: (changes: Partial<Look>) => void;
}
