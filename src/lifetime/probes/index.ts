export { checkProbe } from "./check.js";
export { oxygenFromLifetime, oxygenSlope, prepareProbe } from "./oxygen.js";
export { describeProbe, type Probe } from "./probe.js";
export { applyProbe } from "./use.js";
