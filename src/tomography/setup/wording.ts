import { significant } from "../../core/numbers.js";
import { listFirst } from "../../core/wording.js";
import { pairName, type Pair } from "../curves/types.js";

const MAX_NAMES = 6;

/** The first few of the pairs' names. */
export function listPairs(pairs: readonly Pair[]): string {
  return listFirst(pairs.map(pairName), MAX_NAMES);
}

/** A number to three significant digits, for a message. */
export function brief(value: number): string {
  return String(significant(value, 3));
}

/** The setup's unit of length, in which messages give lengths and coefficients. */
export interface LengthUnit {
  lengthUnit: string;
  lengthUnitMm: number;
}

export function lengthUnitOf({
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
