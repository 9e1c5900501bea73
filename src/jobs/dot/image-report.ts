// The parts of a reconstruction's report that a bulk fit's lacks.
import {
  embeddedFigure,
  formatNumber,
  formatWithError,
  html,
  paragraph,
  section,
  table,
} from "../../figures/index.js";
import type { Html } from "../../figures/index.js";
import { DETECTION } from "../../tomography/image/detection.js";
import type { Reconstruction } from "../../tomography/image/results.js";
import { convergenceFigure } from "./fit-figures.js";
import { printed, type MapGeometry } from "./geometry.js";
import { labelOf, lookOf, QUANTITIES, shownMaps, type ImageRecord } from "./image-figures.js";
import { LEAST_SENSITIVITY } from "./planes.js";
import type { RegionRecord } from "./regions-table.js";
import type { Exhibit } from "./report.js";
import { layersFigure, limitsRange, sliceFigure } from "./slices.js";

const SENSITIVITY_DECADES = 3;
const LEAST_PERCENT = `${100 * LEAST_SENSITIVITY}%`;

const sideBySide = (figures: Html[]) =>
  html`<div style="display: flex; flex-wrap: wrap; column-gap: 1rem">${figures}</div>`;

export async function mapsExhibit(
  image: Reconstruction,
  record: ImageRecord,
  subtitle: string,
): Promise<Exhibit> {
  const is3D = record.grid.shape.length === 3;
  const [files, figures]: [Exhibit["files"], Html[]] = [[], []];
  for (const entry of shownMaps(record)) {
    const [name] = entry;
    const look = lookOf(entry, record, subtitle, image.sensitivity);
    const png = await sliceFigure(image[name], record, look);
    files.push({ name: `${name}.png`, content: png });
    const caption = is3D ? "Slices through the largest departure from the bulk." : "";
    figures.push(embeddedFigure(png, `${caption} The values are in ${name}.tif.`.trim()));
    if (!is3D) continue;
    figures.push(
      embeddedFigure(
        await layersFigure(image[name], record, look),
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
  for (const entry of shownMaps(record)) {
    const [name, { detectable = NaN }] = entry;
    if (name === "diffusion") continue;
    const [limits, level, { symbol, unit }] = [
      image.detectable[name],
      image.bulk[name],
      QUANTITIES[name],
    ];
    const png = await sliceFigure(limits, record, {
      ...lookOf(entry, record, subtitle, image.sensitivity),
      title: `Smallest detectable change in ${symbol}`,
      colourMap: "cividis",
      range: await limitsRange(limits, level),
    });
    files.push({ name: `detectable-${name}.png`, content: png });
    const limit = `${formatNumber(detectable, 2)} ${unit(record.units)}`;
    const caption = `Where ${symbol} changed most, it is ${limit}, or ${formatNumber((100 * detectable) / level, 2)}% of the bulk. The values are in detectable-${name}.tif.`;
    figures.push(embeddedFigure(png, caption));
  }
  const shape = record.grid.shape.length === 3 ? "sphere" : "disc";
  const key = paragraph(
    `At each place, the smallest change in a ${shape} ${DETECTION.diameterMm} mm across that these curves would show at ${DETECTION.sigmas} standard errors. A flat map rules out no smaller change, and it takes a larger one to show its place and shape. The colours end at the bulk's own value, beyond which a place is out of reach.`,
  );
  return { files, section: section("What these curves could show", key, sideBySide(figures)) };
}

export async function sensitivityExhibit(
  { sensitivity }: Reconstruction,
  record: ImageRecord,
  subtitle: string,
): Promise<Exhibit> {
  const floor = 10 ** -(SENSITIVITY_DECADES + 1);
  const data = sensitivity.data.map((share) => Math.log10(Math.max(share, floor)));
  const png = await sliceFigure({ ...sensitivity, data }, record, {
    ...lookOf(shownMaps(record)[0], record, subtitle, sensitivity),
    title: "Sensitivity",
    label: "log₁₀ of the share of the greatest",
    colourMap: "cividis",
    range: [-SENSITIVITY_DECADES, 0],
  });
  const caption = `How much of the fitted light passes each place. Below ${LEAST_PERCENT} (−2, dashed) the data say next to nothing, and the maps show the prior.`;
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
  const png = await convergenceFigure(image.history, subtitle);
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
  const headings = ["Region", size, labelOf("mua", units), labelOf("musp", units), "Sensitivity"];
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
