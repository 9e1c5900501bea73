export { unmixHaemoglobin } from "./bulk.js";
export { unmixHaemoglobinMaps } from "./maps.js";
export type * from "./types.js";
