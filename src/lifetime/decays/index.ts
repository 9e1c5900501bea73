export {
  fitDecays,
  type DecayFitOptions,
  type DecayFits,
  type PointDecay,
  type PointFit,
} from "./points.js";
export type { DecayOptions } from "./timing.js";
