// The domain's surface near a point. Positions and distances are in spacings from the first node.
import { cross } from "d3-array";
import { latticePoints, type BoxSides } from "../../wasm/diffusion/domain.js";
import type { Vector } from "./problem.js";
import { cornersAround } from "./grid.js";
import { AXES, distance, dot3, moved, unit, vector } from "./vectors.js";

/** A point of the surface, and the direction into the medium there. */
export interface Contact {
  position: Vector;
  inward: Vector;
}

/** A point on one of the box's sides or, with no direction yet, on the mask's surface. */
type Side = Pick<Contact, "position"> & Partial<Contact>;

const ON_SURFACE = 1e-6;
const REFINEMENTS = 12;
const PATCH_BLURS = 1.5;
/** Samples of a Gaussian patch along each axis, in standard deviations. */
const PATCH = [-2.4, -1.6, -0.8, 0, 0.8, 1.6, 2.4];

/** A box, less the part where a mask's levels are not negative. */
export class Surface {
  readonly #extent: BoxSides;
  readonly #lattice: Vector;
  readonly #levels: Float64Array | undefined;
  readonly #blur: number;

  /** `blur` is that of the mask's pixels. Its directions are averaged over a patch in proportion. */
  constructor(extent: BoxSides, levels?: Float64Array, blur = 0) {
    this.#blur = blur;
    this.#extent = extent;
    this.#lattice = vector((axis) => latticePoints(extent[axis]));
    this.#levels = levels;
  }

  /**
   * The nearest point of the surface, if one is within `reach`. Within `rounding` of an edge, its
   * direction turns smoothly from one side's to the other's.
   */
  nearest(point: Vector, reach: number, rounding: number): Contact | undefined {
    let position: Vector | undefined;
    for (const contact of this.#contacts(point, reach)) {
      if (!position || distance(contact.position, point) < distance(position, point))
        position = contact.position;
    }
    if (!position) return undefined;
    let inward: Vector = [0, 0, 0];
    for (const side of this.#contacts(position, rounding)) {
      inward = moved(
        inward,
        side.inward ?? this.#maskNormal(side.position),
        1 - distance(side.position, position) / rounding,
      );
    }
    return dot3(inward, inward) > 0 ? { position, inward: unit(inward) } : undefined;
  }

  /** The nearest point of each of the box's sides and of the mask's surface, within `reach`. */
  #contacts(point: Vector, reach: number): Side[] {
    const inBox = this.#clamp(point);
    const contacts: Side[] = [];
    for (const across of AXES) {
      if (this.#extent[across] === 0) continue;
      for (const side of [0, this.#extent[across]]) {
        if (Math.abs(point[across] - side) > reach) continue;
        const position = vector((axis) => (axis === across ? side : inBox[axis]));
        if (this.#levelAt(position) > ON_SURFACE) continue;
        contacts.push({
          position,
          inward: vector((axis) => (axis !== across ? 0 : side === 0 ? 1 : -1)),
        });
      }
    }
    const onMask = this.#levels && this.#maskContact(this.#levels, point, reach);
    if (onMask) contacts.push({ position: onMask });
    return contacts.filter(({ position }) => distance(position, point) <= reach);
  }

  #clamp(point: Vector): Vector {
    return vector((axis) => Math.min(Math.max(point[axis], 0), this.#extent[axis]));
  }

  #levelAt(position: Vector): number {
    const levels = this.#levels;
    if (!levels) return -1;
    const place = vector((axis) => {
      // The lattice's last step may be short.
      const before = this.#lattice[axis] - 2;
      const past = position[axis] - before / 2;
      return before >= 0 && past > 0
        ? before + past / (this.#extent[axis] - before / 2)
        : 2 * position[axis];
    });
    return cornersAround(this.#lattice, place).reduce(
      (sum, { index, weight }) => sum + weight * levels[index],
      0,
    );
  }

  #slopeAt(position: Vector): Vector {
    return vector((along) => {
      const step = vector((axis) => Number(axis === along));
      const [low, high] = [-0.5, 0.5].map((way) => this.#clamp(moved(position, step, way)));
      const run = high[along] - low[along];
      return run > 0 ? (this.#levelAt(high) - this.#levelAt(low)) / run : 0;
    });
  }

  /** The level's slope, averaged over a patch of the surface. */
  #maskNormal(position: Vector): Vector {
    const offsets = (axis: number) => (this.#blur > 0 && this.#extent[axis] > 0 ? PATCH : [0]);
    let slope: Vector = [0, 0, 0];
    for (const offset of cross(cross(offsets(0), offsets(1)), offsets(2), ([x, y], z): Vector => [
      x,
      y,
      z,
    ])) {
      const weight = Math.exp(-dot3(offset, offset) / 2);
      slope = moved(
        slope,
        this.#slopeAt(this.#clamp(moved(position, offset, PATCH_BLURS * this.#blur))),
        -weight,
      );
    }
    return unit(slope);
  }

  /** Newton's steps across the surface, and steps along it towards the point. */
  #maskContact(levels: Float64Array, point: Vector, reach: number): Vector | undefined {
    let position = this.#nearestCrossing(levels, point, reach + 1);
    if (!position) return undefined;
    let best: Vector | undefined;
    for (let i = 0; i < REFINEMENTS; i++) {
      const slope = this.#slopeAt(position);
      if (dot3(slope, slope) === 0) break;
      const inward = unit(moved([0, 0, 0], slope, -1));
      const outside = this.#levelAt(position) / Math.sqrt(dot3(slope, slope));
      position = this.#clamp(moved(position, inward, Math.min(Math.max(outside, -0.5), 0.5)));
      if (Math.abs(outside) < 0.05) best = position;
      if (i >= REFINEMENTS / 2) continue;
      const towards = moved(point, position, -1);
      const along = moved(towards, inward, -dot3(towards, inward));
      position = this.#clamp(
        moved(position, along, Math.min(1, 0.5 / Math.sqrt(dot3(along, along)))),
      );
    }
    return best;
  }

  /** The nearest lattice point outside the mask that has a neighbour inside it. */
  #nearestCrossing(levels: Float64Array, point: Vector, reach: number): Vector | undefined {
    const [width, height] = this.#lattice;
    const low = vector((axis) => Math.max(Math.ceil(2 * (point[axis] - reach)), 0));
    const high = vector((axis) => Math.min(2 * (point[axis] + reach), this.#lattice[axis] - 1));
    const strides = [1, width, width * height];
    const touchesInside = (place: Vector, index: number) =>
      AXES.some(
        (axis) =>
          (place[axis] > 0 && levels[index - strides[axis]] <= -ON_SURFACE) ||
          (place[axis] < this.#lattice[axis] - 1 && levels[index + strides[axis]] <= -ON_SURFACE),
      );
    let nearest: Vector | undefined;
    let least = Infinity;
    for (let z = low[2]; z <= high[2]; z++) {
      for (let y = low[1]; y <= high[1]; y++) {
        for (let x = low[0]; x <= high[0]; x++) {
          const index = x + width * (y + height * z);
          const squared =
            (x / 2 - point[0]) ** 2 + (y / 2 - point[1]) ** 2 + (z / 2 - point[2]) ** 2;
          if (squared >= least || levels[index] <= -ON_SURFACE || !touchesInside([x, y, z], index))
            continue;
          [nearest, least] = [this.#clamp([x / 2, y / 2, z / 2]), squared];
        }
      }
    }
    return nearest;
  }
}
