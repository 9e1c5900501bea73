import { evaluateCurve, hermiteCurve } from "../../../src/lifetime/curve.js";
import {
  oxygenFromLifetime,
  oxygenSlope,
  prepareProbe,
  type Probe,
} from "../../../src/lifetime/probes/index.js";
import {
  copyCurveIn,
  lifetimeFromCurve,
  saturationPlanes,
  unmixPlanes,
} from "../../../src/wasm/conversion.js";
import { PROBES } from "../../support/probes.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

const countOf = (size: "test" | "bench") => (size === "test" ? 203 : 600 * 485);

function probeCase(name: string, probe: Probe, longestMicroseconds: number): KernelCase {
  return {
    name,
    tolerance: 2e-6,
    prepare(workspace, size) {
      const count = countOf(size);
      const lifetimes = Float32Array.from(randomValues(count, 1, 12, longestMicroseconds));
      lifetimes[5] = NaN;
      const errors = new Float32Array(count).fill(10);
      const [input, po2, sd] = [lifetimes, errors, errors].map((plane) => workspace.copyIn(plane));
      const convert = prepareProbe(workspace, probe);
      const expected = new Float64Array(2 * count);
      return {
        kernel() {
          workspace.write(sd, errors);
          convert(input, po2, sd);
        },
        plain() {
          for (let i = 0; i < count; i++) {
            expected[i] = oxygenFromLifetime(lifetimes[i] / 1e6, probe);
            expected[count + i] = (-oxygenSlope(lifetimes[i] / 1e6, probe) * errors[i]) / 1e6;
          }
        },
        results: () => [[...workspace.view(po2), ...workspace.view(sd)], expected],
      };
    },
  };
}

const decayCase: KernelCase = {
  name: "lifetimeFromCurve",
  tolerance: 2e-6,
  prepare(workspace, size) {
    const count = countOf(size);
    const [a1, b1] = [2, 3].map((seed) => Float32Array.from(randomValues(count, seed, 0, 1)));
    a1[3] = -2;
    const errors = new Float32Array(count).fill(0.5);
    const knots = Array.from({ length: 99 }, (_, i) => i / 60 - 0.8);
    const curve = hermiteCurve(knots.map((x) => ({ x, y: Math.exp(x), slope: Math.exp(x) })));
    const [a, b, lifetime, sd] = [a1, b1, errors, errors].map((plane) => workspace.copyIn(plane));
    const block = copyCurveIn(workspace, curve);
    const expected = new Float64Array(2 * count);
    return {
      kernel() {
        workspace.write(sd, errors);
        lifetimeFromCurve(workspace, [a, b, lifetime, sd], block);
      },
      plain() {
        for (let i = 0; i < count; i++) {
          const tangent = a1[i] + b1[i] > 0 ? (b1[i] - a1[i]) / (b1[i] + a1[i]) : NaN;
          const { y, slope } = evaluateCurve(curve, tangent);
          expected[i] = 1 / y;
          expected[count + i] = (errors[i] * slope * (1 + tangent ** 2)) / y ** 2;
        }
      },
      results: () => [[...workspace.view(lifetime), ...workspace.view(sd)], expected],
    };
  },
};

/** Planes with a NaN, and a last sample that is far below the rest. */
function planesOf(planes: number, count: number): Float32Array[] {
  const all = Array.from({ length: planes }, (_, seed) =>
    Float32Array.from(randomValues(count, seed, 0.3, 1)),
  );
  all[1][2] = NaN;
  all[1][count - 1] = -9;
  return all;
}

const unmixCase: KernelCase = {
  name: "unmixPlanes",
  tolerance: 1e-5,
  prepare(workspace, size) {
    const count = countOf(size);
    const [weights, planes] = [[-30, 20, 70], planesOf(3, count)];
    const [offset, floor] = [-2, 20];
    const terms = weights.map((weight, i) => ({ weight, mua: workspace.copyIn(planes[i]) }));
    const out = workspace.allocate(Float32Array, count);
    const expected = new Float64Array(count + 1);
    let below = 0;
    return {
      kernel: () => (below = unmixPlanes(workspace, terms, { offset, floor }, out)),
      plain() {
        expected[count] = 0;
        for (let i = 0; i < count; i++) {
          let sum = offset;
          for (let k = 0; k < planes.length; k++) sum += weights[k] * planes[k][i];
          expected[i] = sum;
          if (sum < floor) expected[count]++;
        }
      },
      results: () => [[...workspace.view(out), below], expected],
    };
  },
};

const saturationCase: KernelCase = {
  name: "saturationPlanes",
  tolerance: 1e-5,
  prepare(workspace, size) {
    const count = countOf(size);
    const [oxy, deoxy] = planesOf(2, count);
    oxy[5] = -0.1;
    const [hbo, hbr] = [workspace.copyIn(oxy), workspace.copyIn(deoxy)];
    const [hbt, sto2] = [0, 1].map(() => workspace.allocate(Float32Array, count));
    const expected = new Float64Array(2 * count + 1);
    let negative = 0;
    return {
      kernel: () => (negative = saturationPlanes(workspace, { hbo, hbr, hbt, sto2 })),
      plain() {
        expected[2 * count] = 0;
        for (let i = 0; i < count; i++) {
          const total = oxy[i] + deoxy[i];
          expected[i] = total;
          expected[count + i] = total > 0 ? (100 * oxy[i]) / total : NaN;
          if (oxy[i] < 0 || deoxy[i] < 0) expected[2 * count]++;
        }
      },
      results: () => [[...workspace.view(hbt), ...workspace.view(sto2), negative], expected],
    };
  },
};

export const cases: KernelCase[] = [
  probeCase("oxygenLinear", PROBES.linear, 700),
  probeCase("oxygenTwoSite", PROBES["two-site"], 120),
  probeCase("oxygenTwoExponential", PROBES["two-exponential"], 45),
  probeCase("oxygenPower", PROBES.power, 60),
  probeCase("oxygenFromCurve", PROBES.table, 120),
  decayCase,
  unmixCase,
  saturationCase,
];
