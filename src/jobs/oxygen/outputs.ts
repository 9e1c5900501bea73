// From the library's results to a job's files.
import type { JobResult, OutputFile } from "../command.js";
import { REPORT_FILE } from "../file-names.js";
import { inFlags } from "../flags.js";
import type { Acquisition } from "./acquisition.js";
import { Course } from "./course.js";
import { figureRecord, resultLines } from "./describe.js";
import { drawMainFigure } from "./main-figure.js";
import { MapFiles } from "./map-files.js";
import { OXYGEN_OPTIONS } from "./options.js";
import { mainMap, type PointResult, type Refusal } from "./points.js";
import { regionsPiece } from "./regions-table.js";
import { mapReport } from "./report.js";

function settingsOf({ values, series, geometry }: Acquisition, { shown }: Course) {
  const { dark, reference, blank, mask, regions, probe, regionNames, groups, arteries, veins } =
    values;
  return {
    ...shown.result.settings,
    saturation: shown.result.corrections.saturation,
    files: {
      dark: typeof dark === "string" ? dark : undefined,
      reference,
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
    framesPerPoint: series.frames,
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
  const [course, maps] = [new Course(acquisition), new MapFiles(acquisition)];
  yield* maps.headers();
  for await (const result of results) {
    yield* maps.pages("refusal" in result ? {} : result);
    yield regionsPiece(acquisition, course.records.length, result);
    await course.add(result);
  }
  const figure = figureRecord(acquisition, course);
  const settings = settingsOf(acquisition, course);
  const main = await drawMainFigure(mainMap(course.shown.result), figure);
  yield main;
  const report = await mapReport({ acquisition, course, figure }, main.content, settings);
  yield { name: REPORT_FILE, content: report };

  const { width, height, frames, points, pixelType } = acquisition.series;
  const statistics =
    course.records.length === 1
      ? course.shown.record
      : {
          points: course.records.map((record, point) => ({
            point: point + 1,
            ...("refusal" in record
              ? { refusal: inFlags(record.refusal, OXYGEN_OPTIONS) }
              : record),
          })),
        };
  return {
    lines: resultLines(acquisition, course),
    findings: course.findings,
    summary: {
      stack: { width, height, frames, points, pixelType },
      settings,
      ...statistics,
      figure,
    },
  };
}
