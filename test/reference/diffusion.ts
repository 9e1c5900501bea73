// Plain versions of what the stencil and diffusion kernels compute.
import type { Tap } from "../../src/wasm/diffusion/taps.js";
import type { NodeLayout } from "../../src/wasm/stencil.js";
import { randomValues } from "./kernel-case.js";

export type Shape = readonly [x: number, y: number, z: number];

export function layoutFor([x, y, z]: Shape): NodeLayout {
  return { row: x, layer: z > 1 ? x * y : x, count: x * y * z };
}

/** Visits each pair of neighbouring nodes once. */
export function eachLink(
  shape: Shape,
  visit: (node: number, next: number, axis: number) => void,
): void {
  const [width, height, depth] = shape;
  for (let z = 0, node = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++, node++) {
        if (x + 1 < width) visit(node, node + 1, 0);
        if (y + 1 < height) visit(node, node + width, 1);
        if (z + 1 < depth) visit(node, node + width * height, 2);
      }
    }
  }
}

/** A stencil whose links lie from −0.2 to −0.1, and whose diagonal from `diagonal` to 0.2 more. */
export function randomStencil(shape: Shape, diagonal: number): Float64Array {
  const random = randomValues(4 * layoutFor(shape).count, 5, 0.1, 0.2);
  const stencil = random.map((value, i) => (i % 4 === 0 ? diagonal + 2 * (value - 0.1) : 0));
  eachLink(shape, (node, _, axis) => (stencil[4 * node + axis + 1] = -random[4 * node + axis + 1]));
  return stencil;
}

export function applyStencil(
  shape: Shape,
  stencil: Float64Array,
  field: Float64Array,
  lanes = 4,
): Float64Array {
  const out = new Float64Array(field.length);
  for (let node = 0; node < stencil.length / 4; node++) {
    for (let i = lanes * node; i < lanes * (node + 1); i++) out[i] = stencil[4 * node] * field[i];
  }
  eachLink(shape, (node, next, axis) => {
    const link = stencil[4 * node + axis + 1];
    for (let lane = 0; lane < lanes; lane++) {
      out[lanes * node + lane] += link * field[lanes * next + lane];
      out[lanes * next + lane] += link * field[lanes * node + lane];
    }
  });
  return out;
}

export function denseStencil(shape: Shape, stencil: Float64Array): number[][] {
  const { count } = layoutFor(shape);
  const matrix = Array.from({ length: count }, (_, i) =>
    Array.from({ length: count }, (_, j) => (i === j ? stencil[4 * i] : 0)),
  );
  eachLink(
    shape,
    (node, next, axis) => (matrix[node][next] = matrix[next][node] = stencil[4 * node + axis + 1]),
  );
  return matrix;
}

export function randomTaps(count: number, fieldLength: number, curves: number): Tap[] {
  const places = randomValues(count, 6, 0, fieldLength);
  return Array.from(randomValues(count, 7), (weight, i) => ({
    index: Math.floor(places[i]),
    curve: i % curves,
    weight,
  }));
}

/** The terms u(0) to u(length − 1) of u(k+1) = stencil · u(k) − u(k−1). */
export function seriesTerms(
  shape: Shape,
  stencil: Float64Array,
  first: Float64Array,
  length: number,
): Float64Array[] {
  const terms = [first];
  for (let k = 1; k < length; k++) {
    const next = applyStencil(shape, stencil, terms[k - 1]);
    if (k > 1) for (let i = 0; i < next.length; i++) next[i] -= terms[k - 2][i];
    terms.push(next);
  }
  return terms;
}

/** Adds `scale` times the product of two fields, summed over the lanes, to one of each node's two sums. */
export function correlate(
  sums: Float64Array,
  which: 0 | 1,
  a: Float64Array,
  b: Float64Array,
  scale = 1,
): void {
  for (let i = 0; i < a.length; i++) sums[2 * (i >> 2) + which] += scale * a[i] * b[i];
}

export interface PlainCells {
  shape: Shape;
  apertures: Float64Array;
  surface: Float64Array;
  depth: Float64Array;
  inverseRoots: Float64Array;
  spacingMm: number;
  boundaryA: number;
}

/** A node's fluence over the surface's, at a depth counted in extrapolation lengths. */
export const fluenceRatio = (x: number) => (x < -0.5 ? -0.25 / x : 1 + x);

export function diffusionOperator(
  cells: PlainCells,
  mua: Float64Array,
  musp: Float64Array,
): Float64Array {
  const { shape, apertures, surface, depth, inverseRoots, spacingMm: h, boundaryA } = cells;
  const diffusion = mua.map((value, i) => 1 / (3 * (value + musp[i])));
  const stencil = new Float64Array(4 * mua.length);
  for (let i = 0; i < mua.length; i++) {
    const escape =
      surface[i] /
      (2 * boundaryA * h * fluenceRatio((depth[i] * h) / (2 * boundaryA * diffusion[i])));
    stencil[4 * i] = mua[i] + escape * inverseRoots[i] ** 2;
  }
  eachLink(shape, (i, j, axis) => {
    const conductance = (apertures[3 * i + axis] * Math.sqrt(diffusion[i] * diffusion[j])) / h ** 2;
    stencil[4 * i] += conductance * inverseRoots[i] ** 2;
    stencil[4 * j] += conductance * inverseRoots[j] ** 2;
    stencil[4 * i + axis + 1] = -conductance * inverseRoots[i] * inverseRoots[j];
  });
  return stencil;
}
