// Sets of pixels, or of point decays, as their sum in each frame.
import { sort, sum } from "d3-array";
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

/** Up to `count` groups of sets with like keys, which hold about equal shares of the weight. */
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
  const groups = Array.from({ length: count }, (): Set[] => []);
  let before = 0;
  for (const { set, weight } of ranked) {
    const place = Math.floor((count * (before + weight / 2)) / total) || 0;
    groups[Math.min(place, count - 1)].push(set);
    before += weight;
  }
  return groups.filter(({ length }) => length > 0);
}
