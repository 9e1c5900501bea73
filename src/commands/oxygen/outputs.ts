// From the library's results to a job's files.
import { remarksOf } from "../../core/finding.js";
import { renderFigure } from "../../figures/index.js";
import { REPORT_FILE } from "../../reports/file-names.js";
import type { OutputFile } from "../../reports/output-file.js";
import { figureRecord, resultLines } from "../../reports/oxygen/describe.js";
import { mainFigure } from "../../reports/oxygen/main-figure.js";
import { mapReport } from "../../reports/oxygen/report.js";
import { mainMap, type PointResult, type Refusal } from "../../reports/oxygen/results.js";
import type { JobResult } from "../command.js";
import { asFlags, inFlags } from "../flags.js";
import type { Acquisition } from "./acquisition.js";
import { MapFiles } from "./map-files.js";
import { OXYGEN_OPTIONS } from "./options.js";
import { PointRecords } from "./point-records.js";
import { regionsPiece } from "./regions-table.js";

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
  const report = await mapReport({ acquisition, records, figure }, main, {
    settings,
    remarks: remarksOf(records.findings, asFlags(OXYGEN_OPTIONS)),
  });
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
