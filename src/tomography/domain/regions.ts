import { cross, max, range } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Volume } from "../../core/images.js";
import { option, words } from "../../core/message.js";
import type { Doubles } from "../../wasm/arena.js";
import {
  labelNodes,
  markDiffering,
  sumByLabel,
  type Both,
  type Labels,
} from "../../wasm/inverse.js";
import type { Workspace } from "../../wasm/workspace.js";
import { placeMap, type SampleAxis } from "./maps.js";
import { vector } from "./vectors.js";
import { TomographyFindings } from "../findings.js";
import type { Grid, Problem, Vector } from "./problem.js";
import type { SampledMap } from "../setup/types.js";

/** The samples of the maps that carry one label. */
export interface RegionStatistics {
  label: number;
  samples: number;
  /** Its area in 2D, or its volume in 3D, in the setup's units. */
  size: number;
  /** The mean over the region. */
  mua: number;
  /** The spread of the map over the region, not an error bar. */
  muaSd: number;
  musp: number;
  muspSd: number;
  /** The mean of the sensitivity map. */
  sensitivity: number;
}

const LARGEST_LABEL = 65535;
/** A cell straddles two regions if their border passes within this many spacings of its node. */
const STRADDLING_REACH = 1 / 3;

/** The region of each node. With no regions given, the whole domain is region 0. */
export class Regions {
  readonly labels: Labels;
  /** What the prior keeps apart. Cells that straddle a border hold a mixture, so they are a patch of their own. */
  readonly patches: Labels;
  /** The share of each node's cell that holds the medium. */
  readonly #volume: Doubles;
  readonly #workspace: Workspace;
  readonly #problem: Problem;
  readonly #labelCount: number;

  constructor(
    workspace: Workspace,
    problem: Problem,
    findings: TomographyFindings,
    given?: SampledMap,
  ) {
    const map = given
      ? checkLabels(given)
      : { data: new Int32Array(1), width: 1, height: 1, depth: 1 };
    const { grid, declared } = problem;
    const axes = placeMap(
      map,
      { grid, declared, findings: given ? findings : new TomographyFindings() },
      "regions",
    );
    this.#workspace = workspace;
    this.#problem = problem;
    this.#labelCount = given ? (max(map.data) ?? 0) + 1 : 0;
    this.#volume = workspace.copyIn(problem.cells.volume);
    const labelsAt = (shift: Vector) =>
      labelNodes(workspace, map.data, offsetsOf(axes, grid, shift), this.#volume);
    this.labels = labelsAt([0, 0, 0]);
    this.patches = given ? labelsAt([0, 0, 0]) : this.labels;
    if (!given) return;
    for (const [along, reach] of cross(range(grid.dimensions), [
      -STRADDLING_REACH,
      STRADDLING_REACH,
    ])) {
      const shift = vector((axis) => (axis === along ? reach : 0));
      workspace.scope(() =>
        markDiffering(workspace, this.patches, labelsAt(shift), LARGEST_LABEL + 1),
      );
    }
  }

  /** Each given label's means and spreads, in the setup's units. Both inputs are in mm. */
  statistics(planes: Both<Doubles>, sensitivity: Doubles): RegionStatistics[] {
    if (this.#labelCount === 0) return [];
    const { grid, lengthUnitMm } = this.#problem;
    const [mua, musp, seen] = [planes.mua, planes.musp, sensitivity].map((plane) =>
      sumByLabel(this.#workspace, plane, this.labels, this.#volume, this.#labelCount),
    );
    return range(this.#labelCount).flatMap((label) => {
      const [samples, cells] = mua.subarray(4 * label);
      if (samples === 0) return [];
      const mean = (sums: Float64Array) => sums[4 * label + 2] / cells;
      const spread = (sums: Float64Array) =>
        Math.sqrt(Math.max(0, sums[4 * label + 3] / cells - mean(sums) ** 2));
      return {
        label,
        samples,
        size: cells * (grid.spacingMm / lengthUnitMm) ** grid.dimensions,
        mua: mean(mua) * lengthUnitMm,
        muaSd: spread(mua) * lengthUnitMm,
        musp: mean(musp) * lengthUnitMm,
        muspSd: spread(musp) * lengthUnitMm,
        sensitivity: mean(seen),
      };
    });
  }
}

export function checkLabels({ data, width, height, depth = 1 }: SampledMap): Volume<Int32Array> {
  const sides = [width, height, depth];
  const fault = (message: string) =>
    new LumitauError("invalid-input", words`${option("regions")} ${message}`);
  if (
    !sides.every((side) => Number.isInteger(side) && side > 0) ||
    data?.length !== width * height * depth
  ) {
    throw fault(
      `has ${data?.length ?? "no"} values for ${sides.join(" × ")} samples. Give a label for each.`,
    );
  }
  const bad = data.findIndex(
    (label) => !(Number.isInteger(label) && label >= 0 && label <= LARGEST_LABEL),
  );
  if (bad >= 0)
    throw fault(`holds ${data[bad]}. Labels are whole numbers from 0 to ${LARGEST_LABEL}.`);
  return { data: Int32Array.from(data), width, height, depth };
}

/** Along each axis, where in the labels the sample starts that is nearest to each node plus `shift`. */
function offsetsOf(axes: readonly SampleAxis[], { shape }: Grid, shift: Vector): number[][] {
  const strides = [1, axes[0].length, axes[0].length * axes[1].length];
  return axes.map(({ length, first, step }, axis) =>
    range(shape[axis]).map(
      (node) =>
        strides[axis] *
        Math.min(Math.max(Math.round((node + shift[axis] - first) / step) || 0, 0), length - 1),
    ),
  );
}
