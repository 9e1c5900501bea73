import { range } from "d3-array";
import { expect, test } from "vitest";
import { differentiate } from "../../../src/fitting/least-squares.js";
import { InstrumentModel } from "../../../src/lifetime/phases/model.js";
import { waveformsOf } from "../../../src/lifetime/phases/waveforms.js";
import { randomValues } from "../../reference/kernel-case.js";

function stackOf(frames: number, groups: number) {
  const radians = range(frames).map((frame) => 0.61 * frame);
  return {
    radians,
    times: radians.map((_, frame) => (2 * frame) / (frames - 1) - 1),
    groups: range(groups).map((group) => ({
      pixels: 100 + 50 * group,
      means: radians.map((angle) => (1 + group) * (10 + 4 * Math.cos(angle - 0.5 - 0.2 * group))),
      variances: radians.map(() => 1 + group),
    })),
  };
}

test.each(waveformsOf({}).map((waveform, index) => [waveform.kind, index, waveform] as const))(
  "the derivatives of the %s family (%d) are those of finite differences",
  (_, index, waveform) => {
    const observed = {
      subject: stackOf(index % 2 ? 9 : 40, 3),
      reference: { ...stackOf(7, 1), phase: 0.7 },
      instrumentPhase: 0.2,
      hasDark: false,
    };
    const problem = new InstrumentModel(observed).problem({
      waveform,
      fading: [0.1, 0.05],
      unevenFading: 0.01,
      flicker: 0.01,
      jitter: 0.01,
    });
    const { parameters } = problem;
    const free = range(parameters.length).filter((i) => parameters[i].prior?.sd !== 0);
    const nudges = randomValues(parameters.length, 1, 0, 0.02);
    const values = Float64Array.from(
      parameters,
      ({ start }, i) => start + (free.includes(i) ? nudges[i] : 0),
    );
    const jacobian = problem.jacobian!(values, free);
    for (const [column, parameter] of free.entries()) {
      const expected = differentiate((at) => problem.residuals(at), values, parameter);
      const gaps = expected.map((slope, row) =>
        Math.abs(slope - jacobian[row * free.length + column]),
      );
      expect(Math.max(...gaps)).toBeLessThan(1e-4 * Math.max(1, ...expected.map(Math.abs)));
    }
  },
);
