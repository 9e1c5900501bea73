import { remarksOf } from "../../core/finding.js";
import {
  findingsList,
  formatNumber,
  keyFigures,
  reportPage,
  section,
  spreadOf,
} from "../../figures/index.js";
import { printed, type MapGeometry } from "../../reports/dot/geometry.js";
import {
  COEFFICIENT_LOOKS,
  shownMaps,
  type ImageRecord,
  type CoefficientName,
} from "../../reports/dot/image-figures.js";
import {
  convergenceExhibit,
  describeSteps,
  detectionExhibit,
  mapsExhibit,
  regionsSection,
  sensitivityExhibit,
} from "../../reports/dot/image-report.js";
import { samplePosition, sampleAt, surveyMap } from "../../reports/dot/slices.js";
import { REPORT_FILE } from "../../reports/file-names.js";
import type { OutputFile } from "../../reports/output-file.js";
import type { Unknowns, Reconstruction } from "../../tomography/image/results.js";
import type { JobResult } from "../command.js";
import { asFlags } from "../flags.js";
import type { LoadedMeasurement } from "./inputs.js";
import { mapFiles } from "./maps.js";
import { RECONSTRUCT_OPTIONS } from "./options.js";
import {
  allFindings,
  bulkHeadlines,
  bulkRecord,
  describeMisfit,
  fitRecord,
  linesOf,
  type Headline,
} from "./record.js";
import { regionRecords, regionsFile } from "./regions-table.js";
import { curvesExhibit, fitSettingsSection } from "./report.js";

/** A coefficient that is no unknown is the same everywhere, so it gets no figure. */
const SHOWN: Record<Unknowns, readonly CoefficientName[]> = {
  both: ["mua", "musp"],
  mua: ["mua"],
  musp: ["musp", "diffusion"],
};

async function surveyMaps(
  image: Reconstruction,
  geometry: MapGeometry,
): Promise<ImageRecord["maps"]> {
  const maps: ImageRecord["maps"] = {};
  for (const name of SHOWN[image.settings.unknowns]) {
    const baseline =
      name === "diffusion" ? (await spreadOf(image[name].data)).median : image.bulk[name];
    const { minimum, maximum, range, focus } = await surveyMap(image[name], baseline);
    maps[name] = {
      minimum,
      maximum,
      strongestAt: samplePosition(geometry, focus),
      detectable: name === "diffusion" ? undefined : sampleAt(image.detectable[name], focus),
      ownRange: range,
      range,
    };
  }
  return maps;
}

export async function imageRecord(measurement: LoadedMeasurement, image: Reconstruction) {
  const { settings, ...fit } = fitRecord(measurement, image);
  const { width, height, depth } = image.mua;
  const grid = { ...image.grid, shape: [width, height, depth].slice(0, image.grid.origin.length) };
  return {
    ...fit,
    referenceBulk: image.referenceBulk && bulkRecord(image.referenceBulk),
    driftNs: image.driftNs,
    jitterNs: image.jitterNs,
    grid,
    maps: await surveyMaps(image, { units: fit.units, grid }),
    regions: regionRecords(image.regions, measurement.regionNames),
    iterations: image.history.at(-1)?.iteration ?? 0,
    converged: image.converged,
    settings,
  };
}

function mapHeadlines(record: ImageRecord, withPlace: boolean): Headline[] {
  return shownMaps(record).map(([name, { minimum, maximum, strongestAt }]) => {
    const quantity = COEFFICIENT_LOOKS[name];
    const span = `${formatNumber(minimum, 3)} to ${formatNumber(maximum, 3)} ${quantity.unit(record.units)}`;
    const place = `(${strongestAt.map((at) => formatNumber(at)).join(", ")}) ${printed(record.units.length)}`;
    return {
      label: `Map of ${quantity.symbol}`,
      value: withPlace ? `${span}, most changed at ${place}` : span,
    };
  });
}

function limitHeadlines(record: ImageRecord): Headline[] {
  return shownMaps(record).flatMap(([name, { detectable }]) => {
    if (detectable === undefined) return [];
    const { symbol, unit } = COEFFICIENT_LOOKS[name];
    const limit = `${formatNumber(detectable, 2)} ${unit(record.units)}`;
    return { label: `Detectable ${symbol}`, value: `a change of ${limit}, where it changed most` };
  });
}

/** The files and the summary of `dot reconstruct`. */
export async function* imageOutputs(
  measurement: LoadedMeasurement,
  image: Reconstruction,
): AsyncGenerator<OutputFile, JobResult> {
  const { name } = measurement;
  const record = await imageRecord(measurement, image);
  const { length, time } = record.units;
  yield* mapFiles("mua", image.mua, record, `1/${length}`);
  yield* mapFiles("musp", image.musp, record, `1/${length}`);
  yield* mapFiles("diffusion", image.diffusion, record, `${length}^2/${time}`);
  yield* mapFiles("sensitivity", image.sensitivity, record, "share");
  yield* mapFiles("detectable-mua", image.detectable.mua, record, `1/${length}`);
  yield* mapFiles("detectable-musp", image.detectable.musp, record, `1/${length}`);
  yield regionsFile(record, record.regions);

  const exhibits = [
    await mapsExhibit(image, record, name),
    await detectionExhibit(image, record, name),
    await sensitivityExhibit(image, record, name),
    await curvesExhibit(measurement, image, record),
    await convergenceExhibit(image, name),
  ];
  yield* exhibits.flatMap(({ files }) => files);

  const findings = allFindings(measurement, image);
  const [maps, ...others] = exhibits.map((exhibit) => exhibit.section);
  const body = [
    keyFigures([...bulkHeadlines(record), ...mapHeadlines(record, false)]),
    section(
      "Corrections and warnings",
      findingsList(remarksOf(findings, asFlags(RECONSTRUCT_OPTIONS))),
    ),
    maps,
    record.regions.length > 0 && regionsSection(record.regions, record),
    others,
    fitSettingsSection(record),
  ];
  yield {
    name: REPORT_FILE,
    content: reportPage({ title: "Optical tomography", subtitle: name, body }),
  };

  const lines = linesOf([
    ...bulkHeadlines(record),
    ...mapHeadlines(record, true),
    ...limitHeadlines(record),
    { label: "Fit", value: describeMisfit(record) },
    { label: "Steps", value: describeSteps(image) },
  ]);
  return { lines, findings, summary: record };
}
