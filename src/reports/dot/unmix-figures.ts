import { max, min, range, sum } from "d3-array";
import type { Volume } from "../../core/images.js";
import { INK } from "../../figures/drawing/surface.js";
import type { Figure } from "../../figures/figure.js";
import { assumedWaterMgPerCm3 } from "../../tomography/absorbers/model.js";
import type { Concentration } from "../../tomography/absorbers/quantities.js";
import { MAX_COST } from "../../tomography/absorbers/separation.js";
import { FIRST_NM, LAST_NM } from "../../tomography/absorbers/spectra.js";
import type { Chromophore } from "../../tomography/absorbers/types.js";
import type { Unmixed } from "./results.js";
import type { ShownMap } from "./slice-figures.js";
import { surveyMap, type MapExtremes } from "./slices.js";
import { CONCENTRATION_LOOKS } from "./unmix-quantities.js";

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

const LINES: Record<Chromophore, { name: string; colour: number }> = {
  hbo: { name: "HbO₂", colour: 1 },
  hbr: { name: "Hb", colour: 0 },
  water: { name: "Water", colour: 2 },
  lipid: { name: "Lipid", colour: 4 },
  collagen: { name: "Collagen", colour: 3 },
};

/** The measured μa over the spectrum that explains it. */
export function spectrumFigure(
  points: readonly SpectrumPoint[],
  { bulk, tissue }: Unmixed,
): Figure {
  const measuredNm = points.map(({ wavelengthNm }) => wavelengthNm);
  const x = range(
    Math.max(Math.min(...measuredNm) - MARGIN_NM, FIRST_NM),
    Math.min(Math.max(...measuredNm) + MARGIN_NM, LAST_NM) + 1,
  ).map((nm) => Math.min(nm, LAST_NM));
  const line = (component: Chromophore, amount: number) => ({
    x,
    y: x.map((nm) => amount * tissue.spectraAt(nm)[component]),
    style: "dashed" as const,
    ...LINES[component],
  });
  const parts = tissue.components.map((component) => line(component, bulk[component]));
  const water = assumedWaterMgPerCm3(tissue);
  if (water > 0) parts.push({ ...line("water", water), name: "Water (assumed)" });
  return {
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
            colour: INK,
          },
          { x, y: x.map((_, i) => sum(parts, ({ y }) => y[i])), name: "Sum", colour: INK },
          ...parts,
        ],
      },
    ],
  };
}

/** Colours span this share of the total to each side of the bulk, so that noise looks like no structure. */
const MIN_REACH = 0.12;

function reachOf(name: Concentration, hbt: number): number {
  if (name === "sto2") return MIN_REACH * 100;
  const isHaemoglobin = name === "hbo" || name === "hbr" || name === "hbt";
  return isHaemoglobin ? MIN_REACH * Math.abs(hbt) : MAX_COST[name];
}

export type UnmixedMap = ShownMap & { name: Concentration; survey: MapExtremes };

/** Each quantity's map, the most telling first. */
export async function concentrationMaps(
  volumes: Record<Concentration, Volume>,
  sensitivity: Volume,
  { results, bulk, quantities }: Unmixed,
): Promise<UnmixedMap[]> {
  const ofBlood = (["sto2", "hbt", "hbr", "hbo"] as const).filter((name) =>
    quantities.includes(name),
  );
  const subtitle = `From ${results.map(({ wavelengthNm }) => wavelengthNm).join(", ")} nm`;
  const maps: UnmixedMap[] = [];
  for (const name of new Set([...ofBlood, ...quantities])) {
    const { title, symbol, unit, colourMap } = CONCENTRATION_LOOKS[name];
    // A bulk with no haemoglobin has no saturation.
    const baseline = Number.isNaN(bulk[name]) ? 50 : bulk[name];
    const survey = await surveyMap(volumes[name], baseline);
    const reach = reachOf(name, bulk.hbt);
    const look = {
      title,
      subtitle,
      label: `${symbol} (${unit})`,
      colourMap,
      range: [
        min([survey.minimum, baseline - reach])!,
        max([survey.maximum, baseline + reach])!,
      ] as const,
      through: survey.focus,
      sensitivity,
    };
    maps.push({ name, symbol, volume: volumes[name], look, survey });
  }
  return maps;
}
