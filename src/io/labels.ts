import { LumitauError } from "../core/errors.js";
import type { Image, NumericArray } from "../core/images.js";
import { findRunStarts } from "../wasm/codecs.js";
import { withWorkspace } from "../wasm/workspace.js";
import { MAX_REGIONS } from "./arrays/limits.js";
import { piecesOf } from "./arrays/raw.js";

/** For each label, ascending, the first pixel of each of its runs and the one after the last. */
export async function runsByLabel({ data }: Image<NumericArray>): Promise<[number, Uint32Array][]> {
  const runs = new Map<number, number[]>();
  let offset = 0;
  for (const piece of piecesOf(data)) {
    const starts = await withWorkspace((workspace) =>
      workspace.copyOut(findRunStarts(workspace, workspace.copyIn(new Float64Array(piece)))),
    );
    for (const [i, start] of starts.entries()) {
      const label = piece[start];
      if (Number.isNaN(label)) continue;
      if (!runs.has(label)) runs.set(requireLabel(label, runs.size), []);
      runs.get(label)?.push(offset + start, offset + (starts.at(i + 1) ?? piece.length));
    }
    offset += piece.length;
  }
  return Array.from(runs, ([label, list]): [number, Uint32Array] => [
    label,
    Uint32Array.from(list),
  ]).sort(([a], [b]) => a - b);
}

function requireLabel(label: number, labelsSoFar: number): number {
  if (Number.isInteger(label) && labelsSoFar <= MAX_REGIONS) return label;
  const found = Number.isInteger(label)
    ? `more than ${MAX_REGIONS} different values`
    : `the value ${label}`;
  const message = `It has ${found}, so it is no label image. Give each region one whole number, and the rest 0.`;
  throw new LumitauError("invalid-input", message);
}
