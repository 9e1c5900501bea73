// The linear map from μa at some wavelengths to the two concentrations.
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { pseudoInverse } from "../../core/small-matrix.js";
import { LENGTH, unitExponent } from "../../core/units.js";
import { WAVELENGTH_REMEDY, type HaemoglobinFindings } from "./messages.js";
import { absorbersAt, type Absorbers } from "./spectra.js";
import type { Absorption, UnmixOptions } from "./types.js";

export const DEFAULT_WATER = 0.7;

/** Ordinary tissue in µM, on which a set of wavelengths is judged. */
const TYPICAL = { hbo: 42, hbr: 18 };
/** The points of saturation that 1% of error in μa may cost. At 690 and 830 nm it costs 0.6. */
const COST = { doubtful: 2.5, useless: 5 };

export interface Unmixing {
  water: number;
  absorbers: Absorbers[];
  /** What each μa is multiplied by to be per mm. */
  toPerMm: number[];
  /** µM of each haemoglobin for each wavelength's μa per mm, less the water's. */
  weights: Record<"hbo" | "hbr", number[]>;
}

export type Concentrations = Record<"hbo" | "hbr", number>;

/** Per mm. */
export function absorptionOf(
  { hbo, hbr }: Concentrations,
  water: number,
  absorbers: Absorbers,
): number {
  return hbo * absorbers.hbo + hbr * absorbers.hbr + water * absorbers.water;
}

/** The points by which saturation moves with each wavelength's μa per mm. */
export function saturationWeights({ weights }: Unmixing, { hbo, hbr }: Concentrations): number[] {
  return weights.hbo.map(
    (weight, i) => (100 * (hbr * weight - hbo * weights.hbr[i])) / (hbo + hbr) ** 2,
  );
}

/** What a value per this unit is multiplied by to be per mm. */
function perMmFactor(lengthUnit: unknown = "mm"): number {
  const exponent = unitExponent(String(lengthUnit), LENGTH);
  if (exponent !== undefined) return 10 ** (-3 - exponent);
  throw new LumitauError(
    "invalid-input",
    `The length unit is "${String(lengthUnit)}", but must be mm, cm, m or um.`,
  );
}

function checkWavelengths(absorptions: readonly Absorption<unknown>[]): number[] {
  const wavelengths = Array.from(absorptions ?? [], (entry) => entry?.wavelengthNm);
  if (wavelengths.length < 2) {
    const fault = `Telling the two haemoglobins apart needs μa at two or more wavelengths, but it is given at ${wavelengths.length}.`;
    throw new LumitauError("invalid-input", fault);
  }
  const repeated = wavelengths.find((nm, i) => wavelengths.indexOf(nm) < i);
  if (repeated === undefined) return wavelengths;
  throw new LumitauError(
    "invalid-input",
    `${repeated} nm is given twice. Give one result for each wavelength.`,
  );
}

export function designUnmixing(
  absorptions: readonly Absorption<unknown>[],
  { water = DEFAULT_WATER }: UnmixOptions,
  findings: HaemoglobinFindings,
): Unmixing {
  if (!(typeof water === "number" && water >= 0 && water <= 1)) {
    throw new LumitauError(
      "invalid-option",
      words`${option("water")} is ${String(water)}, but must be a fraction from 0 to 1, such as 0.7.`,
    );
  }
  const wavelengths = checkWavelengths(absorptions);
  const absorbers = wavelengths.map(absorbersAt);

  const inverse = pseudoInverse([absorbers.map(({ hbo }) => hbo), absorbers.map(({ hbr }) => hbr)]);
  if (!inverse) {
    const fault = `The wavelengths ${wavelengths.join(", ")} nm cannot separate HbO2 from Hb.`;
    throw new LumitauError("invalid-input", `${fault} ${WAVELENGTH_REMEDY}`);
  }
  const toPerMm = absorptions.map(({ lengthUnit }) => perMmFactor(lengthUnit));
  const unmixing = { water, absorbers, toPerMm, weights: { hbo: inverse[0], hbr: inverse[1] } };
  const cost = Math.hypot(
    ...saturationWeights(unmixing, TYPICAL).map(
      (weight, i) => 0.01 * weight * absorptionOf(TYPICAL, water, absorbers[i]),
    ),
  );
  const values = { wavelengthsNm: wavelengths, costPoints: cost };
  if (cost > COST.useless) findings.refuse("wavelengths-unsuitable", values);
  else if (cost > COST.doubtful) findings.warn("wavelengths-poor", values);
  return unmixing;
}
