import { max, min } from "d3-array";
import { embeddedFigure, formatNumber, paragraph, section } from "../../figures/index.js";
import { unmixHaemoglobinMaps } from "../../tomography/absorbers/index.js";
import type { Quantity } from "../../tomography/absorbers/quantities.js";
import { MAX_COST } from "../../tomography/absorbers/separation.js";
import type { OutputFile } from "../command.js";
import { printed, type MapGeometry } from "./geometry.js";
import { mapFiles } from "./maps.js";
import type { DotFindings } from "./messages.js";
import type { Headline } from "./record.js";
import { positionOf, sliceFigure, surveyMap } from "./slices.js";
import type { Unmixed } from "./unmix-bulk.js";
import { readResultMap } from "./unmix-inputs.js";
import { QUANTITIES } from "./unmix-quantities.js";

/** Colours span this share of the total to each side of the bulk, so that noise looks like no structure. */
const MIN_REACH = 0.12;

function reachOf(name: Quantity, hbt: number): number {
  if (name === "sto2") return MIN_REACH * 100;
  const isHaemoglobin = name === "hbo" || name === "hbr" || name === "hbt";
  return isHaemoglobin ? MIN_REACH * Math.abs(hbt) : MAX_COST[name];
}

/** Unmixes the results' maps, and returns their files and their parts of the report and the summary. */
export async function unmixMaps(
  { results, bulk, options, quantities }: Unmixed,
  geometry: MapGeometry,
  findings: DotFindings,
) {
  const flat = results.find(({ settings }) => settings.unknowns === "musp");
  if (flat) findings.refuse("absorption-not-imaged", { folder: flat.folder });
  const absorptions = results.map(async (result, i) => ({
    wavelengthNm: result.wavelengthNm,
    lengthUnit: result.units.length,
    mua: await readResultMap(result, "mua.tif", geometry),
    muaError: bulk.muaErrors[i],
  }));
  const volumes = await unmixHaemoglobinMaps(await Promise.all(absorptions), options);
  findings.add(volumes.findings);
  const sensitivity = await readResultMap(results[0], "sensitivity.tif", geometry);

  const files: OutputFile[] = [];
  const headlines: Headline[] = [];
  const figures = [];
  const maps: Record<string, object> = {};
  const ofBlood = (["sto2", "hbt", "hbr", "hbo"] as const).filter((name) =>
    quantities.includes(name),
  );
  for (const name of new Set([...ofBlood, ...quantities])) {
    const { title, symbol, unit, plainUnit, colourMap } = QUANTITIES[name];
    // A bulk with no haemoglobin has no saturation.
    const baseline = Number.isNaN(bulk[name]) ? 50 : bulk[name];
    const { minimum, maximum, focus } = await surveyMap(volumes[name], baseline);
    const reach = reachOf(name, bulk.hbt);
    const range = [min([minimum, baseline - reach])!, max([maximum, baseline + reach])!] as const;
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
