import { about, type Finding } from "../../core/finding.js";
import { render, words } from "../../core/message.js";

const MAX_RUNS = 8;

/** Such as `1–4, 7`, for ascending numbers. */
function describeRuns(points: readonly number[]): string {
  const starts = points.filter((point, index) => points[index - 1] !== point - 1);
  const ends = points.filter((point, index) => points[index + 1] !== point + 1);
  const runs = starts.map((start, run) => (start === ends[run] ? start : `${start}–${ends[run]}`));
  const more = runs.length > MAX_RUNS ? ` and others, ${points.length} in all` : "";
  return runs.slice(0, MAX_RUNS).join(", ") + more;
}

const isFigure = (value: unknown): boolean =>
  typeof value === "number" ||
  ArrayBuffer.isView(value) ||
  (Array.isArray(value) && value.every(isFigure));

/** Findings that differ only in their figures are of one kind. Names, as of regions, keep them apart. */
function kindOf({ code, severity, subjects, values }: Finding): string {
  return JSON.stringify({ code, severity, subjects, values }, (_, value: unknown) =>
    isFigure(value) ? undefined : value,
  );
}

/** Gathers the findings of a series' points, so that a thousand points do not give a thousand. */
export class FindingsByPoint {
  readonly #kinds = new Map<string, { first: Finding; points: number[]; varies: boolean }>();

  /** `point` counts from 1. */
  add(point: number, findings: readonly Finding[]): void {
    for (const finding of findings) {
      let key = kindOf(finding);
      while (this.#kinds.get(key)?.points.at(-1) === point) key += "+";
      const kind = this.#kinds.get(key) ?? { first: finding, points: [], varies: false };
      kind.points.push(point);
      // Figures that differ only beyond their printed digits need no remark.
      kind.varies ||= render(finding.wording) !== render(kind.first.wording);
      this.#kinds.set(key, kind);
    }
  }

  /** The first finding of each kind, which names its points unless it holds for all `estimated` ones. */
  list(estimated: number): Finding[] {
    return Array.from(this.#kinds.values(), ({ first, points, varies }) => {
      if (points.length === estimated && !varies) return first;
      const example = varies ? ` These figures are from point ${points[0]}.` : "";
      return about(`${points.length > 1 ? "Points" : "Point"} ${describeRuns(points)}`, {
        ...first,
        values: { ...first.values, seriesPoints: points },
        wording: words`${first.wording}${example}`,
      });
    });
  }
}
