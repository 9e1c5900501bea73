// The linear model of μa at some wavelengths, from checked input.
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { LENGTH, unitExponent } from "../../core/units.js";
import { ABSORBERS, componentsOf } from "./quantities.js";
import { bloodSpectraAt, PURE_WATER_MG_PER_CM3, tissueSpectraAt, type Spectra } from "./spectra.js";
import type { Absorber, BulkAbsorption, Chromophore, UnmixOptions } from "./types.js";

export const DEFAULT_WATER = 0.7;

/** What is fitted and what is assumed. */
export interface Tissue {
  absorbers: Absorber[];
  components: Chromophore[];
  /** The share of the tissue that is taken to be water. Undefined if water is fitted. */
  waterShare: number | undefined;
  /** Such fits use Prahl's and Segelstein's spectra, and weigh all wavelengths alike. */
  isHaemoglobinAlone: boolean;
  spectraAt: (wavelengthNm: number) => Spectra;
}

export interface SpectralModel extends Tissue {
  wavelengthsNm: readonly number[];
  /** For each component, what a unit of it absorbs per mm at each wavelength. */
  columns: number[][];
  /** What the assumed water absorbs at each wavelength. */
  assumedPerMm: number[];
}

function checkAbsorbers(given: unknown): Absorber[] {
  const isKnown = (name: unknown) => ABSORBERS.some((known) => known === name);
  if (Array.isArray(given) && given.length > 0 && given.every(isKnown))
    return ABSORBERS.filter((name) => given.includes(name));
  throw new LumitauError(
    "invalid-option",
    words`${option("absorbers")} is ${JSON.stringify(given)}, but must be a list of one or more of ${ABSORBERS.join(", ")}.`,
  );
}

function checkWater(absorbers: readonly Absorber[], water: number | undefined): number | undefined {
  const isFitted = absorbers.includes("water");
  if (water === undefined) {
    // What has no blood is a sample such as lard, and not ordinary tissue.
    return isFitted ? undefined : absorbers.includes("haemoglobin") ? DEFAULT_WATER : 0;
  }
  if (isFitted) {
    throw new LumitauError(
      "invalid-option",
      words`${option("water")} fixes the water, but ${option("absorbers")} asks for it to be fitted. Leave it out of one of them.`,
    );
  }
  if (typeof water === "number" && water >= 0 && water <= 1) return water;
  throw new LumitauError(
    "invalid-option",
    words`${option("water")} is ${String(water)}, but must be a fraction from 0 to 1, such as 0.7.`,
  );
}

export function tissueOf(options: UnmixOptions<Absorber>): Tissue {
  const absorbers = checkAbsorbers(options.absorbers ?? ["haemoglobin"]);
  const isHaemoglobinAlone = absorbers.every((name) => name === "haemoglobin");
  return {
    absorbers,
    components: componentsOf(absorbers),
    waterShare: checkWater(absorbers, options.water),
    isHaemoglobinAlone,
    spectraAt: isHaemoglobinAlone ? bloodSpectraAt : tissueSpectraAt,
  };
}

export const assumedWaterMgPerCm3 = ({ waterShare = 0 }: Tissue) =>
  waterShare * PURE_WATER_MG_PER_CM3;

export function spectralModel(tissue: Tissue, wavelengthsNm: readonly number[]): SpectralModel {
  const spectra = wavelengthsNm.map((nm) => tissue.spectraAt(nm));
  const repeated = wavelengthsNm.find((nm, i) => wavelengthsNm.indexOf(nm) < i);
  if (repeated !== undefined) {
    const fault = `${repeated} nm is given twice. Give one result for each wavelength.`;
    throw new LumitauError("invalid-input", fault);
  }
  return {
    ...tissue,
    wavelengthsNm,
    columns: tissue.components.map((name) => spectra.map((each) => each[name])),
    assumedPerMm: spectra.map(({ water }) => assumedWaterMgPerCm3(tissue) * water),
  };
}

/** The part of each μa per mm that the fitted absorbers must explain. */
export const lessAssumed = ({ assumedPerMm }: SpectralModel, muaPerMm: readonly number[]) =>
  muaPerMm.map((mua, i) => mua - assumedPerMm[i]);

type Entry = Omit<BulkAbsorption, "mua">;

export const listWavelengths = (entries: readonly Entry[]) =>
  Array.from(entries ?? [], (entry) => entry?.wavelengthNm);

/** What an entry's values are multiplied by to be per mm. */
export function perMmFactor({ lengthUnit = "mm" }: Entry): number {
  const exponent = unitExponent(String(lengthUnit), LENGTH);
  if (exponent !== undefined) return 10 ** (-3 - exponent);
  throw new LumitauError(
    "invalid-input",
    `The length unit is "${String(lengthUnit)}", but must be mm, cm, m or um.`,
  );
}

/** The variance of an entry's μa per mm. NaN if it states none. */
export function varianceOf(entry: Entry): number {
  const error = entry.muaError ?? NaN;
  if (typeof error === "number" && !(error < 0 || error === Infinity))
    return (error * perMmFactor(entry)) ** 2;
  const fault = `muaError at ${entry.wavelengthNm} nm is ${String(error)}, but must be a finite number of 0 or more.`;
  throw new LumitauError("invalid-input", fault);
}
