// The taps that move a frame by part of a pixel.

export interface ShiftTaps {
  /** How many pixels on the first tap lies. */
  first: number;
  taps: number[];
}

/** Lanczos interpolation reaches this many pixels each way. */
const REACH = 3;

const sinc = (x: number) => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x));

/** The variance, in pixels squared, by which a shift spreads a pixel's light if it is shared linearly. */
export function shiftVariance(shift: number): number {
  const part = shift - Math.floor(shift);
  return part * (1 - part);
}

/**
 * Samples `shift` pixels on. Optics that blur over a few pixels lose nothing to a shift, and Lanczos
 * taps undo it. A sharper image is softened by it, in the measure `softening`: then every frame is
 * made as soft as the one with `largestSpread`, or edges would flicker from frame to frame.
 */
export function interpolation(shift: number, softening = 0, largestSpread = 0): ShiftTaps {
  const evening = softening * (largestSpread - shiftVariance(shift));
  const isWhole = Number.isInteger(shift);
  const first = isWhole ? shift : Math.floor(shift) - REACH + 1;
  const distances = Array.from(
    { length: isWhole ? 1 : 2 * REACH },
    (_, tap) => first + tap - shift,
  );
  const lanczos = distances.map((distance) => sinc(distance) * sinc(distance / REACH));
  const total = lanczos.reduce((sum, tap) => sum + tap);
  const taps = distances.map(
    (distance, tap) =>
      ((1 - softening) * lanczos[tap]) / total + softening * Math.max(0, 1 - Math.abs(distance)),
  );
  if (evening === 0) return { first, taps };
  const at = (tap: number) => taps[tap] ?? 0;
  const evened = (_: unknown, tap: number) =>
    at(tap - 1) + evening * (at(tap - 2) - 2 * at(tap - 1) + at(tap));
  return { first: first - 1, taps: Array.from({ length: taps.length + 2 }, evened) };
}
