import { pairName, type Pair } from "../curves/types.js";

const MOST_NAMES = 6;

/** A share as a percentage with two digits, such as `0.35%`. */
export function percent(share: number): string {
  return `${Number((100 * share).toPrecision(2))}%`;
}

/** The first few of the pairs' names. */
export function listPairs(pairs: readonly Pair[]): string {
  const names = pairs.slice(0, MOST_NAMES).map(pairName).join(", ");
  return pairs.length > MOST_NAMES ? `${names} and ${pairs.length - MOST_NAMES} more` : names;
}

/** A number to three significant digits, for a message. */
export function brief(value: number): string {
  return String(Number(value.toPrecision(3)));
}

/** The setup's unit of length, in which messages give lengths and coefficients. */
export interface LengthUnit {
  lengthUnit: string;
  lengthUnitMm: number;
}

export function unitOf({
  setup,
  lengthUnitMm,
}: {
  setup: { units: { length: string } };
  lengthUnitMm: number;
}): LengthUnit {
  return { lengthUnit: setup.units.length, lengthUnitMm };
}

/** A length in mm, as the setup would write it, with its unit. */
export function wordLength({ lengthUnit, lengthUnitMm }: LengthUnit, lengthMm: number): string {
  return `${brief(lengthMm / lengthUnitMm)} ${lengthUnit}`;
}
