// Sets of pixels, or of point decays, as their sum in each frame.
import { groups, maxIndex, minIndex, sort, sum } from "d3-array";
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

interface Keyed {
  key: number;
  weight: number;
}

const centreOf = (members: readonly Keyed[]) =>
  sum(members, ({ key, weight }) => key * weight) / sum(members, ({ weight }) => weight);

function keyScatter(members: readonly Keyed[]): number {
  const centre = centreOf(members);
  return sum(members, ({ key, weight }) => weight * (key - centre) ** 2);
}

/** Up to `count` groups of sets with like keys, by k-means that splits the widest group in turn. */
export function groupAlike<Set extends FrameSums>(
  sets: readonly Set[],
  count: number,
  describe: (set: Set) => Keyed,
): Set[][] {
  const all = sort(
    sets.map((set) => ({ set, ...describe(set) })),
    ({ key }) => key,
  );
  const byNearest = (centres: number[]) =>
    groups(all, ({ key }) => minIndex(centres, (centre) => Math.abs(centre - key))).map(
      ([, members]) => members,
    );
  let found = all.length > 0 ? [all] : [];
  for (let made = 1; made < count && found.length > 0; made++) {
    const widest = maxIndex(found, keyScatter);
    const centre = centreOf(found[widest]);
    const halves = groups(found[widest], ({ key }) => key > centre).map(([, members]) => members);
    found = byNearest(found.toSpliced(widest, 1, ...halves).map(centreOf));
    found = byNearest(found.map(centreOf));
  }
  return found.map((members) => members.map(({ set }) => set));
}
