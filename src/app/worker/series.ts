// What only the whole of a series can tell.
import type { Finding } from "../../core/finding.js";
import { spreadOf, type Range } from "../../figures/index.js";
import { openAcquisition } from "../../commands/oxygen/open-acquisition.js";
import type { SeriesRows } from "../../reports/oxygen/course-figure.js";
import { PointRecords } from "../../commands/oxygen/point-records.js";
import { estimatePoints, mapNames } from "../../commands/oxygen/points.js";
import { seriesRowsOf } from "../../reports/oxygen/report-figures.js";
import type { TaskContext } from "../tasks/protocol.js";
import type { Work } from "../project/files.js";
import { contextOf } from "./oxygen-job.js";

export interface SeriesView {
  course: SeriesRows;
  /** The command's. */
  findings: Finding[];
  /** For each map, a colour range that suits every point. */
  ranges: Partial<Record<string, Range>>;
}

export async function followSeries(work: Work, { run }: TaskContext): Promise<SeriesView> {
  const { inputs, values, open } = contextOf(work, run);
  const acquisition = await openAcquisition(inputs[0], values, open, run);
  const records = new PointRecords(acquisition);
  const others = mapNames(acquisition.options).filter((name) => name !== acquisition.quantity);
  const ranges: SeriesView["ranges"] = {};
  for await (const result of estimatePoints(acquisition, run)) {
    await records.add(result);
    if ("refusal" in result) continue;
    for (const name of others) {
      const {
        count,
        robustRange: [low, high],
      } = await spreadOf(result[name]?.data ?? new Float32Array());
      const [lowest, highest] = ranges[name] ?? [low, high];
      if (count > 0) ranges[name] = [Math.min(low, lowest), Math.max(high, highest)];
    }
  }
  return {
    course: seriesRowsOf(acquisition, records),
    findings: records.findings,
    ranges: { ...ranges, [acquisition.quantity]: records.robustRange },
  };
}
