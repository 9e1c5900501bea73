// An image holds two values a node, μa's and then μs′'s. A plane holds one.

import { requireLength, type Arena, type Block, type Doubles } from "./arena.js";
import type { Workspace } from "./workspace.js";

/** One thing for μa and one for μs′. */
export interface Both<T> {
  mua: T;
  musp: T;
}

/** One a node, and −1 outside the domain. */
export type Labels = Block<Int32Array>;
type Triple = readonly [x: number, y: number, z: number];

/** Sets `planes` to the baseline times 1 + x above 0 and exp(x) below, and `slopes` to that factor's derivative. */
export function mediumFromContrasts(
  arena: Arena,
  { mua, musp }: Both<Doubles>,
  slopes: Doubles,
  contrasts: Doubles,
  baseline: Both<number>,
): void {
  const nodes = contrasts.length / 2;
  requireLength(nodes, mua, musp);
  requireLength(contrasts.length, slopes);
  arena.kernels.mediumFromContrasts(
    mua.pointer,
    musp.pointer,
    slopes.pointer,
    contrasts.pointer,
    baseline.mua,
    baseline.musp,
    nodes,
  );
}

/** Adds each plane, times its factor, to the image. */
export function addPlanes(
  arena: Arena,
  image: Doubles,
  { mua, musp }: Both<Doubles>,
  factors: Both<number>,
): void {
  const nodes = image.length / 2;
  requireLength(nodes, mua, musp);
  arena.kernels.addPlanes(
    image.pointer,
    mua.pointer,
    musp.pointer,
    factors.mua,
    factors.musp,
    nodes,
  );
}

/** A new image with the same two values at every node. */
export function uniformImage(workspace: Workspace, nodes: number, values: Both<number>): Doubles {
  const image = workspace.zeros(Float64Array, 2 * nodes);
  workspace.scope(() => {
    const ones = workspace.copyIn(new Float64Array(nodes).fill(1));
    addPlanes(workspace, image, { mua: ones, musp: ones }, values);
  });
  return image;
}

/** Replaces one coefficient by its mean over the nodes. */
export function levelCoefficient(arena: Arena, image: Doubles, coefficient: "mua" | "musp"): void {
  arena.kernels.levelCoefficient(image.pointer, coefficient === "mua" ? 0 : 1, image.length / 2);
}

export function multiplyValues(arena: Arena, result: Doubles, x: Doubles, y: Doubles): void {
  requireLength(result.length, x, y);
  arena.kernels.multiplyValues(result.pointer, x.pointer, y.pointer, result.length);
}

/** The result is 0 where `y` is not positive. */
export function divideValues(arena: Arena, result: Doubles, x: Doubles, y: Doubles): void {
  requireLength(result.length, x, y);
  arena.kernels.divideValues(result.pointer, x.pointer, y.pointer, result.length);
}

export function largestMagnitude(workspace: Workspace, x: Doubles): number {
  return workspace.kernels.largestMagnitude(x.pointer, x.length);
}

/** The links from every node to its neighbour at `step`, which must be a later node. */
export interface Links {
  step: Triple;
  weights: Both<number>;
  /** An image that starts as zeros. */
  stiffness: Doubles;
}

/** What all the links of a generalised Gaussian prior share. */
export interface LinkLaw {
  shape: Triple;
  labels: Labels;
  /** A plane. Where it is above 1, it multiplies the weights of the links. */
  nodeWeights: Doubles;
  /** The share of its weight that a link between two labels keeps. */
  across: number;
  sharpness: number;
  rounding: number;
}

/** Returns the links' penalty, sets their stiffness, and adds that to `diagonal` at both ends. */
export function weighLinks(
  workspace: Workspace,
  links: Links,
  law: LinkLaw,
  image: Doubles,
  diagonal: Doubles,
): number {
  const { step, weights, stiffness } = links;
  const { shape, labels, nodeWeights } = law;
  const nodes = shape[0] * shape[1] * shape[2];
  requireLength(nodes, labels, nodeWeights);
  requireLength(2 * nodes, stiffness, diagonal, image);
  return workspace.kernels.weighLinks(
    stiffness.pointer,
    diagonal.pointer,
    image.pointer,
    labels.pointer,
    nodeWeights.pointer,
    ...shape,
    ...step,
    weights.mua,
    weights.musp,
    law.across,
    law.sharpness,
    law.rounding,
  );
}

/** Adds the links' stiffness matrix times `image` to `forces`. */
export function addLinkForces(
  arena: Arena,
  forces: Doubles,
  image: Doubles,
  { step: [x, y, z], stiffness }: Omit<Links, "weights">,
  [width, height]: Triple,
): void {
  requireLength(image.length, forces, stiffness);
  const offset = (z * height + y) * width + x;
  arena.kernels.addLinkForces(
    forces.pointer,
    image.pointer,
    stiffness.pointer,
    offset,
    image.length / 2,
  );
}

/** Nodes along x, about a point that is `y` and `z` nodes away. A `length` is 1 or more. */
export interface NodeRun {
  y: number;
  z: number;
  length: number;
  weight: number;
}

/** Adds to each node of `sums` the weighted sum of `image` over a run. */
export function addRunSums(
  arena: Arena,
  sums: Doubles,
  image: Doubles,
  { y, z, length, weight }: NodeRun,
  shape: Triple,
): void {
  requireLength(2 * shape[0] * shape[1] * shape[2], sums, image);
  arena.kernels.addRunSums(sums.pointer, image.pointer, ...shape, y, z, length, weight);
}

/** New planes with `factor` over the square roots of an image's values. They are always finite. */
export function inverseRootPlanes(arena: Arena, image: Doubles, factor: number): Both<Doubles> {
  const nodes = image.length / 2;
  const [mua, musp] = [0, 1].map(() => arena.allocate(Float64Array, nodes));
  arena.kernels.inverseRootPlanes(mua.pointer, musp.pointer, image.pointer, factor, nodes);
  return { mua, musp };
}

/** Each node's label, from `source` at the sum of the `offsets` of its column, row and page. */
export function labelNodes(
  arena: Arena,
  source: Int32Array,
  offsets: readonly number[][],
  volume: Doubles,
): Labels {
  const [width, height, depth] = offsets.map((axis) => axis.length);
  requireLength(width * height * depth, volume);
  const labels = arena.allocate(Int32Array, width * height * depth);
  arena.scope(() => {
    const [from, table] = [source, Int32Array.from(offsets.flat())].map((values) =>
      arena.copyIn(values),
    );
    requireLength(
      offsets.reduce((last, axis) => last + axis[axis.length - 1], 1),
      from,
    );
    arena.kernels.labelNodes(
      labels.pointer,
      from.pointer,
      table.pointer,
      volume.pointer,
      width,
      height,
      depth,
    );
  });
  return labels;
}

/** Sets to `mark` each label inside the domain that differs from `others`. */
export function markDiffering(arena: Arena, labels: Labels, others: Labels, mark: number): void {
  requireLength(labels.length, others);
  arena.kernels.markDiffering(labels.pointer, others.pointer, mark, labels.length);
}

/** For each label below `count`: its nodes, and the sums of volume times 1, the value and its square. */
export function sumByLabel(
  workspace: Workspace,
  plane: Doubles,
  labels: Labels,
  volume: Doubles,
  count: number,
): Float64Array {
  requireLength(labels.length, plane, volume);
  return workspace.scope(() => {
    const sums = workspace.zeros(Float64Array, 4 * count);
    workspace.kernels.sumByLabel(
      sums.pointer,
      plane.pointer,
      labels.pointer,
      volume.pointer,
      labels.length,
    );
    return workspace.copyOut(sums);
  });
}

/** `factor` times a plane, with NaN outside the domain. */
export function mapOfPlane(
  workspace: Workspace,
  plane: Doubles,
  labels: Labels,
  factor: number,
): Float32Array {
  requireLength(labels.length, plane);
  return workspace.scope(() => {
    const map = workspace.allocate(Float32Array, labels.length);
    workspace.kernels.mapOfPlane(map.pointer, plane.pointer, labels.pointer, factor, labels.length);
    return workspace.copyOut(map);
  });
}
