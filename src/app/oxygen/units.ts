// How each map is named, and the units that it can be shown in.
import {
  displayFor,
  type Display,
  type OxygenEstimate,
  type Quantity,
} from "../../reports/oxygen/quantity.js";
import type { Maps } from "../../lifetime/index.js";

export type MapLayer = keyof Maps;

/** Each unit's factor from the stored one. */
const UNITS = {
  po2: { mmHg: 1, kPa: 0.133322387415 },
  lifetime: { ns: 1000, µs: 1, ms: 0.001 },
  phase: { "°": 1, rad: Math.PI / 180 },
  modulation: { "": 1 },
  share: { "": 1, "%": 100 },
  intensity: { counts: 1 },
};

type Dimension = keyof typeof UNITS;

export const LAYERS: Record<MapLayer, { name: string; dimension: Dimension }> = {
  po2: { name: "pO₂", dimension: "po2" },
  po2Sd: { name: "pO₂ SD", dimension: "po2" },
  lifetime: { name: "Lifetime", dimension: "lifetime" },
  lifetimeSd: { name: "Lifetime SD", dimension: "lifetime" },
  share1: { name: "Share 1", dimension: "share" },
  share1Sd: { name: "Share 1 SD", dimension: "share" },
  share2: { name: "Share 2", dimension: "share" },
  share2Sd: { name: "Share 2 SD", dimension: "share" },
  share3: { name: "Share 3", dimension: "share" },
  share3Sd: { name: "Share 3 SD", dimension: "share" },
  phase: { name: "Phase", dimension: "phase" },
  modulation: { name: "Modulation", dimension: "modulation" },
  intensity: { name: "Intensity", dimension: "intensity" },
};

export type ChosenUnits = Partial<Record<Dimension, string>>;

/** How a map is shown, with the other units that it could have. `typical` sets a lifetime's usual one. */
export function shownAs<Name extends MapLayer>(
  layer: Name,
  chosen: ChosenUnits,
  typical: Partial<OxygenEstimate>,
): Omit<Display, "quantity"> & { quantity: Name; units: string[] } {
  const { name, dimension } = LAYERS[layer];
  const factors: Record<string, number> = UNITS[dimension];
  const units = Object.keys(factors);
  const usual = dimension === "lifetime" ? displayFor(dimension, [typical]).unit : units[0];
  const unit = chosen[dimension] ?? usual;
  const label = unit ? `${name} (${unit})` : name;
  return { quantity: layer, name, unit, units, label, unitFactor: factors[unit] };
}

/** The columns of a table: pO2 if there is a probe, and the lifetime. */
export function displaysOf(
  quantity: Quantity,
  chosen: ChosenUnits,
  typical: Partial<OxygenEstimate>,
): Display[] {
  const quantities: Quantity[] = quantity === "po2" ? ["po2", "lifetime"] : ["lifetime"];
  return quantities.map((each) => shownAs(each, chosen, typical));
}
