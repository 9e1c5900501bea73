// Planes that each state their own place. They are believed, and not the header's counts.
import { extent, range, rollup } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { countValues, rowMajor, type AxisExtent } from "../arrays/stored-array.js";
import type { PageLayout } from "./layout.js";

export interface PlacedPlane {
  /** An index for each axis. No two planes have the same. */
  place: number[];
  page: number;
  /** By the run's clock. NaN if it is not stated. */
  seconds: number;
}

/** The indices along one axis that are kept. */
interface Span {
  first: number;
  length: number;
}

/**
 * A run may stop within a step, and a file may start within one. Such steps are left out, along
 * the one axis that leaves no other hole.
 */
function wholeSpans(
  axes: readonly AxisExtent[],
  seen: Span[],
  planes: readonly PlacedPlane[],
): Span[] {
  if (countValues(seen) === planes.length) return seen;
  const isTime = (axis: number) => Number(axes[axis].name === "time");
  for (const axis of [...axes.keys()].sort((a, b) => isTime(b) - isTime(a))) {
    const { first, length } = seen[axis];
    const each = countValues(seen) / length;
    const counts = rollup(
      planes,
      (step) => step.length,
      ({ place }) => place[axis],
    );
    const [early, late] = [first, first + length - 1].map((at) => Number(counts.get(at) !== each));
    const kept = { first: first + early, length: length - early - late };
    const whole = [...counts.values()].filter((count) => count === each).length;
    if (whole > 0 && whole === kept.length) return seen.with(axis, kept);
    // A hole among the times is a lost frame, whatever other axis could be cut to hide it.
    if (isTime(axis) && whole > 0) break;
  }
  const grid = seen.flatMap(({ length }, axis) =>
    length > 1 ? [`${length} (${axes[axis].name ?? "unnamed"})`] : [],
  );
  const message = `Its ${planes.length} planes do not fill their grid of ${grid.join(" × ")}, and not only at its end, so frames or files are lost. Restore them, or save the whole points as one TIFF in Fiji.`;
  throw new LumitauError("unreadable-file", message);
}

/** The whole grid that `planes` form. `declared` has the lengths that were planned, or 0. */
export function arrangePlanes(
  declared: readonly AxisExtent[],
  planes: readonly PlacedPlane[],
): Required<Pick<PageLayout, "extents" | "pageNumbers" | "pageTimesSeconds">> {
  const seen = declared.map((_, axis) => {
    const [first = 0, last = 0] = extent(planes, ({ place }) => place[axis]);
    return { first, length: last - first + 1 };
  });
  const spans = wholeSpans(declared, seen, planes);
  const extents = spans.map(({ first, length }, axis): AxisExtent => {
    const planned = Math.max(declared[axis].length, seen[axis].length);
    if (length < planned) return { ...declared[axis], length, run: { first, planned } };
    // All the planes that were planned are a whole run, even if their writer counts from 1.
    const isLater = first > 0 && declared[axis].length === 0;
    return { ...declared[axis], length, run: isLater ? { first } : undefined };
  });
  const axes = rowMajor(extents);
  const ordered = range(countValues(extents)).map(() => planes[0]);
  for (const plane of planes) {
    const steps = spans.map(({ first }, axis) => plane.place[axis] - first);
    if (steps.every((step, axis) => step >= 0 && step < axes[axis].length))
      ordered[steps.reduce((at, step, axis) => at + step * axes[axis].stride, 0)] = plane;
  }
  return {
    extents,
    pageNumbers: ordered.map(({ page }) => page),
    pageTimesSeconds: ordered.map(({ seconds }) => seconds),
  };
}
