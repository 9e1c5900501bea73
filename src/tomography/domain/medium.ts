import { median, range } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Doubles } from "../../wasm/arena.js";
import { fillGaps, markValid, paintShape } from "../../wasm/diffusion/domain.js";
import { dotProduct, scaleVector } from "../../wasm/vector.js";
import { extentOf, nodePosition, toMillimetres } from "./grid.js";
import { averageOverCells, placeMap } from "./maps.js";
import type { Site } from "./mask.js";
import { packShape } from "./shapes.js";
import type { Coefficients, Problem } from "./problem.js";
import type { SampledMap, Setup } from "../setup/types.js";
import { brief } from "../setup/wording.js";

/** A map's median is taken over about this many nodes. */
const MEDIAN_SAMPLES = 20_000;
const VALID = {
  mua: { floor: -Number.MIN_VALUE, wanted: "0 or more" },
  musp: { floor: 0, wanted: "above 0" },
};

/** The coefficients at each node, from the setup's numbers, maps and inclusions. */
export function layMedium(
  site: Site,
  setup: Setup,
  volume: Doubles,
): Pick<Problem, "medium" | "background"> {
  const { workspace, grid, lengthUnitMm } = site;
  const [mua, musp] = (["mua", "musp"] as const).map((name) => {
    const given = setup.medium[name];
    if (typeof given !== "number")
      return layMap(site, { name, map: given, volume, isBox: !setup.domain.mask });
    const values = workspace.allocate(Float64Array, grid.nodeCount);
    workspace.view(values).fill(given / lengthUnitMm);
    return { values, typical: given / lengthUnitMm };
  });
  const perMm = (value?: number) => (value === undefined ? undefined : value / lengthUnitMm);
  for (const [i, inclusion] of (setup.medium.inclusions ?? []).entries()) {
    const shape = workspace.copyIn(packShape(inclusion, grid, lengthUnitMm));
    const covered = paintShape(
      workspace,
      { mua: mua.values, musp: musp.values, volume },
      { shape, mua: perMm(inclusion.mua), musp: perMm(inclusion.musp) },
      extentOf(grid),
    );
    if (covered > 0) continue;
    site.findings.warn("inclusion-outside", { inclusion: i + 1 });
  }
  return {
    medium: { mua: workspace.copyOut(mua.values), musp: workspace.copyOut(musp.values) },
    background: { mua: mua.typical, musp: musp.typical },
  };
}

/** Averages a map over each cell. Outside a mask it may hold anything. */
function layMap(
  site: Site,
  {
    name,
    map,
    volume,
    isBox,
  }: { name: keyof Coefficients; map: SampledMap; volume: Doubles; isBox: boolean },
): { values: Doubles; typical: number } {
  const { workspace, grid, lengthUnitMm } = site;
  const axes = placeMap(map, site, `medium.${name}`);
  const fault = (found: string) =>
    new LumitauError(
      "invalid-input",
      `The setup's map of medium.${name} ${found}. Inside the domain it must be ${VALID[name].wanted}.`,
    );
  const pixels = workspace.allocate(Float64Array, map.data.length);
  workspace.view(pixels).set(map.data);
  const validPixels = markValid(workspace, pixels, VALID[name].floor);
  if (isBox && dotProduct(workspace, validPixels, validPixels) < pixels.length) {
    const index = workspace.view(validPixels).indexOf(0);
    throw fault(`holds ${brief(map.data[index])} at sample ${index + 1}`);
  }
  const [values, valid] = [pixels, validPixels].map((block) =>
    averageOverCells(workspace, block, axes, grid),
  );
  scaleVector(workspace, values, 1 / lengthUnitMm);
  const [sums, shares, volumes] = [values, valid, volume].map((block) => workspace.view(block));
  // An irrational stride cannot fall in step with the rows.
  const nodes = range(
    0,
    grid.nodeCount,
    Math.max(1, (Math.SQRT2 * grid.nodeCount) / MEDIAN_SAMPLES),
  ).map(Math.floor);
  const typical = median(nodes, (node) => (volumes[node] > 0 ? sums[node] / shares[node] : NaN));
  if (typical === undefined) throw fault("has no usable value");
  const gap = fillGaps(workspace, { values, valid, volume }, typical);
  if (gap < 0) return { values, typical };
  const place = toMillimetres(grid, nodePosition(grid.shape, gap)).slice(0, grid.dimensions);
  throw fault(`has no usable value at [${place.map((mm) => brief(mm / lengthUnitMm)).join(", ")}]`);
}
