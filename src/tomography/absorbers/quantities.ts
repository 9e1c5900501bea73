// The absorbers, and the results that each one gives.
import type { Absorber, Chromophore, Composition } from "./types.js";

export const ABSORBERS: readonly Absorber[] = ["haemoglobin", "water", "lipid", "collagen"];

export type Concentration = keyof Composition<Absorber>;

/** A value for each quantity of the absorbers that were fitted. */
export type ByQuantity<Value = number> = Partial<Record<Concentration, Value>>;

export const componentsOf = (absorbers: readonly Absorber[]): Chromophore[] =>
  absorbers.flatMap((name): Chromophore[] => (name === "haemoglobin" ? ["hbo", "hbr"] : [name]));

export const quantitiesOf = (absorbers: readonly Absorber[]): Concentration[] =>
  absorbers.flatMap((name): Concentration[] =>
    name === "haemoglobin" ? ["hbo", "hbr", "hbt", "sto2"] : [name],
  );

/** The absorbers that are measured in mg/cm³. */
export const byMass = (absorbers: readonly Absorber[]) =>
  absorbers.filter((name) => name !== "haemoglobin");
