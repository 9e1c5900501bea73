import type { Image } from "../../core/images.js";
import { colourTable, type ColourMapName } from "../../figures/colour-maps.js";
import type { Range } from "../../figures/figure.js";
import { colourValues } from "../../wasm/raster.js";
import { withWorkspace } from "../../wasm/workspace.js";

export interface FixedColouring {
  colourMap: ColourMapName;
  range: Range;
}

const TRANSPARENT = 0;

/** A map in false colour. Pixels with no value are clear. */
export function paint(
  { data, width, height }: Image,
  { colourMap, range }: FixedColouring,
): Promise<ImageData> {
  return withWorkspace((workspace) => {
    const table = workspace.copyIn(Uint32Array.of(...colourTable(colourMap), TRANSPARENT));
    const pixels = workspace.allocate(Uint32Array, data.length);
    colourValues(workspace, pixels, workspace.copyIn(data), range, table);
    const picture = new ImageData(width, height);
    new Uint32Array(picture.data.buffer).set(workspace.view(pixels));
    return picture;
  });
}
