import { median, range } from "d3-array";
import { expect, test } from "vitest";
import { withStartAfterPulse } from "../../../src/lifetime/decays/pulse.js";
import { noisyDetector } from "../../support/decays.js";

interface Pulse {
  /** In µs. */
  from: number;
  to: number;
  lifetime: number;
  /** The pulse's own light, over the phosphorescence at its end. */
  leak?: number;
  isGated?: boolean;
}

function endOf(
  { from, to, lifetime, leak = 0, isGated }: Pulse,
  bin: number,
  counts: number,
  seed: number,
) {
  const charge = (time: number) => -Math.expm1(-(time - from) / lifetime);
  const level = (time: number) => {
    if (time >= to) return Math.exp(-(time - to) / lifetime);
    return time < from || isGated ? 0 : leak + charge(time) / charge(to);
  };
  const detect = noisyDetector(seed);
  const values = range(bin / 2, 300, bin).map((time) => detect(counts * (level(time) + 0.02)));
  const options = { binWidthSeconds: bin * 1e-6, fitAfterPulseSeconds: 5e-6 };
  return (
    1e6 * withStartAfterPulse(options, () => values, { note() {}, warn() {} }).fitFromSeconds! - 5
  );
}

const PULSES: [string, Pulse][] = [
  ["a short pulse", { from: 20, to: 30, lifetime: 40 }],
  ["a pulse whose light leaks", { from: 0, to: 10, lifetime: 40, leak: 5 }],
  ["a pulse with a faint leak", { from: 0, to: 20, lifetime: 40, leak: 0.3 }],
  ["a pulse with a flat top", { from: 0, to: 100, lifetime: 15 }],
  ["a flat top that leaks", { from: 10, to: 100, lifetime: 15, leak: 1 }],
  ["a gated detector", { from: 0, to: 24, lifetime: 30, isGated: true }],
  ["a record that starts in the decay", { from: -10, to: 0, lifetime: 40 }],
];

test.each(PULSES)("the end of %s is found to a bin", (_, pulse) => {
  for (const seed of range(20)) {
    expect(Math.abs(endOf(pulse, 2, 20_000, seed) - pulse.to)).toBeLessThan(2.01);
  }
});

test.each(PULSES)(
  "in fine, dim bins, the end of %s is found to a fifth of a lifetime",
  (_, pulse) => {
    const errors = range(20).map(
      (seed) => Math.abs(endOf(pulse, 0.1, 100, seed) - pulse.to) / pulse.lifetime,
    );
    expect(median(errors)).toBeLessThan(0.05);
    expect(Math.max(...errors)).toBeLessThan(0.2);
  },
);
