import type { Image, NumericArray } from "../../core/images.js";
import type { Floats } from "../../wasm/arena.js";
import { columnShares, resampleRow } from "../../wasm/raster.js";
import { withWorkspace, type Workspace } from "../../wasm/workspace.js";

/** Hands `use` each row of the image at another size. A large image is never copied whole. */
export function resampleRows(
  workspace: Workspace,
  { data, width, height }: Image<NumericArray>,
  size: { width: number; height: number },
  use: (values: Floats, row: number) => void,
): void {
  const step = height / size.height;
  workspace.scope(() => {
    const rows = workspace.allocate(Float32Array, width * (Math.ceil(step) + 2));
    const values = workspace.allocate(Float32Array, size.width);
    const columns = columnShares(workspace, width, size.width);
    let lastTop = NaN;
    for (let row = 0; row < size.height; row++) {
      const top = step > 1 ? row * step : Math.floor((row + 0.5) * step);
      if (top !== lastTop) {
        const [first, bottom] = [Math.floor(top), Math.min(top + Math.max(step, 1), height)];
        workspace.view(rows).set(data.subarray(first * width, Math.ceil(bottom) * width));
        resampleRow(workspace, values, rows, columns, { top: top - first, bottom: bottom - first });
        lastTop = top;
      }
      use(values, row);
    }
  });
}

/** A copy of a map with neither side over `longestSide`, by averaging over areas. */
export function shrinkMap(image: Image<NumericArray>, longestSide: number): Promise<Image> {
  const [width, height] = [image.width, image.height].map((side) => Math.min(side, longestSide));
  const data = new Float32Array(width * height);
  return withWorkspace((workspace) => {
    resampleRows(workspace, image, { width, height }, (values, row) => {
      data.set(workspace.view(values), row * width);
    });
    return { data, width, height };
  });
}
