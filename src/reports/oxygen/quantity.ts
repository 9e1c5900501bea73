import { timesPowerOfTen } from "../../core/units.js";
import { formatWithError } from "../../figures/format.js";

/** What a command maps. It also names the main map's files. */
export type Quantity = "po2" | "lifetime";

/** What is known of a region or of one decay. */
export interface OxygenEstimate {
  lifetimeSeconds: number;
  lifetimeSeSeconds: number;
  po2MmHg?: number;
  po2SeMmHg?: number;
}

/** How a quantity is shown to people. */
export interface Display {
  quantity: Quantity;
  name: string;
  unit: string;
  /** The name with the unit. */
  label: string;
  /** From the map's unit, mmHg or µs, to the one shown. */
  unitFactor: number;
}

export function toMicroseconds(seconds: number): number {
  return timesPowerOfTen(seconds, 6);
}

/** `typical` is in the map's unit. Fluorescence is shown in ns, and phosphorescence in µs. */
export function displayOf(quantity: Quantity, typical: number): Display {
  const inNanoseconds = quantity === "lifetime" && Math.abs(typical) < 1;
  const [name, unit] =
    quantity === "po2" ? ["pO₂", "mmHg"] : ["Lifetime", inNanoseconds ? "ns" : "µs"];
  return { quantity, name, unit, label: `${name} (${unit})`, unitFactor: inNanoseconds ? 1000 : 1 };
}

/** The display that suits the first of these estimates that has a value. */
export function displayFor(
  quantity: Quantity,
  estimates: readonly Partial<OxygenEstimate>[],
): Display {
  const known = estimates.find(({ lifetimeSeconds }) => Number.isFinite(lifetimeSeconds));
  return displayOf(quantity, toMicroseconds(known?.lifetimeSeconds ?? NaN));
}

/** A value and its standard error, in the unit shown. */
export function valueOf(display: Display, estimate: Partial<OxygenEstimate>): [number, number] {
  const { po2MmHg = NaN, po2SeMmHg = NaN } = estimate;
  if (display.quantity === "po2")
    return [display.unitFactor * po2MmHg, display.unitFactor * po2SeMmHg];
  const show = (seconds = NaN) => display.unitFactor * toMicroseconds(seconds);
  return [show(estimate.lifetimeSeconds), show(estimate.lifetimeSeSeconds)];
}

export function describeEstimate(display: Display, estimate: Partial<OxygenEstimate>): string {
  const [value, error] = valueOf(display, estimate);
  return Number.isFinite(value) ? `${formatWithError(value, error)} ${display.unit}` : "no signal";
}
