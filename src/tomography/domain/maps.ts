import { range, sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { words } from "../../core/message.js";
import type { Doubles } from "../../wasm/arena.js";
import { resampleAxis, type AxisFilter } from "../../wasm/diffusion/domain.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { TomographyFindings } from "../findings.js";
import { describeMap, type MapKey } from "../messages/setup.js";
import type { Grid, Vector } from "./problem.js";
import type { SampledMap } from "../setup/types.js";
import { extentOf, toSpacings } from "./grid.js";
import { AXES } from "./vectors.js";

/** Where a map's samples lie along one axis, in grid spacings from the first node. */
export interface SampleAxis {
  length: number;
  first: number;
  step: number;
}

/** The stretch of an axis that one new sample draws on, and the weight of a sample at each place. */
export interface ResamplingKernel {
  from: number;
  to: number;
  weightAt(position: number): number;
}

/** A map takes several f64 copies of itself on its way to the grid. */
const MAX_SAMPLES = 2 ** 26;
/** Pixels whose sides differ by more than this are probably from a transposed or cropped map. */
const MAX_STRETCH = 1.1;

/**
 * Lays a map over `grid`. It has a sample at each node of the `declared` grid, which is the one
 * that the setup gives, or else pixels that tile its box.
 */
export function placeMap(
  { width, height, depth = 1, data }: SampledMap,
  { grid, declared, findings }: { grid: Grid; declared: Grid; findings: TomographyFindings },
  map: MapKey,
): SampleAxis[] {
  const lengths: Vector = [width, height, depth];
  const size = { map, samples: lengths.slice(0, depth > 1 ? 3 : 2) };
  if (data.length > MAX_SAMPLES) {
    throw new LumitauError(
      "too-large",
      words`${describeMap(size)}, and the limit is ${MAX_SAMPLES}. Bin it first.`,
    );
  }
  if (grid.dimensions === 2 && depth > 1) {
    throw new LumitauError(
      "invalid-input",
      words`${describeMap(size)}, but domain.size has two sides. Give one plane, or three sides.`,
    );
  }
  if (grid.dimensions === 3 && depth === 1) findings.note("map-repeated", size);
  const isNodal = AXES.every(
    (axis) => lengths[axis] === declared.shape[axis] || (axis === 2 && depth === 1),
  );
  const extent = extentOf({ ...declared, spacingMm: grid.spacingMm });
  const corner = toSpacings(grid, declared.originMm);
  const axes = lengths.map((length, axis) => {
    const step = isNodal ? declared.spacingMm / grid.spacingMm : extent[axis] / length;
    return { length, step, first: corner[axis] + (isNodal ? 0 : step / 2) };
  });
  const stretch = axes[0].step / axes[1].step;
  if (Math.min(width, height) > 1 && Math.max(stretch, 1 / stretch) > MAX_STRETCH) {
    findings.warn("map-stretched-unevenly", size);
  }
  return axes;
}

/** Windows that reach past the map's ends see its edge samples continued. */
function makeFilter({ length, first, step }: SampleAxis, windows: ResamplingKernel[]): AxisFilter {
  const clamp = (sample: number) => Math.min(Math.max(sample, 0), length - 1);
  const spans = windows.map(({ from, to }) =>
    length === 1
      ? [0]
      : range(Math.round((from - first) / step), Math.round((to - first) / step) + 1),
  );
  const taps = Math.min(
    length,
    spans.reduce((most, span) => Math.max(most, span.length), 1),
  );
  const starts = Int32Array.from(spans, ([sample]) => Math.min(clamp(sample), length - taps));
  const weights = new Float64Array(windows.length * taps);
  for (const [i, span] of spans.entries()) {
    const shares = span.map((sample) =>
      length === 1 ? 1 : windows[i].weightAt(first + sample * step),
    );
    const total = sum(shares);
    for (const [k, sample] of span.entries())
      weights[i * taps + clamp(sample) - starts[i]] += shares[k] / total;
  }
  return { starts, weights, taps };
}

/** A new block with the weighted means of a map over windows, taken one axis at a time. */
export function resampleMap(
  workspace: Workspace,
  values: Doubles,
  axes: SampleAxis[],
  windowsAlong: (axis: 0 | 1 | 2) => ResamplingKernel[],
): Doubles {
  let inner = 1;
  for (const axis of AXES) {
    const filter = makeFilter(axes[axis], windowsAlong(axis));
    values = resampleAxis(workspace, values, filter, { length: axes[axis].length, inner });
    inner *= filter.starts.length;
  }
  return values;
}

/** Each pixel counts by how much of it lies in the cell. */
function cellWindow(node: number, side: number, pixel: number): ResamplingKernel {
  const [from, to] = [Math.max(node - 0.5, 0), Math.min(node + 0.5, side)];
  const weightAt = (centre: number) =>
    Math.max(Math.min(to, centre + pixel / 2) - Math.max(from, centre - pixel / 2), 0);
  return { from, to, weightAt };
}

/** A new block with a map's mean over each node's cell. */
export function averageOverCells(
  workspace: Workspace,
  values: Doubles,
  axes: SampleAxis[],
  grid: Grid,
): Doubles {
  const extent = extentOf(grid);
  return resampleMap(workspace, values, axes, (axis) =>
    range(grid.shape[axis]).map((node) => cellWindow(node, extent[axis], axes[axis].step)),
  );
}
