import {
  embeddedFigure,
  formatNumber,
  paragraph,
  renderFigure,
  section,
} from "../../figures/index.js";
import { printed, type MapGeometry } from "../../reports/dot/geometry.js";
import type { Unmixed } from "../../reports/dot/results.js";
import { sliceFigure } from "../../reports/dot/slice-figures.js";
import { samplePosition } from "../../reports/dot/slices.js";
import { concentrationMaps, type UnmixedMap } from "../../reports/dot/unmix-figures.js";
import { CONCENTRATION_LOOKS } from "../../reports/dot/unmix-quantities.js";
import type { OutputFile } from "../../reports/output-file.js";
import { unmixHaemoglobinMaps } from "../../tomography/absorbers/index.js";
import { mapFiles } from "./maps.js";
import type { DotFindings } from "./messages.js";
import type { Headline } from "./record.js";
import { type DotResult, readResultMap } from "./unmix-inputs.js";

export async function unmixMaps(
  unmixed: Unmixed<DotResult>,
  geometry: MapGeometry,
  findings: DotFindings,
): Promise<UnmixedMap[]> {
  const { results, bulk, options } = unmixed;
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
  return concentrationMaps(volumes, sensitivity, unmixed);
}

/** The maps' files, and their parts of the report and the summary. */
export async function unmixedMapsExhibit(
  { results }: Unmixed<DotResult>,
  shown: readonly UnmixedMap[],
  geometry: MapGeometry,
) {
  const files: OutputFile[] = [];
  const headlines: Headline[] = [];
  const figures = [];
  const maps: Record<string, object> = {};
  for (const { name, volume, look, survey } of shown) {
    const { title, symbol, unit, plainUnit } = CONCENTRATION_LOOKS[name];
    const { minimum, maximum, focus } = survey;
    const png = await renderFigure(sliceFigure(volume, geometry, look));
    files.push(...mapFiles(name, volume, geometry, plainUnit), {
      name: `${name}.png`,
      content: png,
    });
    figures.push(embeddedFigure(png, title));
    const strongestAt = samplePosition(geometry, focus);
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
