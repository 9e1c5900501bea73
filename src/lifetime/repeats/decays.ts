import { groups } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { PointDecay } from "../decays/points.js";

/**
 * One decay for each name, in the order of their first appearance: the sum of those that have it.
 * The detector's offset `dark` stays in the sum once, so `fitDecays` takes the same value.
 *
 * @example
 * const { points } = await fitDecays(sumDecays(repeats), { decay: { binWidthSeconds: 2e-6 } });
 */
export function sumDecays(
  decays: readonly PointDecay[],
  { dark = 0 }: { dark?: number } = {},
): PointDecay[] {
  return groups(decays, ({ name }) => name).map(([name, [first, ...others]]) => {
    const values = Float64Array.from(first.values);
    for (const other of others) {
      if (other.values.length !== values.length) {
        const fault = `The decays named "${name}" have ${values.length} and ${other.values.length} bins, so they cannot be summed.`;
        throw new LumitauError("invalid-input", fault);
      }
      for (const bin of values.keys()) values[bin] += other.values[bin] - dark;
    }
    return { name, values };
  });
}
