// A domain in uniform parts, one for each label. A cell that a border cuts holds a mixture.
import { max, mean, range } from "d3-array";
import type { Volume } from "../../core/images.js";
import { fillGaps, markValid } from "../../wasm/diffusion/domain.js";
import { multiplyValues } from "../../wasm/inverse.js";
import { addScaled, dotProduct } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import { TomographyFindings } from "../findings.js";
import type { SampledMap } from "../setup/types.js";
import { requireRoom } from "./limits.js";
import { averageOverCells, placeMap } from "./maps.js";
import type { Coefficients, Grid, Medium, Problem } from "./problem.js";
import { checkLabels } from "./regions.js";

/** Each label takes two more runs of the solver at every step of a fit. */
const MAX_LABELS = 32;
/** A smaller share of one cell is rounding. */
const MIN_CELLS = 1e-6;
/** A staircase strays from a border by 0.29 of a step, of which about a quarter is left around a whole region. */
const BORDER_ERROR = 0.07;

/** That of a disc or a ball of this many cells, per spacing. */
function surfaceOverVolume(cells: number, { dimensions }: Grid): number {
  const unitBall = dimensions === 2 ? Math.PI : (4 * Math.PI) / 3;
  return dimensions / (cells / unitBall) ** (1 / dimensions);
}

export interface PartitionRegion {
  label: number;
  /** Its area in 2D, or its volume in 3D, within the setup's box and in its units. */
  size: number;
  /** How far pixels and cells leave that size in doubt, as a share of it. */
  sizeError: number;
}

export class Partition {
  /** The labels that lie in the medium, largest first. */
  readonly parts: PartitionRegion[];
  readonly #workspace: Workspace;
  readonly #map: Volume<Int32Array>;
  readonly #shares = new WeakMap<Problem, Float64Array[]>();

  constructor(
    workspace: Workspace,
    problem: Problem,
    given: SampledMap,
    findings: TomographyFindings,
  ) {
    this.#workspace = workspace;
    this.#map = checkLabels(given);
    const labels = [...new Set(this.#map.data)].sort((a, b) => a - b);
    if (labels.length > MAX_LABELS)
      throw findings.error("too-large", "labels-too-many", {
        labels: labels.length,
        maxLabels: MAX_LABELS,
      });
    const { grid, cells, lengthUnitMm, isBox } = problem;
    const axes = placeMap(this.#map, { ...problem, findings }, "regions");
    const pixel = max(axes, ({ length, step }) => (length > 1 ? step : 0)) ?? 0;
    const borderError = BORDER_ERROR * Math.hypot(1, pixel);
    const shares = this.#lay(problem, labels);
    this.parts = workspace.scope(() => {
      const volume = workspace.copyIn(cells.volume);
      const atSurface = markValid(workspace, workspace.copyIn(cells.surface), 0);
      multiplyValues(workspace, atSurface, atSurface, volume);
      return labels.flatMap((label, i) => {
        const [inside, skin] = workspace.scope(() => {
          const share = workspace.copyIn(shares[i]);
          return [volume, atSurface].map((weights) => dotProduct(workspace, share, weights));
        });
        // Around a mask, 0 usually labels the air, whose pixels overlap the outermost cells.
        const isAir = !isBox && label === 0 && skin > inside / 2;
        if (inside > MIN_CELLS && !isAir) {
          const size = inside * (grid.spacingMm / lengthUnitMm) ** grid.dimensions;
          return { label, size, sizeError: borderError * surfaceOverVolume(inside, grid) };
        }
        findings[label === 0 ? "note" : "warn"]("label-outside", { label });
        return [];
      });
    });
    this.parts.sort((a, b) => b.size - a.size);
    if (this.parts.length === 0) throw findings.error("invalid-input", "labels-outside");
  }

  /** Each part's share of each node's cell, on the problem's grid or any other over its setup. */
  #sharesOn(problem: Problem): Float64Array[] {
    const labels = this.parts.map(({ label }) => label);
    const shares = this.#shares.get(problem) ?? this.#lay(problem, labels);
    this.#shares.set(problem, shares);
    return shares;
  }

  mediumOn(problem: Problem, parts: readonly Coefficients[]): Medium {
    const workspace = this.#workspace;
    const shares = this.#sharesOn(problem);
    const mix = (name: keyof Coefficients) =>
      workspace.scope(() => {
        const [values, valid] = range(2).map(() =>
          workspace.zeros(Float64Array, problem.grid.nodeCount),
        );
        for (const [i, part] of parts.entries()) {
          workspace.scope(() => {
            const share = workspace.copyIn(shares[i]);
            addScaled(workspace, values, share, part[name]);
            addScaled(workspace, valid, share, 1);
          });
        }
        const volume = workspace.copyIn(problem.cells.volume);
        fillGaps(workspace, { values, valid, volume }, mean(parts, (part) => part[name]) ?? 0);
        return workspace.copyOut(values);
      });
    return { mua: mix("mua"), musp: mix("musp") };
  }

  #lay(problem: Problem, labels: readonly number[]): Float64Array[] {
    const workspace = this.#workspace;
    requireRoom(problem, 8 * labels.length);
    const axes = placeMap(this.#map, { ...problem, findings: new TomographyFindings() }, "regions");
    return labels.map((label) =>
      workspace.scope(() => {
        const pixels = workspace.allocate(Float64Array, this.#map.data.length);
        workspace.view(pixels).set(this.#map.data);
        // The label's pixels are those above the one before it, less those above itself.
        const own = markValid(workspace, pixels, label - 1);
        addScaled(workspace, own, markValid(workspace, pixels, label), -1);
        return workspace.copyOut(averageOverCells(workspace, own, axes, problem.grid));
      }),
    );
  }
}
