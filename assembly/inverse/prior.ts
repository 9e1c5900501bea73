// Links join each node to its neighbour in one direction. `stiffness`, like every image here, holds
// two f64 a node, μa's and μs′'s. `labels` holds one i32 a node, negative outside the domain.
import { exponential, logarithm } from "./elementary";

function power(base: v128, exponent: v128): v128 {
  return inline.always(exponential(f64x2.mul(exponent, inline.always(logarithm(base)))));
}

function addTo(target: usize, amount: v128): void {
  v128.store(target, f64x2.add(v128.load(target), amount));
}

/**
 * Returns the sum over links of weight × ((Δ² + rounding²)^(p/2) − rounding^p) / p, where Δ is the
 * step in `image` to the node at (dx, dy, dz), and dz ≥ 0. The weight is multiplied by `across`
 * between two labels, and by the larger `nodeWeights` (one f64 a node) of its ends if that is above 1.
 * It writes each link's derivative over Δ to `stiffness`, which must start as zeros, and adds it
 * to `diagonal` at both ends.
 */
export function weighLinks(
  stiffness: usize,
  diagonal: usize,
  image: usize,
  labels: usize,
  nodeWeights: usize,
  width: i32,
  height: i32,
  depth: i32,
  dx: i32,
  dy: i32,
  dz: i32,
  muaWeight: f64,
  muspWeight: f64,
  across: f64,
  sharpness: f64,
  rounding: f64,
): f64 {
  const offset = (dz * height + dy) * width + dx;
  const within = f64x2(muaWeight, muspWeight);
  const between = f64x2.mul(within, f64x2.splat(across));
  const roundingSquared = f64x2.splat(rounding * rounding);
  const exponent = f64x2.splat(sharpness / 2 - 1);
  const flat = f64x2.mul(roundingSquared, power(roundingSquared, exponent));
  let sum = f64x2.splat(0);
  for (let z = 0; z < depth - dz; z++) {
    for (let y = max(0, -dy); y < height - max(0, dy); y++) {
      const row = (z * height + y) * width;
      for (let node = row + max(0, -dx); node < row + width - max(0, dx); node++) {
        const here = <usize>node * 16;
        const there = <usize>(node + offset) * 16;
        const label = load<i32>(labels + here / 4);
        const other = load<i32>(labels + there / 4);
        if ((label | other) < 0) continue;
        const nodeWeight = max(
          load<f64>(nodeWeights + here / 2),
          load<f64>(nodeWeights + there / 2),
        );
        const weights = f64x2.mul(
          label === other ? within : between,
          f64x2.splat(max(nodeWeight, 1)),
        );
        const step = f64x2.sub(v128.load(image + here), v128.load(image + there));
        const square = f64x2.add(f64x2.mul(step, step), roundingSquared);
        const factor = inline.always(power(square, exponent));
        sum = f64x2.add(sum, f64x2.mul(weights, f64x2.sub(f64x2.mul(square, factor), flat)));
        const link = f64x2.mul(weights, factor);
        v128.store(stiffness + here, link);
        addTo(diagonal + here, link);
        addTo(diagonal + there, link);
      }
    }
  }
  return (f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1)) / sharpness;
}

/** Adds to `forces` the pull of each link, whose far end is `offset` nodes later, on `image`. */
export function addLinkForces(
  forces: usize,
  image: usize,
  stiffness: usize,
  offset: i32,
  nodes: i32,
): void {
  const far = <usize>offset * 16;
  const end = image + <usize>max(nodes - offset, 0) * 16;
  for (; image < end; image += 16, forces += 16, stiffness += 16) {
    const step = f64x2.sub(v128.load(image), v128.load(image + far));
    const pull = f64x2.mul(v128.load(stiffness), step);
    addTo(forces, pull);
    v128.store(forces + far, f64x2.sub(v128.load(forces + far), pull));
  }
}
