import type { Image, NumericArray, Size } from "../../core/images.js";
import type { Floats } from "../../wasm/arena.js";
import { columnShares, resampleRow } from "../../wasm/raster.js";
import { withWorkspace, type Workspace } from "../../wasm/workspace.js";

/** An image's rows at another size. A large image is never copied whole. Its blocks last as long as the caller's scope. */
export class Resampler {
  readonly #workspace: Workspace;
  readonly #image: Image<NumericArray>;
  /** The image's rows for each new one. */
  readonly #step: number;
  readonly #rows: Floats;
  readonly #values: Floats;
  readonly #columns: ReturnType<typeof columnShares>;
  #lastTop = NaN;

  constructor(workspace: Workspace, image: Image<NumericArray>, size: Size) {
    this.#workspace = workspace;
    this.#image = image;
    this.#step = image.height / size.height;
    this.#rows = workspace.allocate(Float32Array, image.width * (Math.ceil(this.#step) + 2));
    this.#values = workspace.allocate(Float32Array, size.width);
    this.#columns = columnShares(workspace, image.width, size.width);
  }

  /** The next call overwrites it. */
  row(index: number): Floats {
    const { data, width, height } = this.#image;
    const step = this.#step;
    const top = step > 1 ? index * step : Math.floor((index + 0.5) * step);
    if (top === this.#lastTop) return this.#values;
    const [first, bottom] = [Math.floor(top), Math.min(top + Math.max(step, 1), height)];
    this.#workspace.view(this.#rows).set(data.subarray(first * width, Math.ceil(bottom) * width));
    const span = { top: top - first, bottom: bottom - first };
    resampleRow(this.#workspace, this.#values, this.#rows, this.#columns, span);
    this.#lastTop = top;
    return this.#values;
  }
}

/** A copy of a map with neither side over `longestSide`, by averaging over areas. */
export function shrinkMap(image: Image<NumericArray>, longestSide: number): Promise<Image> {
  const [width, height] = [image.width, image.height].map((side) => Math.min(side, longestSide));
  const data = new Float32Array(width * height);
  return withWorkspace((workspace) => {
    const resampler = new Resampler(workspace, image, { width, height });
    for (let row = 0; row < height; row++)
      data.set(workspace.view(resampler.row(row)), row * width);
    return { data, width, height };
  });
}
