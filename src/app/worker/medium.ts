import type { Volume } from "../../core/images.js";
import { fibresOf, unitsOf, type MapGeometry } from "../../reports/dot/geometry.js";
import { checkSetupFile } from "../../commands/dot/inputs.js";
import type { Coefficients } from "../../tomography/domain/problem.js";
import type { Setup } from "../../tomography/setup/types.js";

/** Maps on a grid, per unit of the setup's length, with NaN outside the domain. */
export interface MediumView {
  geometry: MapGeometry;
  mua: Volume;
  musp: Volume;
}

/** The medium as a setup describes it. */
export async function mediumOf(
  path: string,
  setup: Setup,
): Promise<MediumView & { background: Coefficients }> {
  const { grid, medium, background, cells, lengthUnitMm } = await checkSetupFile(path, setup);
  const [width, height, depth] = grid.shape;
  const mapOf = (perMm: Float64Array) => {
    const data = new Float32Array(perMm).map((value, node) =>
      cells.volume[node] > 0 ? value * lengthUnitMm : NaN,
    );
    return { data, width, height, depth };
  };
  const geometry = {
    units: unitsOf(setup),
    fibres: fibresOf(setup),
    grid: {
      origin: grid.originMm.slice(0, grid.dimensions).map((mm) => mm / lengthUnitMm),
      spacing: grid.spacingMm / lengthUnitMm,
      shape: grid.shape.slice(0, grid.dimensions),
    },
  };
  return {
    geometry,
    mua: mapOf(medium.mua),
    musp: mapOf(medium.musp),
    background: { mua: background.mua * lengthUnitMm, musp: background.musp * lengthUnitMm },
  };
}
