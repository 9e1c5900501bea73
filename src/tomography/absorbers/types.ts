import type { Remarks } from "../../core/finding.js";
import type { NumericArray, Volume } from "../../core/images.js";

/** The absorption coefficient μa at one wavelength. */
export interface Absorption<Value = number> {
  /** From 600 to 1000. */
  wavelengthNm: number;
  /** Per `lengthUnit`. */
  mua: Value;
  /** `mm` (the default), `cm`, `m` or `um`. */
  lengthUnit?: string | undefined;
}

/** A bulk μa, perhaps with its standard error. */
export interface BulkAbsorption extends Absorption {
  muaError?: number | undefined;
}

/** A map of μa. */
export type AbsorptionMap = Absorption<Volume<NumericArray>>;

/** The settings of `unmixHaemoglobin` and `unmixHaemoglobinMaps`. */
export interface UnmixOptions {
  /** The share of the tissue that is water, from 0 to 1. Default 0.7. */
  water?: number | undefined;
  /** Turns refusals into warnings. */
  force?: boolean | undefined;
}

/** Concentrations and saturation, as numbers or as maps. */
export interface Haemoglobin<Value = number> {
  /** Oxyhaemoglobin, in µM. */
  hbo: Value;
  /** Deoxyhaemoglobin, in µM. */
  hbr: Value;
  /** Their total, in µM. */
  hbt: Value;
  /** Oxygen saturation in percent. It is never clipped, and is NaN where the total is not above 0. */
  sto2: Value;
}

/** What `unmixHaemoglobin` returns. */
export interface BulkHaemoglobin extends Haemoglobin, Remarks {
  /**
   * Standard errors, from those of μa and from any disagreement among three or more wavelengths.
   * NaN with neither. They do not cover a wrong `water`, or other absorbers.
   */
  errors: Haemoglobin;
  /** The μa that the result gives at each wavelength, in that entry's unit. */
  fitted: number[];
}

/** What `unmixHaemoglobinMaps` returns. The maps are NaN wherever a μa is. */
export interface HaemoglobinMaps extends Haemoglobin<Volume>, Remarks {}
