import { cross, sum } from "d3-array";
import type { Doubles } from "../../wasm/arena.js";
import { addLinkForces, weighLinks, type Labels } from "../../wasm/inverse.js";
import { clear } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Coefficients, Grid } from "../domain/problem.js";
import type { ReconstructOptions } from "./options.js";

/** A penalty on an image of contrasts to the baseline. */
export interface Prior {
  /** Returns the penalty, and sets the stiffness: that of the paraboloid which bounds it there. */
  evaluate(image: Doubles): number;
  /** Adds the stiffness matrix times an image. For the evaluated image, that is the gradient. */
  addForces(forces: Doubles, image: Doubles): void;
  /** The stiffness matrix's diagonal. */
  readonly diagonal: Doubles;
  /** σ of each coefficient, which holds from the next evaluation. Absent if it penalises nothing. */
  scale?: Coefficients;
}

/** The settings of the generalised Gaussian Markov random field. */
export interface MarkovField {
  sharpness: number;
  /** σ of each coefficient. */
  scale: Coefficients;
  labels: Labels;
  /** A plane. Where it is above 1, it multiplies the prior's weight. */
  nodeWeights: Doubles;
}

export const DEFAULT_SHARPNESS = 1.1;
/** Slopes well below this are penalised by their square, which keeps the prior smooth. */
const ROUNDING_PER_MM = 0.003;
/** Links between regions keep this share, or a misplaced region would take on false contrast. */
const ACROSS_REGIONS = 0.15;
/** σ on a grid of this spacing, at the default sharpness and with this many photons in all. */
const STANDARD_SPACING_MM = 8;
const STANDARD_PHOTONS = 2.5e7;
const STANDARD_SCALE = { mua: 0.048, musp: 0.007 };
/**
 * Noise pulls at the image as the root of the photons, and the penalty follows it. A fixed one
 * would flatten dim curves' images, and let bright ones show the grid's error. In those, μa
 * also takes up what the prior keeps from μs′, so its penalty grows faster.
 */
const PHOTON_EXPONENT = { mua: 0.6, musp: 0.5 };
/** Any weaker, and noise would show as changes of more than about 10%. */
const MIN_STRENGTH = { mua: 0.35, musp: 0.15 };
/** Every sharpness gives this slope the same penalty. */
const TYPICAL_SLOPE_PER_MM = 0.04;

/** The σ of each coefficient, from the option `scale`. */
export function priorScaleOf(
  given: ReconstructOptions["scale"],
  grid: Grid,
  sharpness: number,
  photons: number,
): Coefficients {
  if (typeof given === "number") return { mua: given, musp: given };
  return typeof given === "object"
    ? { mua: given.mua, musp: given.musp }
    : automaticScale(grid, sharpness, photons);
}

/** The σ that makes the penalty of a given image the same on every grid. */
function automaticScale(
  { spacingMm, dimensions }: Grid,
  sharpness: number,
  photons: number,
): Coefficients {
  const step = TYPICAL_SLOPE_PER_MM * spacingMm;
  const scaled = (key: keyof Coefficients) => {
    const strength = Math.max(
      (photons / STANDARD_PHOTONS) ** PHOTON_EXPONENT[key],
      MIN_STRENGTH[key],
    );
    const perStandardNode =
      ((TYPICAL_SLOPE_PER_MM * STANDARD_SPACING_MM) / STANDARD_SCALE[key]) ** DEFAULT_SHARPNESS /
      DEFAULT_SHARPNESS;
    const perNode = strength * perStandardNode * (spacingMm / STANDARD_SPACING_MM) ** dimensions;
    return step / (sharpness * perNode) ** (1 / sharpness);
  };
  return { mua: scaled("mua"), musp: scaled("musp") };
}

export function noPrior(workspace: Workspace, grid: Grid): Prior {
  return {
    evaluate: () => 0,
    addForces() {},
    diagonal: workspace.zeros(Float64Array, 2 * grid.nodeCount),
  };
}

/** Σ b |x_s − x_r|^p / (p σ^p) over the pairs of neighbours: 8 a node in 2D, and 26 in 3D. */
export function ggmrfPrior(workspace: Workspace, grid: Grid, field: MarkovField): Prior {
  const { shape, spacingMm, nodeCount } = grid;
  const { labels, nodeWeights, sharpness } = field;
  const law = {
    shape,
    labels,
    nodeWeights,
    sharpness,
    across: ACROSS_REGIONS,
    rounding: ROUNDING_PER_MM * spacingMm,
  };
  const diagonal = workspace.allocate(Float64Array, 2 * nodeCount);
  const all = linksOf(workspace, grid);
  return {
    scale: field.scale,
    diagonal,
    evaluate(image) {
      clear(workspace, diagonal);
      const { mua, musp } = this.scale ?? field.scale;
      return sum(all, ({ share, ...links }) => {
        const weights = { mua: share / mua ** sharpness, musp: share / musp ** sharpness };
        return weighLinks(workspace, { ...links, weights }, law, image, diagonal);
      });
    },
    addForces(forces, image) {
      for (const links of all) addLinkForces(workspace, forces, image, links, shape);
    },
  };
}

/** Each pair of neighbours once. b falls as 1 / distance, and sums to 1 about a node. */
function linksOf(workspace: Workspace, { dimensions, nodeCount }: Grid) {
  const steps = cross([-1, 0, 1], [-1, 0, 1])
    .flatMap(([x, y]) => (dimensions === 3 ? [0, 1] : [0]).map((z) => [x, y, z] as const))
    .filter(([x, y, z]) => 9 * z + 3 * y + x > 0);
  const total = 2 * sum(steps, (step) => 1 / Math.hypot(...step));
  return steps.map((step) => ({
    step,
    share: 1 / (total * Math.hypot(...step)),
    stiffness: workspace.zeros(Float64Array, 2 * nodeCount),
  }));
}
