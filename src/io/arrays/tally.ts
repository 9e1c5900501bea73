import { tallyValues } from "../../wasm/codecs.js";
import { withWorkspace } from "../../wasm/workspace.js";
import { allocatePixels } from "./pixel-types.js";
import { piecesOf } from "./raw.js";
import type { StoredArray } from "./stored-array.js";

/** The sum and the extremes are those of the finite values. */
export interface ValueTally {
  count: number;
  finite: number;
  sum: number;
  minimum: number;
  maximum: number;
}

const PART_VALUES = 2 ** 24;

/** Reads `count` of an array's values, a part at a time. */
export function tally(array: StoredArray, count: number, first = 0): Promise<ValueTally> {
  return withWorkspace(async (workspace) => {
    const totals = workspace.copyIn(Float64Array.of(0, Infinity, -Infinity, 0));
    const buffer = allocatePixels(array.pixelType, Math.min(count, PART_VALUES));
    for (let start = 0; start < count; start += PART_VALUES) {
      const part = buffer.subarray(0, count - start);
      await array.fill(part, first + start);
      for (const piece of piecesOf(part)) {
        workspace.scope(() =>
          tallyValues(workspace, totals, workspace.copyIn(new Float64Array(piece))),
        );
      }
    }
    const [sum, minimum, maximum, finite] = workspace.view(totals);
    return { count, finite, sum, minimum, maximum };
  });
}
