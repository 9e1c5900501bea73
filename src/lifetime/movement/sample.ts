// Runs of four pixels from all over the image, gathered into short planes.
import type { NumericArray } from "../../core/images.js";
import { subBlock, type Floats } from "../../wasm/arena.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import { addScaledPlane, multiplyPlanes } from "../../wasm/lifetime/resample.js";
import { sumProducts } from "../../wasm/lifetime/sums.js";
import type { Workspace } from "../../wasm/workspace.js";
import { readWindow, type Frames } from "../frames/frames.js";

export const RUN = 4;

/** One of a set of orthogonal planes. */
export interface BasisPlane {
  plane: Floats;
  squares: number;
}

export class Sample {
  readonly #workspace: Workspace;
  readonly #starts: Uint32Array;
  /** NaN at the pixels that sums leave out. */
  readonly #gate: Floats;
  readonly length: number;

  /** `starts` has each run's first pixel. */
  constructor(workspace: Workspace, starts: Uint32Array) {
    this.#workspace = workspace;
    this.#starts = starts;
    this.length = RUN * starts.length;
    this.#gate = this.filled(0);
  }

  filled(value: number): Floats {
    const plane = allocatePlane(this.#workspace, this.length);
    this.#workspace.view(plane).fill(value);
    return plane;
  }

  gather(out: Floats, source: NumericArray, offset = 0): Floats {
    const values = this.#workspace.view(out);
    const starts = this.#starts;
    for (let run = 0, at = 0; run < starts.length; run++, at += RUN) {
      const from = offset + starts[run];
      values[at] = source[from];
      values[at + 1] = source[from + 1];
      values[at + 2] = source[from + 2];
      values[at + 3] = source[from + 3];
    }
    return out;
  }

  of(plane: Floats): Floats {
    const out = allocatePlane(this.#workspace, this.length);
    return this.gather(out, this.#workspace.view(plane));
  }

  /** One frame. The dark level is subtracted only if the frames have been shifted. */
  gatherFrame(out: Floats, frames: Frames, frame: number): void {
    const { data, width, height } = frames.stack;
    if (!frames.shifts) {
      this.gather(out, data, frame * width * height);
      return;
    }
    for (const [run, start] of this.#starts.entries()) {
      const window = {
        column: start % width,
        row: Math.floor(start / width),
        width: RUN,
        height: 1,
      };
      readWindow(this.#workspace, frames, frame, window, subBlock(out, RUN * run));
    }
  }

  /** Leaves out of all later sums the pixels that are NaN in `plane`. */
  exclude(plane: Floats): void {
    this.add(this.#gate, plane, 0);
  }

  /** Leaves out the share of the pixels with the largest squares, and makes them NaN in the first plane. */
  dropLoudest(planes: readonly Floats[], share: number): void {
    const [energy, square] = [this.filled(0), this.filled(0)];
    for (const plane of planes) this.add(energy, this.multiply(square, plane, plane), 1);
    const values = this.#workspace.view(energy);
    // NaN sorts last.
    const limit = values.toSorted()[Math.floor((1 - share) * (this.sum() - 1))];
    for (let i = 0; i < values.length; i++) if (values[i] > limit) values[i] = NaN;
    this.exclude(energy);
    this.add(planes[0], this.#gate, 1);
  }

  sum(x?: Floats, y?: Floats): number {
    return sumProducts(this.#workspace, this.#gate, x, y);
  }

  add(y: Floats, x: Floats, scale: number): void {
    addScaledPlane(this.#workspace, y, x, scale);
  }

  multiply(product: Floats, x: Floats, y: Floats): Floats {
    multiplyPlanes(this.#workspace, product, x, y);
    return product;
  }

  /** Appends what is left of `plane` outside the axes, unless that is next to nothing beside `scale`. */
  extend(axes: BasisPlane[], plane: Floats, scale = this.sum(plane, plane)): void {
    for (const axis of axes)
      this.add(plane, axis.plane, -this.sum(plane, axis.plane) / axis.squares);
    const squares = this.sum(plane, plane);
    if (squares > 1e-6 * scale) axes.push({ plane, squares });
  }
}
