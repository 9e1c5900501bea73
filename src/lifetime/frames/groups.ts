// Sets of pixels, or of point decays, as their sum in each frame.
import { groups, minIndex, sort, sum } from "d3-array";
import { accumulate } from "../../fitting/linear.js";

export interface FrameSums {
  pixels: number;
  /** For each used frame, less the dark level. */
  sums: Float64Array;
}

export const meansOf = ({ pixels, sums }: FrameSums) => Array.from(sums, (each) => each / pixels);

export function merge(sets: readonly FrameSums[], frames: number): FrameSums {
  const sums = new Float64Array(frames);
  for (const set of sets) accumulate(sums, set.sums, 1);
  return { pixels: sum(sets, ({ pixels }) => pixels), sums };
}

const PASSES = 3;

/** Up to `count` groups of sets with like keys, by k-means from equal shares of the weight. */
export function groupAlike<Set extends FrameSums>(
  sets: readonly Set[],
  count: number,
  describe: (set: Set) => { key: number; weight: number },
): Set[][] {
  const ranked = sort(
    sets.map((set) => ({ set, ...describe(set) })),
    ({ key }) => key,
  );
  const total = sum(ranked, ({ weight }) => weight);
  let before = 0;
  let found = groups(ranked, ({ weight }) => {
    before += weight;
    return Math.min(Math.floor((count * (before - weight / 2)) / total) || 0, count - 1);
  });
  for (let pass = 0; pass < PASSES; pass++) {
    const centres = found.map(
      ([, members]) =>
        sum(members, ({ key, weight }) => key * weight) / sum(members, ({ weight }) => weight),
    );
    found = groups(ranked, ({ key }) => minIndex(centres, (centre) => Math.abs(centre - key)));
  }
  return found.map(([, members]) => members.map(({ set }) => set));
}
