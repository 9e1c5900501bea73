export { prepareReference } from "./phases/reference.js";
export type { DecayOptions } from "./decays/index.js";
export { assembleEnFace } from "./en-face.js";
export { estimateLifetime, estimateOxygen } from "./estimate.js";
export { inspectPixel } from "./inspect.js";
export type * from "./options.js";
export type { Probe } from "./probes/index.js";
export type * from "./results.js";
export type { SmoothingMethod, SmoothingOptions } from "./smoothing/index.js";
