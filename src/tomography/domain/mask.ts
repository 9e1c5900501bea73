import { range } from "d3-array";
import type { Doubles } from "../../wasm/arena.js";
import { latticePoints, markValid, sampleShape } from "../../wasm/diffusion/domain.js";
import { addScaled } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { TomographyFindings } from "../findings.js";
import type { Grid } from "./problem.js";
import { isShape } from "../setup/consistency.js";
import type { SampledMap, Shape } from "../setup/types.js";
import { extentOf } from "./grid.js";
import { placeMap, resampleMap, type ResamplingKernel } from "./maps.js";
import { packShape } from "./shapes.js";

/** What a setup's shapes and maps are laid on. */
export interface Site {
  workspace: Workspace;
  grid: Grid;
  /** The setup's own box and spacing, which its maps cover. */
  declared: Grid;
  lengthUnitMm: number;
  findings: TomographyFindings;
}

/** A mask's blur in its own pixels: enough to leave the true surface, and not their staircase. */
const BLUR_PIXELS = 1.2;
/** The least blur in spacings, so that the levels are nearly linear between lattice points. */
const MIN_BLUR = 0.4;
const BLUR_REACH = 3;

function gaussianWindow(centre: number, sigma: number): ResamplingKernel {
  return {
    from: centre - BLUR_REACH * sigma,
    to: centre + BLUR_REACH * sigma,
    weightAt: (position) => Math.exp(-0.5 * ((position - centre) / sigma) ** 2),
  };
}

export interface LaidMask {
  /** Negative inside, at every half spacing of the box. */
  levels: Doubles;
  /** How far its pixels were blurred, in spacings; 0 for a shape. */
  blur: number;
}

export function layMask(site: Site, mask: Shape | SampledMap): LaidMask {
  const { workspace, grid } = site;
  const extent = extentOf(grid);
  if (isShape(mask)) {
    const shape = workspace.copyIn(packShape(mask, grid, site.lengthUnitMm));
    return { levels: sampleShape(workspace, shape, extent), blur: 0 };
  }
  const axes = placeMap(mask, site, "domain.mask");
  const values = workspace.allocate(Float64Array, mask.data.length);
  workspace.view(values).set(mask.data);
  const blurs = axes.map(({ step }) => Math.max(BLUR_PIXELS * step, MIN_BLUR));
  const filled = resampleMap(workspace, markValid(workspace, values, 0), axes, (axis) => {
    return range(latticePoints(extent[axis])).map((i) =>
      gaussianWindow(Math.min(i / 2, extent[axis]), blurs[axis]),
    );
  });
  const levels = workspace.allocate(Float64Array, filled.length);
  workspace.view(levels).fill(0.5);
  addScaled(workspace, levels, filled, -1);
  return { levels, blur: Math.min(...blurs.slice(0, grid.dimensions)) };
}
