// Media in the 40 mm square that have no closed form. Grids of 0.5 and 0.25 mm stand in for the truth.
import { cross, range } from "d3-array";
import { threeInclusionPhantom } from "../../src/tomography/phantoms.js";
import type { Inclusion, Setup } from "../../src/tomography/setup/types.js";
import { curveErrors } from "./exact-curves.js";
import { curveOf, simulate, solveOnGrid, TISSUE } from "./forward.js";

const layer = (from: number, to: number) =>
  ({ shape: "box", center: [20, (from + to) / 2], size: [100, to - from] }) as const;

export const PHANTOMS: Record<string, Inclusion[]> = {
  "Two discs": [
    { shape: "disc", center: [10, 30], radius: 6, mua: 0.03 },
    { shape: "disc", center: [28, 12], radius: 6, musp: 2 },
  ],
  "A disc under a fibre": [{ shape: "disc", center: [15, 2], radius: 4, mua: 0.03, musp: 2.5 }],
  "A dark disc of 34 mm": [{ shape: "disc", center: [20, 20], radius: 17, mua: 0.1 }],
  "μs′ 0.3 below 6 mm": [{ ...layer(6, 40), musp: 0.3 }],
};

export async function phantomErrors(inclusions: Inclusion[], spacings: number[]) {
  const pairs = cross([1, 2, 5], range(1, 17), (source, detector) => ({ source, detector })).filter(
    ({ source, detector }) => source !== detector,
  );
  const at = (spacing: number): Setup => ({
    ...threeInclusionPhantom({ spacing }),
    medium: { ...TISSUE, inclusions },
  });
  const [coarse, fine] = [await solveOnGrid(at(0.5), pairs), await solveOnGrid(at(0.25), pairs)];
  const truth = {
    ...fine,
    values: fine.values.map((value, i) => (4 * value - coarse.values[i]) / 3),
  };
  const curves = await Promise.all(spacings.map((spacing) => simulate(at(spacing), { pairs })));
  return curves.map((each) => curveErrors(each, ({ row }, _, bin) => curveOf(truth, row)[bin]));
}
