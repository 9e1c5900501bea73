// What is kept of each point once its maps are stored.
import { nice } from "d3-array";
import type { Finding } from "../../core/finding.js";
import type { Image } from "../../core/images.js";
import { shrinkMap, spreadOf, type Range, type Spread } from "../../figures/index.js";
import { componentsRecord } from "../../reports/oxygen/components.js";
import {
  type PointRecord,
  type Shown,
  mainMap,
  type PointResult,
  type Refusal,
} from "../../reports/oxygen/results.js";
import type { Acquisition } from "./acquisition.js";
import { OxygenFindings, pointRefused } from "./messages.js";
import { FindingsByPoint } from "./series-findings.js";

const MAX_PREVIEWS = 12;
const PREVIEW_SIDE = 320;
const RANGE_MARGIN = 0.1;
const RANGE_STEPS = 20;

/** Vessels hold few of the pixels, so the percentiles alone would cut off much of them. */
function roomyRange({ robustRange: [low, high], minimum, maximum }: Spread): Range {
  const margin = (toExtreme: number) =>
    Math.min(Math.max(toExtreme, 0), RANGE_MARGIN * (high - low));
  return [low - margin(low - minimum), high + margin(maximum - high)];
}

/** A record of each point of a job. It holds the maps of one point only. */
export class PointRecords {
  readonly all: (PointRecord | Refusal)[] = [];
  /** Small copies of the main map at points spread over a series. */
  readonly previews: { point: number; image: Image }[] = [];
  readonly #acquisition: Acquisition;
  readonly #findings = new FindingsByPoint();
  #shown: Shown | undefined;

  constructor(acquisition: Acquisition) {
    this.#acquisition = acquisition;
  }

  async add(result: PointResult | Refusal): Promise<void> {
    const point = this.all.length;
    if ("refusal" in result) {
      this.all.push(result);
      this.#findings.add(point + 1, [pointRefused(result.refusal)]);
      return;
    }
    const { field, regions, arteriovenous, mmHgPerDegree, corrections, frameMeans } = result;
    const image = mainMap(result);
    const map = await spreadOf(image.data);
    const fitFromSeconds = result.settings.decay?.fitFromSeconds;
    const record = {
      field,
      regions,
      arteriovenous,
      ...componentsRecord(result),
      map,
      mmHgPerDegree,
      corrections,
      fitFromSeconds,
      frameMeans,
    };
    this.all.push(record);
    this.#shown ??= { point, result, record };
    const own = new OxygenFindings();
    if (map.count === 0) own.warn("maps-empty");
    this.#findings.add(point + 1, [...result.findings, ...own.list]);
    if (this.#isPreviewed(point))
      this.previews.push({ point, image: await shrinkMap(image, PREVIEW_SIDE) });
  }

  get shown(): Shown {
    if (!this.#shown) throw new Error("No point has been estimated.");
    return this.#shown;
  }

  get estimated(): PointRecord[] {
    return this.all.filter((record): record is PointRecord => !("refusal" in record));
  }

  /** A colour range that suits every point, unless all maps are empty. */
  get robustRange(): Range | undefined {
    const ranges = this.estimated.flatMap(({ map }) => (map.count > 0 ? [roomyRange(map)] : []));
    if (ranges.length === 0) return undefined;
    const [low, high] = ranges.reduce((all, range) => [
      Math.min(all[0], range[0]),
      Math.max(all[1], range[1]),
    ]);
    return nice(low, high, RANGE_STEPS);
  }

  get findings(): Finding[] {
    return [...this.#acquisition.findings.list, ...this.#findings.list(this.estimated.length)];
  }

  /** The points, counted from 0, that are refused or have a warning which not all share. */
  get warnedPoints(): number[] {
    const estimated = this.estimated.length;
    const lists = this.#findings
      .list(estimated)
      .filter(({ severity }) => severity === "warning")
      .map(({ values }) => (values.seriesPoints ?? []) as number[]);
    const points = lists.filter(({ length }) => length < estimated).flat();
    return [...new Set(points)].map((point) => point - 1).sort((a, b) => a - b);
  }

  #isPreviewed(point: number): boolean {
    const { points } = this.#acquisition.geometry;
    const step = Math.max(1, (points - 1) / (MAX_PREVIEWS - 1));
    return points > 1 && Math.round(Math.round(point / step) * step) === point;
  }
}
