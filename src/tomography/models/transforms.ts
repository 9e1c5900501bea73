// Quadratures that invert Laplace's transform in time and Hankel's across a surface.
import { mean, range } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";

/** Both are good to about e^−this. */
const ACCURACY = 30;
/** The hyperbola's angle, which suits times that span a factor of 50 or more. */
const ANGLE = 1;
const GAUSS_POINTS = 10;
/** A Gauss panel spans this many radians of the Bessel function at the farthest distance. */
const PANEL_RADIANS = 5;

/**
 * Complex rates along a hyperbola, as in Weideman and Trefethen, Math. Comp. 76, 1341, with the
 * matrix that takes a transform's real and imaginary parts there to its values at `timesNs`.
 */
export function laplaceInverse(timesNs: Float64Array) {
  const lastNs = timesNs[timesNs.length - 1];
  const [sin, cos, excess] = [Math.sin(ANGLE), Math.cos(ANGLE), 4 * ANGLE - Math.PI];
  const span = Math.acosh(
    (((Math.PI - 2 * ANGLE) * lastNs) / timesNs[0] + excess) / (excess * sin),
  );
  const count = Math.ceil((ACCURACY * span) / (Math.PI * (Math.PI - 2 * ANGLE)));
  const [step, size] = [span / count, (Math.PI * excess * count) / (span * lastNs)];
  const ratesPerNs = new Float64Array(2 * count + 2);
  const weights = new Float64Array(ratesPerNs.length * timesNs.length);
  for (let k = 0; k <= count; k++) {
    const [cosh, sinh] = [Math.cosh(k * step), Math.sinh(k * step)];
    const [real, imaginary] = [size * (1 - sin * cosh), size * cos * sinh];
    ratesPerNs.set([real, imaginary], 2 * k);
    // The slope of the contour, with the trapezoid's weight.
    const length = (size * step * Math.hypot(sin * sinh, cos * cosh)) / Math.PI / (k ? 1 : 2);
    const heading = Math.atan2(cos * cosh, -sin * sinh);
    for (const [t, time] of timesNs.entries()) {
      const [amount, phase] = [length * Math.exp(real * time), heading + imaginary * time];
      weights[2 * k * timesNs.length + t] = amount * Math.sin(phase);
      weights[(2 * k + 1) * timesNs.length + t] = amount * Math.cos(phase);
    }
  }
  return { ratesPerNs, weights };
}

/** Gauss and Legendre's points on [0, 1], by Newton's method. */
function gaussPoints(count: number): { place: number; weight: number }[] {
  return range(count).map((root) => {
    let [x, slope] = [Math.cos((Math.PI * (root + 0.75)) / (count + 0.5)), 0];
    for (let step = 0; step < 6; step++) {
      let [before, here] = [0, 1];
      for (let n = 0; n < count; n++)
        [before, here] = [here, ((2 * n + 1) * x * here - n * before) / (n + 1)];
      slope = (count * (before - x * here)) / (1 - x * x);
      x -= here / slope;
    }
    return { place: (1 - x) / 2, weight: 1 / ((1 - x * x) * slope ** 2) };
  });
}

/** By its integral, for which the midpoint rule converges once it has a point for each oscillation. */
function besselJ0(x: number): number {
  const count = Math.ceil(0.3 * x) + 10;
  return mean(range(count), (k) => Math.cos(x * Math.sin(((k + 0.5) * Math.PI) / 2 / count))) ?? 1;
}

/**
 * Wave numbers up to `lastPerMm`, with the matrix that takes a transform there to its values at
 * `distancesMm`. `widestMm` is how far the light can have spread.
 */
export function hankelInverse(distancesMm: readonly number[], widestMm: number, lastPerMm: number) {
  const points = gaussPoints(GAUSS_POINTS);
  const nodes: { wave: number; weight: number }[] = [];
  for (let from = 0, width; from < lastPerMm; from += width) {
    width = Math.min(PANEL_RADIANS / Math.max(...distancesMm), Math.max(2 / widestMm, from / 2));
    for (const { place, weight } of points)
      nodes.push({ wave: from + place * width, weight: weight * width });
  }
  const weights = distancesMm.flatMap((mm) =>
    nodes.map(({ wave, weight }) => (besselJ0(wave * mm) * wave * weight) / (2 * Math.PI)),
  );
  return {
    wavesPerMm: doublesFrom(nodes, ({ wave }) => wave),
    weights: Float64Array.from(weights),
  };
}
