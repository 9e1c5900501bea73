import type { NumericArray } from "../core/images.js";
import type { Floats } from "../wasm/arena.js";
import { finiteExtremes, selectQuantiles } from "../wasm/quantiles.js";
import { withWorkspace, type Workspace } from "../wasm/workspace.js";
import type { Colouring, Range } from "./figure.js";

/** Where the finite values lie. With none, the numbers are NaN. */
export interface Spread {
  count: number;
  minimum: number;
  median: number;
  maximum: number;
  /** The 1st to the 99th percentile, widened if they are equal. It is 0 to 1 with no values. */
  robustRange: Range;
}

// Narrower ranges than this share of their values show only float32's rounding.
const NARROWEST = 1e-5;

export function copyAsFloats(workspace: Workspace, values: NumericArray): Floats {
  const block = workspace.allocate(Float32Array, values.length);
  workspace.view(block).set(values);
  return block;
}

function hasWidth([low, high]: Range): boolean {
  return high - low > NARROWEST * Math.abs(low + high);
}

/** The range itself, or one around it if it has no width. */
export function withWidth(range: Range): Range {
  if (hasWidth(range)) return range;
  const [middle] = range;
  if (!Number.isFinite(middle) || middle === 0) return [0, 1];
  return [middle - 0.05 * Math.abs(middle), middle + 0.05 * Math.abs(middle)];
}

export function measureSpread(workspace: Workspace, values: NumericArray): Spread {
  const { quantiles, count } = selectQuantiles(workspace, values, [0.01, 0.5, 0.99]);
  const [low, median, high] = quantiles;
  const [minimum, maximum] = finiteExtremes(workspace, values);
  const robustRange = withWidth(hasWidth([low, high]) ? [low, high] : [minimum, maximum]);
  return { count, minimum, median, maximum, robustRange };
}

export function spreadOf(values: NumericArray): Promise<Spread> {
  return withWorkspace((workspace) => measureSpread(workspace, values));
}

export function colourRange(
  workspace: Workspace,
  { range, centre }: Colouring,
  values: NumericArray,
): Range {
  if (range) return withWidth(range);
  const { robustRange } = measureSpread(workspace, values);
  if (centre === undefined) return robustRange;
  const reach = Math.max(centre - robustRange[0], robustRange[1] - centre);
  return [centre - reach, centre + reach];
}
