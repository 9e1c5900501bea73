import { max } from "d3-array";
import type { Dataset } from "h5wasm";
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import type { FrameRange } from "../curves/types.js";
import type { Hdf5Reader } from "../hdf5/file.js";
import type { DataGroup } from "./channels.js";
import { asNumbers } from "./fields.js";

/** Where one pair's gates are in a block, and where their sums go. */
interface CurveColumns {
  columns: number[];
  targets: number[];
}

const BAND_VALUES = 2 ** 20;
const MAX_SUMMED_VALUES = 2 ** 31;

export const countAcquisitions = (blocks: readonly DataGroup[]) =>
  max(blocks, ({ framesBefore, frames }) => framesBefore + frames) ?? 0;

/** The part of a recording's range that a block has, by its own count. It may be empty. */
export function rangeWithin(
  { framesBefore, frames }: DataGroup,
  { first, last }: FrameRange,
): FrameRange {
  return { first: Math.max(first - framesBefore, 1), last: Math.min(last - framesBefore, frames) };
}

export function checkFrames(blocks: readonly DataGroup[], chosen?: FrameRange): FrameRange {
  const total = countAcquisitions(blocks);
  const { first, last } = chosen ?? { first: 1, last: total };
  if (![first, last].every(Number.isInteger) || first < 1 || last < first || last > total) {
    const fault = words`It has acquisitions 1 to ${total}, but ${option("frames")} asks for ${String(first)} to ${String(last)}.`;
    throw new LumitauError("invalid-input", fault);
  }
  if ((last - first + 1) * (max(blocks, ({ columns }) => columns) ?? 0) > MAX_SUMMED_VALUES) {
    const fault = `Its ${last - first + 1} acquisitions hold more than ${MAX_SUMMED_VALUES} values.`;
    throw new LumitauError("too-large", words`${fault} Choose fewer with ${option("frames")}.`);
  }
  return { first, last };
}

export async function* readAcquisitions(
  read: Hdf5Reader,
  { series, columns }: DataGroup,
  { first, last }: FrameRange,
) {
  const bandRows = Math.ceil(BAND_VALUES / columns);
  for (let from = first - 1; from < last; from += bandRows) {
    const to = Math.min(from + bandRows, last);
    const band = await read((root) => {
      const dataset = root.get(series) as Dataset;
      const value = dataset.shape?.length === 1 ? dataset.value : dataset.slice([[from, to]]);
      return asNumbers(value, series);
    });
    for (let row = 0; row < to - from; row++) yield band.subarray(row * columns);
  }
}

/**
 * Sums acquisitions into `sums`, where a gate that no acquisition gave stays NaN. Instruments blank
 * a pair's bad acquisitions, and those are left out whole. Returns how many curves were left out.
 */
export async function sumAcquisitions(
  read: Hdf5Reader,
  block: DataGroup,
  frames: FrameRange,
  curves: readonly CurveColumns[],
  sums: Float64Array,
): Promise<number> {
  const { offsets } = block;
  // A gate that is blank throughout must not cost its pair every acquisition.
  const isLive = new Uint8Array(block.columns);
  for await (const row of readAcquisitions(read, block, frames)) {
    for (let column = 0; column < block.columns; column++) {
      if (Number.isFinite(row[column])) isLive[column] = 1;
    }
    if (isLive.every(Boolean)) break;
  }
  let leftOut = 0;
  for await (const row of readAcquisitions(read, block, frames)) {
    for (const { columns, targets } of curves) {
      if (columns.some((column) => isLive[column] && !Number.isFinite(row[column]))) {
        leftOut++;
        continue;
      }
      for (const [gate, column] of columns.entries()) {
        const value = row[column] + (offsets?.[column] ?? offsets?.[0] ?? 0);
        if (isLive[column]) sums[targets[gate]] = (sums[targets[gate]] || 0) + value;
      }
    }
  }
  return leftOut;
}
