import { range, sum } from "d3-array";
import { renderFigure } from "../../figures/index.js";
import { assumedWaterMgPerCm3 } from "../../tomography/absorbers/model.js";
import { FIRST_NM, LAST_NM } from "../../tomography/absorbers/spectra.js";
import type { Component } from "../../tomography/absorbers/types.js";
import type { Unmixed } from "./unmix-bulk.js";

/** A bulk μa beside what the absorbers give, all per mm. */
export interface SpectrumPoint {
  folder: string;
  wavelengthNm: number;
  muaPerMm: number;
  muaSdPerMm: number;
  fittedPerMm: number;
}

/** How far the spectra reach past the wavelengths that were measured. */
const MARGIN_NM = 30;

const LINES: Record<Component, { name: string; colour: number }> = {
  hbo: { name: "HbO₂", colour: 1 },
  hbr: { name: "Hb", colour: 0 },
  water: { name: "Water", colour: 2 },
  lipid: { name: "Lipid", colour: 4 },
  collagen: { name: "Collagen", colour: 3 },
};

/** The measured μa over the spectrum that explains it, as a PNG file. */
export function spectrumFigure(
  points: readonly SpectrumPoint[],
  { bulk, tissue }: Unmixed,
): Promise<Uint8Array> {
  const measuredNm = points.map(({ wavelengthNm }) => wavelengthNm);
  const x = range(
    Math.max(Math.min(...measuredNm) - MARGIN_NM, FIRST_NM),
    Math.min(Math.max(...measuredNm) + MARGIN_NM, LAST_NM) + 1,
  ).map((nm) => Math.min(nm, LAST_NM));
  const line = (component: Component, amount: number) => ({
    x,
    y: x.map((nm) => amount * tissue.spectraAt(nm)[component]),
    style: "dashed" as const,
    ...LINES[component],
  });
  const parts = tissue.components.map((component) => line(component, bulk[component]));
  const water = assumedWaterMgPerCm3(tissue);
  if (water > 0) parts.push({ ...line("water", water), name: "Water (assumed)" });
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
          { x, y: x.map((_, i) => sum(parts, ({ y }) => y[i])), name: "Sum", colour: "#222222" },
          ...parts,
        ],
      },
    ],
  });
}
