import type { Size } from "../../core/images.js";
import { subBlock, type Arena, type Floats } from "../arena.js";

/** A number of columns and of rows. */
export interface Offset {
  x: number;
  y: number;
}

/** Planes of one size, each surrounded by zeros, so that a kernel may look `reach` past an edge. */
export class Tile {
  readonly arena: Arena;
  readonly size: Size;
  /** The values from one row to the next. */
  readonly stride: number;
  /** The values in a plane's rows and in the gutters between them. */
  readonly count: number;
  /** The bytes from one plane of a group to the next. */
  readonly planeBytes: number;
  readonly #reach: Offset;
  readonly #margin: number;

  constructor(arena: Arena, size: Size, reach: Offset) {
    this.arena = arena;
    this.size = size;
    this.stride = 4 * (Math.ceil(size.width / 4) + Math.ceil(reach.x / 4));
    this.count = this.stride * size.height;
    this.#reach = reach;
    this.#margin = this.stride * (reach.y + 1);
    this.planeBytes = 4 * (this.count + this.#margin);
  }

  /** A group of planes of zeros. */
  planes(count: number): Floats[] {
    const spacing = this.count + this.#margin;
    const block = this.arena.zeros(Float32Array, this.#margin + count * spacing);
    return Array.from({ length: count }, (_, index) =>
      subBlock(block, this.#margin + index * spacing, this.count),
    );
  }

  /** The pointer that gives a kernel the first `count` planes of a group. */
  pointerTo(group: readonly Floats[], count: number): number {
    const { pointer } = group[0];
    if (group[count - 1]?.pointer !== pointer + (count - 1) * this.planeBytes) {
      throw new RangeError(`A kernel needs a group of ${count} planes.`);
    }
    return pointer;
  }

  /** The bytes from a pixel to its neighbour at `offset`. */
  bytesTo({ x, y }: Offset): number {
    if (Math.abs(x) > this.#reach.x || Math.abs(y) > this.#reach.y) {
      throw new RangeError(`The offset ${x}, ${y} is beyond a tile's margins.`);
    }
    return 4 * (y * this.stride + x);
  }
}
