import { at, put } from "./arrays";

// A complex number is a vector of its real and imaginary parts.

function re(z: v128): f64 {
  return f64x2.extract_lane(z, 0);
}

function im(z: v128): f64 {
  return f64x2.extract_lane(z, 1);
}

function scaled(z: v128, factor: f64): v128 {
  return f64x2.mul(z, f64x2.splat(factor));
}

function plus(z: v128, real: f64): v128 {
  return f64x2.add(z, f64x2(real, 0));
}

function product(a: v128, b: v128): v128 {
  return f64x2.add(scaled(a, re(b)), scaled(f64x2(-im(a), re(a)), im(b)));
}

function quotient(a: v128, b: v128): v128 {
  return scaled(product(a, f64x2(re(b), -im(b))), 1 / (re(b) * re(b) + im(b) * im(b)));
}

/** For a z that is not below the real axis. */
function root(z: v128): v128 {
  const larger = Math.sqrt((Math.sqrt(re(z) * re(z) + im(z) * im(z)) + Math.abs(re(z))) / 2);
  const smaller = im(z) / (2 * larger);
  return re(z) >= 0 ? f64x2(larger, smaller) : f64x2(smaller, larger);
}

/** e^(−k x), which is 0 across an endless layer. */
function attenuation(k: v128, x: f64): v128 {
  if (re(k) * x > 60) return f64x2.splat(0);
  return scaled(f64x2(Math.cos(im(k) * x), -Math.sin(im(k) * x)), Math.exp(-re(k) * x));
}

/** (a − b) / (a + b). */
function reflection(a: v128, b: v128): v128 {
  return quotient(f64x2.sub(a, b), f64x2.add(a, b));
}

/**
 * What a second layer adds to the fluence at the surface of a half space, in Hankel's and Laplace's
 * transforms. `target` gets a row for each of the wave numbers in `waves`, with a complex value for
 * each of the complex rates over c in `rates`. `layers` holds μa, D and the thickness of the top
 * layer and then of the second. A face's extrapolation length is `2 boundaryA D`.
 */
export function transformSecondLayer(
  target: usize,
  waves: usize,
  waveCount: i32,
  rates: usize,
  rateCount: i32,
  layers: usize,
  sourceDepth: f64,
  boundaryA: f64,
): void {
  const topDiffusion = at(layers, 1);
  const thickness = at(layers, 2);
  const deepDiffusion = at(layers, 4);
  // The flow through a face, over the fluence at it.
  const leakage = f64x2(1 / (2 * boundaryA), 0);
  for (let wave = 0; wave < waveCount; wave++) {
    const square = at(waves, wave) * at(waves, wave);
    for (let i = 0; i < rateCount; i++) {
      const rate = v128.load(rates + <usize>i * 16);
      const top = root(plus(scaled(plus(rate, at(layers, 0)), 1 / topDiffusion), square));
      const deep = root(plus(scaled(plus(rate, at(layers, 3)), 1 / deepDiffusion), square));
      const topFlow = scaled(top, topDiffusion);
      const deepFlow = scaled(deep, deepDiffusion);
      const bottom = product(reflection(deepFlow, leakage), attenuation(deep, 2 * at(layers, 5)));
      const inner = reflection(topFlow, product(deepFlow, reflection(f64x2(1, 0), bottom)));
      const surface = reflection(topFlow, leakage);
      const direct = attenuation(top, sourceDepth);
      const returned = product(inner, attenuation(top, 2 * thickness - sourceDepth));
      // Light goes to and fro between the interface and the surface.
      const roundTrip = product(surface, product(returned, direct));
      const added = quotient(
        f64x2.add(returned, product(direct, roundTrip)),
        product(f64x2.add(topFlow, leakage), plus(f64x2.neg(roundTrip), 1)),
      );
      put(target, 2 * (wave * rateCount + i), re(added));
      put(target, 2 * (wave * rateCount + i) + 1, im(added));
    }
  }
}
