import { range, sum } from "d3-array";
import { describe, expect, it } from "vitest";
import { CurveMap } from "../../../src/tomography/measurements/sampling/curve-map.js";
import type { InstrumentResponse } from "../../../src/tomography/curves/types.js";
import type { TimeBasis } from "../../../src/tomography/solvers/solver.js";
import { withWorkspace } from "../../../src/wasm/workspace.js";
import { randomValues } from "../../reference/kernel-case.js";
import { difference } from "../../support/forward.js";

const gaussian = (x: number, sd: number) =>
  Math.exp(-0.5 * (x / sd) ** 2) / (sd * Math.sqrt(2 * Math.PI));
const dot = (a: Float64Array, b: Float64Array) => sum(a, (value, i) => value * b[i]);

/** Gaussian pulses, whose convolution with a Gaussian response is known. */
const PEAKS_NS = range(0.5, 1.2, 0.1);
const SD_NS = 0.08;
const basis: TimeBasis = {
  length: PEAKS_NS.length,
  weightsAt: (timeNs) =>
    Float64Array.from(PEAKS_NS, (peak) => (timeNs > 0 ? gaussian(timeNs - peak, SD_NS) : 0)),
};
const pairs = [
  { source: 1, detector: 2 },
  { source: 2, detector: 1 },
];
const traces = { basis, values: randomValues(2 * basis.length, 1, 0, 1) };
const centresNs = range(0, 2.5, 0.05);
const widthsNs = centresNs.map((_, i) => [0, 0.013, 0.2][i % 3]);

function responseAt(delaysNs: number[], stepNs: number): InstrumentResponse {
  const timesNs = Float64Array.from(range(-0.7, 1.2, stepNs));
  const values = Float64Array.from(
    delaysNs.flatMap((delay) => [...timesNs].map((time) => 1e4 * gaussian(time - delay, 0.06))),
  );
  return { timesNs, values, pairs: delaysNs.length > 1 ? pairs.toReversed() : undefined };
}

function expected(delaysNs: number[], sd: number): number[] {
  return delaysNs.flatMap((delay, pair) =>
    centresNs.map((centre, gate) => {
      const times = range(-0.4975, 0.5, 0.005).map(
        (share) => centre + share * widthsNs[gate] - delay,
      );
      return sum(
        PEAKS_NS,
        (peak, k) =>
          (traces.values[pair * basis.length + k] *
            sum(times, (time) => gaussian(time - peak, sd))) /
          times.length,
      );
    }),
  );
}

describe.each([
  ["no response", undefined, [0, 0]],
  ["a response in fine bins", responseAt([0.3], 0.002), [0.3, 0.3]],
  ["a response in wide bins, before time 0", responseAt([-0.2], 0.03), [-0.2, -0.2]],
  ["a response for each pair", responseAt([0.1, 0.6], 0.0061), [0.6, 0.1]],
])("curves with %s", (_, response, delaysNs) => {
  const withMap = (action: (map: CurveMap) => void) =>
    withWorkspace((workspace) =>
      action(
        new CurveMap(workspace, { pairs, centresNs, widthsNs, response, largestShiftNs: 0.1 }),
      ),
    );

  it("are the gates' means of the convolved light, however often they are asked for", () =>
    withMap((map) => {
      const sd = response ? Math.hypot(SD_NS, 0.06) : SD_NS;
      for (const shift of [0, 0.031, -0.1, 0.031, 0.07, 0]) {
        const truth = expected(
          delaysNs.map((delay) => delay + shift),
          sd,
        );
        expect(difference(map.apply(traces, shift), truth)).toBeLessThan(3e-4);
      }
    }));

  it("have a transpose", () =>
    withMap((map) => {
      for (const seed of [1, 2, 3, 4]) {
        const byCurve = randomValues(2 * centresNs.length, seed);
        const back = map.transpose(basis, byCurve, 0.02);
        expect(dot(back, traces.values) / dot(byCurve, map.apply(traces, 0.02))).toBeCloseTo(1, 10);
      }
    }));
});
