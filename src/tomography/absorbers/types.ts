import type { Remarks } from "../../core/finding.js";
import type { NumericArray, Volume } from "../../core/images.js";

/** What can be fitted. `haemoglobin` is its two forms. */
export type Absorber = "haemoglobin" | "water" | "lipid" | "collagen";

/** What has a spectrum and a concentration of its own. */
export type Chromophore = "hbo" | "hbr" | Exclude<Absorber, "haemoglobin">;

/** The absorption coefficient μa at one wavelength. */
export interface Absorption<Value = number> {
  /** From 600 to 1100. */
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
export interface AbsorptionMap extends Absorption<Volume<NumericArray>> {
  /** A typical error, such as the bulk's. It only weighs the wavelengths, and not for haemoglobin alone. */
  muaError?: number | undefined;
}

/** The settings of `unmixHaemoglobin` and `unmixHaemoglobinMaps`. */
export interface UnmixOptions<Fitted extends Absorber = "haemoglobin"> {
  /** What to fit. Default: haemoglobin alone. */
  absorbers?: readonly Fitted[] | undefined;
  /**
   * The share of the tissue that is water, from 0 to 1, where water is not fitted. Default 0.7, or 0
   * where haemoglobin is not fitted either.
   */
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

/** The results for these absorbers. Water, lipid and collagen are in mg/cm³. */
export type Composition<Fitted extends Absorber, Value = number> = Record<
  Exclude<Fitted, "haemoglobin">,
  Value
> &
  ("haemoglobin" extends Fitted ? Haemoglobin<Value> : unknown);

/** What `unmixHaemoglobin` returns. */
export type BulkHaemoglobin<Fitted extends Absorber = "haemoglobin"> = Composition<Fitted> &
  Remarks & {
    /**
     * Standard errors, from those of μa and from the misfit where there are wavelengths to spare. NaN
     * with neither. They do not cover a wrong `water`, or what other absorbers add without misfit.
     */
    errors: Composition<Fitted>;
    /** The μa that the result gives at each wavelength, in that entry's unit. */
    fitted: number[];
    /** Each μa's standard error once the misfit is added. Maps given these are weighed as the bulk was. */
    muaErrors: number[];
  };

/** What `unmixHaemoglobinMaps` returns. The maps are NaN wherever a μa is. */
export type HaemoglobinMaps<Fitted extends Absorber = "haemoglobin"> = Composition<Fitted, Volume> &
  Remarks;
