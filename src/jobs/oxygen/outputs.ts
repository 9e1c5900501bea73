// From the library's results to a job's files.
import { renderFigure } from "../../figures/index.js";
import type { JobResult, OutputFile } from "../command.js";
import { REPORT_FILE } from "../file-names.js";
import { inFlags } from "../flags.js";
import type { Acquisition } from "./acquisition.js";
import { PointRecords } from "./point-records.js";
import { figureRecord, resultLines } from "./describe.js";
import { mainFigure } from "./main-figure.js";
import { MapFiles } from "./map-files.js";
import { OXYGEN_OPTIONS } from "./options.js";
import { mainMap, type PointResult, type Refusal } from "./points.js";
import { regionsPiece } from "./regions-table.js";
import { mapReport } from "./report.js";

function settingsOf({ values, series, geometry }: Acquisition, { shown }: PointRecords) {
  const { dark, reference, blank, mask, regions, probe, regionNames, groups, arteries, veins } =
    values;
  return {
    ...shown.result.settings,
    saturation: shown.result.corrections.saturation,
    files: {
      dark: typeof dark === "string" ? dark : undefined,
      reference,
      irf: values.irf,
      blank,
      mask,
      regions,
      probe,
    },
    regionNames,
    groups,
    arteries,
    veins,
    dataset: values.dataset,
    axes: series.axes,
    channel: values.channel,
    bins: values.bins,
    scansPerPoint: values.scansPerPoint,
    framesPerPoint: series.frames,
    sumPoints: values.sumPoints,
    pixelSize: geometry.pixelSize,
    pointStepSeconds: geometry.pointStepSeconds,
    pointSpacingMicrometres: geometry.pointSpacingMicrometres,
  };
}

/** Yields the files for an acquisition's results, which it takes and stores a point at a time. */
export async function* resultFiles(
  acquisition: Acquisition,
  results: AsyncIterable<PointResult | Refusal> | Iterable<PointResult | Refusal>,
): AsyncGenerator<OutputFile, JobResult> {
  const [records, maps] = [new PointRecords(acquisition), new MapFiles(acquisition)];
  yield* maps.headers();
  for await (const result of results) {
    yield* maps.pages("refusal" in result ? {} : result);
    yield regionsPiece(acquisition, records.all.length, result);
    await records.add(result);
  }
  const figure = figureRecord(acquisition, records);
  const settings = settingsOf(acquisition, records);
  const main = await renderFigure(mainFigure(mainMap(records.shown.result), figure));
  yield { name: `${figure.quantity}.png`, content: main };
  const report = await mapReport({ acquisition, records, figure }, main, settings);
  yield { name: REPORT_FILE, content: report };

  const { width, height, frames, points, pixelType } = acquisition.series;
  const statistics =
    records.all.length === 1
      ? records.shown.record
      : {
          points: records.all.map((record, point) => ({
            point: point + 1,
            ...("refusal" in record
              ? { refusal: inFlags(record.refusal, OXYGEN_OPTIONS) }
              : record),
          })),
        };
  return {
    lines: resultLines(acquisition, records),
    findings: records.findings,
    summary: {
      stack: { width, height, frames, points, pixelType },
      settings,
      ...statistics,
      figure,
    },
  };
}
