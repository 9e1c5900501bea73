// How each result of unmixing is named and shown.
import { formatWithError } from "../../figures/format.js";
import type { ColourMapName } from "../../figures/index.js";
import type { ByQuantity, Concentration } from "../../tomography/absorbers/quantities.js";

interface Look {
  title: string;
  symbol: string;
  unit: string;
  /** The unit in plain letters, for files. */
  plainUnit: string;
  colourMap: ColourMapName;
}

const MOLAR = { unit: "µM", plainUnit: "uM", colourMap: "inferno" } as const;
const MASS = { unit: "mg/cm³", plainUnit: "mg/cm3", colourMap: "inferno" } as const;

export const CONCENTRATION_LOOKS: Record<Concentration, Look> = {
  hbo: { title: "Oxyhaemoglobin", symbol: "HbO₂", ...MOLAR },
  hbr: { title: "Deoxyhaemoglobin", symbol: "Hb", ...MOLAR },
  hbt: { title: "Total haemoglobin", symbol: "HbT", ...MOLAR },
  sto2: {
    title: "Oxygen saturation",
    symbol: "StO₂",
    unit: "%",
    plainUnit: "percent",
    colourMap: "viridis",
  },
  water: { title: "Water", symbol: "water", ...MASS },
  lipid: { title: "Lipid", symbol: "lipid", ...MASS },
  collagen: { title: "Collagen", symbol: "collagen", ...MASS },
};

/** The concentrations in one part of the medium, with standard errors if its μa had any. */
export interface Concentrations extends ByQuantity {
  errors?: ByQuantity;
}

/** For the summary: `hbo`, `hboSd` and so on. */
export function concentrationRecord(
  estimate: Concentrations,
  quantities: readonly Concentration[],
) {
  const { errors } = estimate;
  const entries = quantities.flatMap((name) => [
    [name, estimate[name]] as const,
    ...(errors ? [[`${name}Sd`, errors[name]] as const] : []),
  ]);
  return Object.fromEntries(entries);
}

export const formatEstimate = (estimate: Concentrations, name: Concentration) =>
  formatWithError(estimate[name] ?? NaN, estimate.errors?.[name] ?? NaN);
