// Exact quantiles, by counting the upper and then the lower half of each value's sortable key.
import type { NumericArray } from "../core/images.js";
import { subBlock, type Floats } from "./arena.js";
import type { Workspace } from "./workspace.js";

const HALF_KEYS = 65536;
const BAND_VALUES = 2 ** 15;

/** Hands `use` the values as f32, a band at a time, so that a large map is never copied whole. */
export function inBands(
  workspace: Workspace,
  values: NumericArray,
  use: (band: Floats) => void,
): void {
  workspace.scope(() => {
    const block = workspace.allocate(Float32Array, Math.min(values.length, BAND_VALUES));
    for (let start = 0; start < values.length; start += BAND_VALUES) {
      const band = values.subarray(start, start + BAND_VALUES);
      workspace.view(block).set(band);
      use(subBlock(block, 0, band.length));
    }
  });
}

/** The lowest and the highest of the finite values. With none, both are NaN. */
export function finiteExtremes(workspace: Workspace, values: NumericArray): [number, number] {
  return workspace.scope(() => {
    const extremes = workspace.copyIn(Float32Array.of(Infinity, -Infinity));
    inBands(workspace, values, ({ pointer, length }) => {
      workspace.kernels.widenExtremes(extremes.pointer, pointer, length);
    });
    const [low, high] = workspace.view(extremes);
    return low <= high ? [low, high] : [NaN, NaN];
  });
}

function valueOfKey(key: number): number {
  return new Float32Array(Int32Array.of(key < 0 ? key ^ 0x80000000 : ~key).buffer)[0];
}

/** The finite values' quantiles by nearest rank, for `shares` from 0 to 1, and their count. */
export function selectQuantiles(
  workspace: Workspace,
  values: NumericArray,
  shares: readonly number[],
): { quantiles: number[]; count: number } {
  if (!shares.every((share) => share >= 0 && share <= 1)) throw new RangeError("Bad share.");
  const { kernels } = workspace;
  return workspace.scope(() => {
    const upperCounts = workspace.zeros(Uint32Array, HALF_KEYS).pointer;
    let count = 0;
    inBands(workspace, values, ({ pointer, length }) => {
      count += kernels.countUpperHalves(upperCounts, pointer, length);
    });
    if (count === 0) return { quantiles: shares.map(() => NaN), count };
    const searches = shares.map((share) => {
      const rank = workspace.copyIn(Uint32Array.of(Math.round(share * (count - 1)))).pointer;
      const counts = workspace.zeros(Uint32Array, HALF_KEYS).pointer;
      return { rank, counts, upper: kernels.findRank(upperCounts, rank) };
    });
    inBands(workspace, values, ({ pointer, length }) => {
      for (const { counts, upper } of searches)
        kernels.countLowerHalves(counts, pointer, length, upper);
    });
    const keys = searches.map(
      ({ rank, counts, upper }) => (upper << 16) | kernels.findRank(counts, rank),
    );
    return { quantiles: keys.map(valueOfKey), count };
  });
}
