export { unmixHaemoglobin } from "./bulk.js";
export { unmixHaemoglobinMaps } from "./maps.js";
export type {
  Absorber,
  Absorption,
  AbsorptionMap,
  BulkAbsorption,
  BulkHaemoglobin,
  Composition,
  Haemoglobin,
  HaemoglobinMaps,
  UnmixOptions,
} from "./types.js";
