import { embeddedFigure, formatNumber, paragraph, section } from "../../figures/index.js";
import {
  unmixHaemoglobinMaps,
  type Haemoglobin,
  type UnmixOptions,
} from "../../tomography/absorbers/index.js";
import type { OutputFile } from "../command.js";
import { printed, type MapGeometry } from "./geometry.js";
import { mapFiles } from "./maps.js";
import type { DotFindings } from "./messages.js";
import type { Headline } from "./record.js";
import { positionOf, sliceFigure, surveyMap } from "./slices.js";
import { PIGMENT_NAMES, PIGMENTS } from "./unmix-figures.js";
import { readResultMap, type DotResult } from "./unmix-inputs.js";

/** Colours span this share of the total to each side of the bulk, so that noise looks like no structure. */
const LEAST_REACH = 0.12;

/** Unmixes the results' maps, and returns their files and their parts of the report and the summary. */
export async function unmixMaps(
  results: readonly DotResult[],
  geometry: MapGeometry,
  bulk: Haemoglobin,
  options: UnmixOptions,
  findings: DotFindings,
) {
  const flat = results.find(({ settings }) => settings.unknowns === "musp");
  if (flat) findings.refuse("absorption-not-imaged", { folder: flat.folder });
  const absorptions = results.map(async (result) => ({
    wavelengthNm: result.wavelengthNm,
    lengthUnit: result.units.length,
    mua: await readResultMap(result, "mua.tif", geometry),
  }));
  const volumes = await unmixHaemoglobinMaps(await Promise.all(absorptions), options);
  findings.add(volumes.findings);
  const sensitivity = await readResultMap(results[0], "sensitivity.tif", geometry);

  const files: OutputFile[] = [];
  const headlines: Headline[] = [];
  const figures = [];
  const maps: Record<string, object> = {};
  for (const name of PIGMENT_NAMES.toReversed()) {
    const { title, symbol, unit, plainUnit, colourMap } = PIGMENTS[name];
    const { minimum, maximum, focus } = await surveyMap(volumes[name], bulk[name]);
    const reach = LEAST_REACH * (name === "sto2" ? 100 : bulk.hbt);
    const range = [
      Math.min(minimum, bulk[name] - reach),
      Math.max(maximum, bulk[name] + reach),
    ] as const;
    const subtitle = `From ${results.map(({ wavelengthNm }) => wavelengthNm).join(", ")} nm`;
    const look = {
      title,
      subtitle,
      label: `${symbol} (${unit})`,
      colourMap,
      range,
      through: focus,
      sensitivity,
    };
    const png = await sliceFigure(volumes[name], geometry, look);
    files.push(...mapFiles(name, volumes[name], geometry, plainUnit), {
      name: `${name}.png`,
      content: png,
    });
    figures.push(embeddedFigure(png, title));
    const strongestAt = positionOf(geometry, focus);
    maps[name] = { minimum, maximum, strongestAt };
    const place = `(${strongestAt.map((at) => formatNumber(at)).join(", ")}) ${printed(geometry.units.length)}`;
    headlines.push({
      label: `Map of ${symbol}`,
      value: `${formatNumber(minimum, 3)} to ${formatNumber(maximum, 3)} ${unit}, most changed at ${place}`,
    });
  }
  const caveat = paragraph(
    `A reconstruction blurs, so an inclusion's extreme value is only a guide. Beyond a dashed line the data at ${results[0].wavelengthNm} nm say next to nothing.`,
  );
  return {
    files,
    headlines,
    section: section("Maps", caveat, figures),
    summary: { ...geometry, maps },
  };
}
