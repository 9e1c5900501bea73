// How each map is named, and the units that it can be shown in.
import { formatWithError } from "../../figures/format.js";
import {
  displayOf,
  toMicroseconds,
  type Estimate,
  type Quantity,
} from "../../jobs/oxygen/quantity.js";
import type { Layer, OxygenView } from "../worker/oxygen.js";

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

export const LAYERS: Record<Layer, { name: string; dimension: Dimension }> = {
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

interface Shown {
  unit: string;
  factor: number;
  /** The name with the unit. */
  label: string;
  units: string[];
}

export function shownAs(layer: Layer, chosen: ChosenUnits, { field }: OxygenView): Shown {
  const { name, dimension } = LAYERS[layer];
  const factors: Record<string, number> = UNITS[dimension];
  const units = Object.keys(factors);
  const usual =
    dimension === "lifetime"
      ? displayOf(dimension, toMicroseconds(field.lifetimeSeconds ?? NaN)).unit
      : units[0];
  const unit = chosen[dimension] ?? usual;
  return { unit, units, factor: factors[unit], label: unit ? `${name} (${unit})` : name };
}

/** A region's value and its standard error, in the map's stored unit. */
export function estimateOf(quantity: Quantity, row: Partial<Estimate>): [number, number] {
  if (quantity === "po2") return [row.po2MmHg ?? NaN, row.po2SeMmHg ?? NaN];
  return [toMicroseconds(row.lifetimeSeconds ?? NaN), toMicroseconds(row.lifetimeSeSeconds ?? NaN)];
}

export function formatEstimate(
  [value, error]: readonly [number, number],
  { factor }: Shown,
): string {
  return formatWithError(value * factor, error * factor);
}
