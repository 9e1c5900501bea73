/** Gauss-Legendre's three points on [0, 1], each with its weight. */
const GAUSS = [
  [0.5 - Math.sqrt(0.15), 5 / 18],
  [0.5, 8 / 18],
  [0.5 + Math.sqrt(0.15), 5 / 18],
];

/**
 * Visits points whose weights take the mean of a function over a gate; a gate of no width is one
 * point. The function is 0 before place 0, and `panelEnd` says how far it is smooth from a place.
 */
export function visitGate(
  { centre, width }: { centre: number; width: number },
  panelEnd: (from: number) => number,
  visit: (place: number, weight: number) => void,
): void {
  const end = centre + width / 2;
  if (end === centre) {
    if (centre > 0) visit(centre, 1);
    return;
  }
  for (let from = Math.max(centre - width / 2, 0); from < end;) {
    const to = Math.min(panelEnd(from), end);
    for (const [share, weight] of GAUSS)
      visit(from + share * (to - from), (weight * (to - from)) / width);
    from = to;
  }
}

/** The weight of a sample at this distance, in samples, in a cubic through the nearest four. */
export function cubicWeight(distance: number): number {
  const x = Math.abs(distance);
  if (x < 1) return ((x * x - 1) * (x - 2)) / 2;
  return x < 2 ? ((1 - x) * (x - 2) * (x - 3)) / 6 : 0;
}

/** Shares `amount` among the four samples around a place, keeping its first three moments. */
export function spreadCubic(samples: Float64Array, place: number, amount: number): void {
  const first = Math.floor(place) - 1;
  for (let i = Math.max(first, 0); i < Math.min(first + 4, samples.length); i++) {
    samples[i] += amount * cubicWeight(place - i);
  }
}
