import { range } from "d3-array";
import { fitLeastSquares, separable } from "../../../src/fitting/least-squares.js";
import { dot, pseudoInverse, varianceOfSum } from "../../../src/fitting/linear.js";
import { fitDecay, predictDecay } from "../../../src/wasm/lifetime/decay.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

/** The kernel beside the general solver, with weights that are not the best ones. */
function decayCase(backgrounds: number): KernelCase {
  return {
    name: `fitDecay (${backgrounds} terms of background)`,
    tolerance: 2e-5,
    prepare(workspace, size) {
      const count = size === "test" ? 23 : 256;
      const times = range(count).map((gate) => (5 * gate) / count);
      const widths = backgrounds === 2 ? randomValues(count, 1, 0.1, 0.3) : undefined;
      const collected = (rate: number) =>
        times.map(
          (time, k) =>
            Math.exp(-rate * time) * (widths ? -Math.expm1(-rate * widths[k]) / rate : 1),
        );
      const noise = randomValues(count, 2, -0.002, 0.002);
      const values = collected(1.2).map((value, k) => 2 * value + 0.02 * backgrounds + noise[k]);
      const [weights, variances] = [3, 4].map((seed) => randomValues(count, seed, 1, 4));
      const block = (row: Iterable<number>) => workspace.copyIn(Float64Array.from(row));
      const blocks = {
        values: block(values),
        times: block(times),
        widths: widths && block(widths),
        weights: block(weights),
        spreads: block(weights.map((weight, k) => weight ** 2 * variances[k])),
      };
      const search = { first: 0, end: count, backgrounds, rate: 0.3, slowest: 0.01, fastest: 50 };
      let [actual, expected] = [[0], [0]];
      // Each is compared as a share of the plain version's. Those after χ² are taken before the
      // kernel's last step of up to 1e-4, and have ten times the tolerance.
      const relative = (row: number[]) =>
        row.map((value, k) => value / expected[k] / (k > 2 ? 10 : 1));
      return {
        kernel() {
          const fit = fitDecay(workspace, blocks, search);
          const { sigmas, logLifetimeChange, relativeSd } = fit.second;
          actual = [
            fit.rate,
            fit.amplitude,
            fit.chiSquare,
            fit.amplitudeVariance,
            fit.logRateVariance,
            sigmas,
            logLifetimeChange,
            relativeSd,
          ];
        },
        plain() {
          const steady = [times.map(() => 1), [...(widths ?? [])]].slice(0, backgrounds);
          const basis = ([rate]: Float64Array) => [...steady, collected(rate)];
          const problem = separable(
            { nonlinear: [{ start: 0.3 }], basis },
            values,
            weights.map((w) => 1 / w),
          );
          const {
            values: [rate],
            chiSquare,
          } = fitLeastSquares(problem, { tolerance: 1e-16 });
          const [longer, shorter] = [-1e-5, 1e-5].map((step) => collected(rate * Math.exp(step)));
          const decay = collected(rate);
          const change = longer.map((value, k) => (value - shorter[k]) / 2e-5);
          const filters = (columns: number[][]) =>
            pseudoInverse(
              [...steady, ...columns].map((row) => row.map((x, k) => x * Math.sqrt(weights[k]))),
            )!
              .slice(backgrounds)
              .map((row) => row.map((x, k) => x * Math.sqrt(weights[k])));
          const [[byAmplitude], [, byChange]] = [filters([decay]), filters([decay, change])];
          const fast = collected(2 * rate).map((value) => value * (widths ? 2 : 1));
          const [, withFast, byFast] = filters([decay, change, fast]);
          const amplitude = dot(byAmplitude, values);
          const fastSd = Math.sqrt(
            varianceOfSum(
              byFast,
              weights.map((w) => 1 / w),
            ),
          );
          expected = [
            rate,
            amplitude,
            chiSquare,
            varianceOfSum(byAmplitude, variances),
            varianceOfSum(byChange, variances) / amplitude ** 2,
            dot(byFast, values) / fastSd,
            dot(withFast, values) / amplitude,
            fastSd / amplitude,
          ];
        },
        results: () => [relative(actual), relative(expected)],
      };
    },
  };
}

/** Evenly spaced gates, then a gap, then others at another spacing. */
function predictionCase(hasWidths: boolean): KernelCase {
  return {
    name: `predictDecay (${hasWidths ? "differing" : "equal"} widths)`,
    tolerance: 1e-11,
    prepare(workspace, size) {
      const count = size === "test" ? 23 : 256;
      const times = Float64Array.from(range(count), (k) => (k < 14 ? k : 2 * k) / count);
      const widths = hasWidths ? randomValues(count, 1, 0.1, 0.3) : undefined;
      const blocks = { times: workspace.copyIn(times), widths: widths && workspace.copyIn(widths) };
      const fit = {
        first: 3,
        rate: 4,
        amplitude: 9,
        offset: 0.2,
        steadyLight: hasWidths ? 0.5 : 0,
      };
      const out = { signal: new Float64Array(count), fitted: new Float64Array(count) };
      let expected = [0];
      return {
        kernel: () => predictDecay(workspace, blocks, fit, 2, out),
        plain() {
          const signal = [...times].map(
            (time, k) =>
              9 * Math.exp(-4 * (time - times[3])) * (widths ? -Math.expm1(-4 * widths[k]) / 4 : 1),
          );
          const fitted = signal.map((value, k) => value + 0.2 + 0.5 * (widths?.[k] ?? 0));
          expected = [...signal, ...fitted.map((level, k) => (k < 3 ? Math.min(level, 2) : level))];
        },
        results: () => [[...out.signal, ...out.fitted], expected],
      };
    },
  };
}

export const cases: KernelCase[] = [
  ...[0, 1, 2].map(decayCase),
  ...[false, true].map(predictionCase),
];
