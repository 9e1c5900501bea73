// The parts of a reconstruction's report that a bulk fit's lacks.
import {
  embeddedFigure,
  formatNumber,
  formatWithError,
  html,
  paragraph,
  renderFigure,
  section,
  table,
  type Html,
} from "../../figures/index.js";
import { DETECTION } from "../../tomography/image/detection.js";
import type { Reconstruction } from "../../tomography/image/results.js";
import { convergenceFigure } from "./fit-figures.js";
import { printed, type MapGeometry } from "./geometry.js";
import {
  coefficientMaps,
  coefficientLabel,
  limitMaps,
  COEFFICIENT_LOOKS,
  sensitivityMap,
  type ImageRecord,
} from "./image-figures.js";
import { MIN_SENSITIVITY } from "./planes.js";
import type { RegionRecord, Exhibit } from "./results.js";
import { layersFigure, sliceFigure } from "./slice-figures.js";

const MIN_PERCENT = `${100 * MIN_SENSITIVITY}%`;

const sideBySide = (figures: Html[]) =>
  html`<div style="display: flex; flex-wrap: wrap; column-gap: 1rem">${figures}</div>`;

export async function mapsExhibit(
  image: Reconstruction,
  record: ImageRecord,
  subtitle: string,
): Promise<Exhibit> {
  const is3D = record.grid.shape.length === 3;
  const [files, figures]: [Exhibit["files"], Html[]] = [[], []];
  for (const { name, volume, look } of coefficientMaps(image, record, subtitle)) {
    const png = await renderFigure(sliceFigure(volume, record, look));
    files.push({ name: `${name}.png`, content: png });
    const caption = is3D ? "Slices through the largest departure from the bulk." : "";
    figures.push(embeddedFigure(png, `${caption} The values are in ${name}.tif.`.trim()));
    if (!is3D) continue;
    figures.push(
      embeddedFigure(
        await renderFigure(layersFigure(volume, record, look)),
        "The same map, layer by layer.",
      ),
    );
  }
  const fibres = is3D
    ? "White fibres lie in the slice, and grey ones are projected onto it."
    : "Marks show the fibres.";
  const key = paragraph(
    `${fibres} Where a dashed line is drawn, the data say next to nothing beyond it. Diffuse light blurs an inclusion and lowers its contrast, so a peak usually understates it.`,
  );
  return { files, section: section("Maps", key, sideBySide(figures)) };
}

export async function detectionExhibit(
  image: Reconstruction,
  record: ImageRecord,
  subtitle: string,
): Promise<Exhibit> {
  const [files, figures]: [Exhibit["files"], Html[]] = [[], []];
  for (const { of, name, volume, look } of await limitMaps(image, record, subtitle)) {
    const [level, { symbol, unit }] = [image.bulk[of], COEFFICIENT_LOOKS[of]];
    const detectable = record.maps[of]?.detectable ?? NaN;
    const png = await renderFigure(sliceFigure(volume, record, look));
    files.push({ name: `${name}.png`, content: png });
    const limit = `${formatNumber(detectable, 2)} ${unit(record.units)}`;
    const caption = `Where ${symbol} changed most, it is ${limit}, or ${formatNumber((100 * detectable) / level, 2)}% of the bulk. The values are in ${name}.tif.`;
    figures.push(embeddedFigure(png, caption));
  }
  const shape = record.grid.shape.length === 3 ? "sphere" : "disc";
  const key = paragraph(
    `At each place, the smallest change in a ${shape} ${DETECTION.diameterMm} mm across that these curves would show at ${DETECTION.sigmas} standard errors. A flat map rules out no smaller change, and it takes a larger one to show its place and shape. The colours end at the bulk's own value, beyond which a place is out of reach.`,
  );
  return { files, section: section("What these curves could show", key, sideBySide(figures)) };
}

export async function sensitivityExhibit(
  image: Reconstruction,
  record: ImageRecord,
  subtitle: string,
): Promise<Exhibit> {
  const { volume, look } = sensitivityMap(image, record, subtitle);
  const png = await renderFigure(sliceFigure(volume, record, look));
  const caption = `How much of the fitted light passes each place. Below ${MIN_PERCENT} (−2, dashed) the data say next to nothing, and the maps show the prior.`;
  return {
    files: [{ name: "sensitivity.png", content: png }],
    section: section("Where the data say nothing", embeddedFigure(png, caption)),
  };
}

export function describeSteps({ history, converged }: Reconstruction): string {
  return `${history.at(-1)?.iteration ?? 0}, ${converged ? "settled" : "still changing"}`;
}

export async function convergenceExhibit(
  image: Reconstruction,
  subtitle: string,
): Promise<Exhibit> {
  const png = await renderFigure(convergenceFigure(image.history, subtitle));
  const caption = `The objective is the data term, which is half of χ², plus the prior. Steps: ${describeSteps(image)}.`;
  return {
    files: [{ name: "convergence.png", content: png }],
    section: section("Convergence", embeddedFigure(png, caption)),
  };
}

export function regionsSection(
  regions: readonly RegionRecord[],
  { units, grid }: MapGeometry,
): Html {
  const length = printed(units.length);
  const size = grid.shape.length === 3 ? `Volume (${length}³)` : `Area (${length}²)`;
  const headings = [
    "Region",
    size,
    coefficientLabel("mua", units),
    coefficientLabel("musp", units),
    "Sensitivity",
  ];
  const rows = regions.map((region) => [
    region.name,
    region.size,
    formatWithError(region.mua, region.muaSpread),
    formatWithError(region.musp, region.muspSpread),
    `${formatNumber(100 * region.sensitivity, 2)}%`,
  ]);
  const key = paragraph(
    "The mean of each map over the region, ± its spread there. That is not an error bar.",
  );
  return section("Regions", table(headings, rows), key);
}
