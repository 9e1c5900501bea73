import { range, sum } from "d3-array";
import { componentShares, convolveDecay } from "../../../src/wasm/lifetime/components.js";
import { randomValues, type KernelCase } from "../kernel-case.js";
import { planeCase } from "../plane-case.js";

/** The kernel beside a sum over every bin and every pulse. */
function convolutionCase(period: number): KernelCase {
  return {
    name: `convolveDecay (${period ? "periodic" : "one pulse"})`,
    tolerance: 1e-9,
    prepare(workspace, size) {
      const [bins, count] = size === "test" ? [13, 21] : [40, 256];
      const [lifetime, scale, shift] = [3.7, 0.9, 4.3];
      const response = randomValues(bins, 1, 0, 1);
      const edges = range(count).flatMap((gate) => [1.3 * gate, 1.3 * gate + 1.1]);
      const blocks = [response, edges].map((row) => workspace.copyIn(Float64Array.from(row)));
      const ramp = (time: number) =>
        time > 0 ? time + lifetime * Math.expm1(-time / lifetime) : 0;
      const emittedBy = (time: number) =>
        sum(response, (light, bin) => light * (ramp(time - bin) - ramp(time - bin - 1)));
      const pulses = period ? range(-2 - Math.ceil((1.3 * count) / period), 12) : [0];
      let actual: ArrayLike<number> = [];
      let expected: ArrayLike<number> = [];
      return {
        kernel: () =>
          (actual = convolveDecay(workspace, blocks[0], blocks[1], {
            lifetime,
            scale,
            shift,
            period,
          })),
        plain() {
          expected = range(count).map((gate) => {
            const [opens, closes] = [0, 1].map((end) => scale * edges[2 * gate + end] - shift);
            return sum(
              pulses,
              (m) => emittedBy(closes + m * period) - emittedBy(opens + m * period),
            );
          });
        },
        results: () => [actual, expected],
      };
    },
  };
}

const ROWS = [
  { photons: [0.3, -1, 0.4], lifetime: 0.5, variance: 1e-4 },
  { photons: [0.3, 0.2, -0.9], lifetime: 1.5, variance: 2e-4 },
  { photons: [0.4, 0.9, 0.3], lifetime: 4, variance: 3e-4 },
];
const PHASOR: [number, number][] = [
  [1, 3],
  [1, 3],
  [0.01, 0.03],
];

/** The shares and their mean, unclipped, at two angles past 45°. */
function mixtureAt(angles: number[]): number[] {
  const [t, u] = angles.map(Math.tan);
  const parts = ROWS.map(({ photons: [a, b, c] }) => a + b * t + c * u);
  const shares = parts.map((part) => part / sum(parts));
  return [...shares, shares.reduce((all, share, i) => all + share * ROWS[i].lifetime, 0)];
}

export const cases: KernelCase[] = [
  convolutionCase(0),
  convolutionCase(11.3),
  planeCase("componentShares", {
    ranges: [...PHASOR, ...PHASOR],
    gaps: [0],
    tolerance: 1e-5,
    kernel(workspace, planes) {
      const phasors = [0, 3].map((at) => ({
        a1: planes[at],
        b1: planes[at + 1],
        phaseSd: planes[at + 2],
      }));
      const results = componentShares(workspace, phasors, ROWS, 4e-4);
      return results.flatMap(({ value, sd }) => [...workspace.view(value), ...workspace.view(sd)]);
    },
    plain(planes) {
      const pixels = Array.from(planes[0], (_, i) => {
        const angles = [0, 3].map(
          (at) => Math.atan2(planes[at + 1][i], planes[at][i]) - Math.PI / 4,
        );
        const here = mixtureAt(angles);
        const errors = [0, 1].map((axis) =>
          mixtureAt(angles.with(axis, angles[axis] + 1e-7)).map(
            (value, k) => ((value - here[k]) / 1e-7) * planes[3 * axis + 2][i],
          ),
        );
        const kept = here.slice(0, 3).map((share) => Math.max(share, 0));
        const total = kept[0] + kept[1] + kept[2];
        const mean = kept.reduce((all, share, k) => all + share * ROWS[k].lifetime, 0);
        return [...kept, mean].map((value, k) => ({
          value: value / total,
          sd: Math.hypot(errors[0][k], errors[1][k], Math.sqrt(1e-4 * (k + 1))),
        }));
      });
      return range(4).flatMap((k) => [
        ...pixels.map((each) => each[k].value),
        ...pixels.map((each) => each[k].sd),
      ]);
    },
  }),
];
