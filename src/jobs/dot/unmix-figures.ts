import { range } from "d3-array";
import { renderFigure, type ColourMapName } from "../../figures/index.js";
import type { BulkHaemoglobin, Haemoglobin } from "../../tomography/absorbers/index.js";
import { absorbersAt, FIRST_NM, LAST_NM } from "../../tomography/absorbers/spectra.js";
import { absorptionOf } from "../../tomography/absorbers/unmixing.js";

export type Pigment = keyof Haemoglobin;

interface Look {
  title: string;
  symbol: string;
  unit: string;
  /** The unit in plain letters, for files. */
  plainUnit: string;
  colourMap: ColourMapName;
}

const CONCENTRATION = { unit: "µM", plainUnit: "uM", colourMap: "inferno" } as const;

export const PIGMENTS: Haemoglobin<Look> = {
  hbo: { title: "Oxyhaemoglobin", symbol: "HbO₂", ...CONCENTRATION },
  hbr: { title: "Deoxyhaemoglobin", symbol: "Hb", ...CONCENTRATION },
  hbt: { title: "Total haemoglobin", symbol: "HbT", ...CONCENTRATION },
  sto2: {
    title: "Oxygen saturation",
    symbol: "StO₂",
    unit: "%",
    plainUnit: "percent",
    colourMap: "viridis",
  },
};

export const PIGMENT_NAMES = ["hbo", "hbr", "hbt", "sto2"] as const;

/** A bulk μa beside what the haemoglobin gives, all per mm. */
export interface SpectrumPoint {
  folder: string;
  wavelengthNm: number;
  muaPerMm: number;
  muaSdPerMm: number;
  fittedPerMm: number;
}

/** How far the spectra reach past the wavelengths that were measured. */
const MARGIN_NM = 30;

/** The measured μa over the spectrum that explains it, as a PNG file. */
export function spectrumFigure(
  points: readonly SpectrumPoint[],
  bulk: BulkHaemoglobin,
  water: number,
): Promise<Uint8Array> {
  const measuredNm = points.map(({ wavelengthNm }) => wavelengthNm);
  const x = range(
    Math.max(Math.min(...measuredNm) - MARGIN_NM, FIRST_NM),
    Math.min(Math.max(...measuredNm) + MARGIN_NM, LAST_NM),
  );
  const spectrum = (hbo: number, hbr: number, water: number) =>
    x.map((nm) => absorptionOf({ hbo, hbr }, water, absorbersAt(nm)));
  return renderFigure({
    title: "Bulk absorption and its parts",
    panels: [
      {
        kind: "plot",
        x: { label: "Wavelength (nm)" },
        y: { label: "μa (mm⁻¹)" },
        series: [
          {
            x: measuredNm,
            y: points.map((point) => point.muaPerMm),
            error: points.map((point) => point.muaSdPerMm || 0),
            style: "points",
            name: "Measured",
            colour: "#222222",
          },
          { x, y: spectrum(bulk.hbo, bulk.hbr, water), name: "Sum", colour: "#222222" },
          { x, y: spectrum(bulk.hbo, 0, 0), name: PIGMENTS.hbo.symbol, style: "dashed", colour: 1 },
          { x, y: spectrum(0, bulk.hbr, 0), name: PIGMENTS.hbr.symbol, style: "dashed", colour: 0 },
          { x, y: spectrum(0, 0, water), name: "Water", style: "dashed", colour: 2 },
        ],
      },
    ],
  });
}
