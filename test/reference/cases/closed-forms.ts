import { range, sum } from "d3-array";
import {
  diffuseAlongAxis,
  multiplyByRows,
  transformSecondLayer,
} from "../../../src/wasm/diffusion/closed-forms.js";
import { blockCase } from "../block-case.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

function axisCase(thicknessMm: number): KernelCase {
  const name = thicknessMm === Infinity ? "diffuseAlongLine" : "diffuseAcrossSlab";
  return blockCase(name, (workspace, isTest) => {
    const ends = randomValues(isTest ? 6 : 50, 1, 5, 15);
    const spreadsMm2 = Float64Array.from(range(isTest ? 7 : 120), (i) => 1.5 * 1.06 ** i);
    const [depths, spreads] = [workspace.copyIn(ends), workspace.copyIn(spreadsMm2)];
    const slab = { thicknessMm, extrapolationMm: 1.8, modes: 41 };
    const waves = range(1, slab.modes + 1).map((n) =>
      range(60).reduce((k) => (n * Math.PI - 2 * Math.atan(1.8 * k)) / thicknessMm, 0),
    );
    const mode = (k: number, x: number) => Math.sin(k * x) + 1.8 * k * Math.cos(k * x);
    const green = (from: number, to: number, spread: number) =>
      thicknessMm === Infinity
        ? Math.exp(-((from - to) ** 2) / (4 * spread)) / Math.sqrt(4 * Math.PI * spread)
        : sum(waves, (k) => {
            const norm = (thicknessMm / 2) * (1 + (1.8 * k) ** 2) + 1.8;
            return (mode(k, from) * mode(k, to) * Math.exp(-k * k * spread)) / norm;
          });
    return {
      kernel: () => [diffuseAlongAxis(workspace, { depths, spreads }, slab)],
      plain: () =>
        range(0, ends.length, 2).map((i) =>
          spreadsMm2.map((at) => green(ends[i], ends[i + 1], at)),
        ),
    };
  });
}

type Complex = [real: number, imaginary: number];
const add = (a: Complex, b: Complex, scale = 1): Complex => [
  a[0] + scale * b[0],
  a[1] + scale * b[1],
];
const polar = (size: number, angle: number): Complex => [
  size * Math.cos(angle),
  size * Math.sin(angle),
];
const times = (a: Complex, b: Complex): Complex => [
  a[0] * b[0] - a[1] * b[1],
  a[0] * b[1] + a[1] * b[0],
];
const power = ([x, y]: Complex, p: number) => polar(Math.hypot(x, y) ** p, p * Math.atan2(y, x));
const exp = ([x, y]: Complex, scale: number) => polar(Math.exp(scale * x), scale * y);

/** The surface fluence, by carrying the fluence and the flow up from the bottom through each layer. */
function surfaceFluence(
  wave: number,
  rate: Complex,
  steps: number[][],
  boundaryA: number,
): Complex {
  let [fluence, flow, atSource]: Complex[] = [
    [2 * boundaryA, 0],
    [1, 0],
  ];
  for (const [mua, diffusion, thickness] of steps) {
    const k = power(add([wave ** 2 + mua / diffusion, 0], rate, 1 / diffusion), 0.5);
    const [cosh, sinh] = [1, -1].map((sign) =>
      times([0.5, 0], add(exp(k, thickness), exp(k, -thickness), sign)),
    );
    const admittance = times(k, [diffusion, 0]);
    atSource = fluence;
    [fluence, flow] = [
      add(times(cosh, fluence), times(times(sinh, power(admittance, -1)), flow)),
      add(times(times(sinh, admittance), fluence), times(cosh, flow)),
    ];
  }
  return times(atSource, power(add(flow, fluence, 1 / (2 * boundaryA)), -1));
}

export const cases: KernelCase[] = [
  axisCase(20),
  axisCase(Infinity),
  blockCase("multiplyByRows", (workspace, isTest) => {
    const [rows, length] = isTest ? [4, 7] : [240, 121];
    const [values, factors] = [randomValues(rows * length, 1), randomValues(3 * length, 2)];
    const choices = Int32Array.from(range(rows), (row) => (2 * row) % 3);
    return {
      kernel() {
        const target = workspace.copyIn(values);
        multiplyByRows(workspace, target, workspace.copyIn(factors), workspace.copyIn(choices));
        return [target];
      },
      plain: () => [
        values.map(
          (value, i) => value * factors[choices[Math.floor(i / length)] * length + (i % length)],
        ),
      ],
    };
  }),
  blockCase(
    "transformSecondLayer",
    (workspace, isTest) => {
      const wavesPerMm = randomValues(isTest ? 3 : 140, 1, 0, 0.3);
      const ratesPerMm = randomValues(isTest ? 10 : 170, 2, 0.005, 0.03).map((x, i) =>
        i % 4 === 2 ? -x : x,
      );
      const [waves, rates] = [workspace.copyIn(wavesPerMm), workspace.copyIn(ratesPerMm)];
      const layers = [
        { muaPerMm: 0.01, diffusionMm: 0.3, thicknessMm: 5 },
        { muaPerMm: 0.02, diffusionMm: 0.5, thicknessMm: 9 },
      ] as const;
      const top = [
        [0.01, 0.3, 4],
        [0.01, 0.3, 1],
      ];
      const added = (wave: number, rate: Complex) =>
        add(
          surfaceFluence(wave, rate, [[0.02, 0.5, 9], ...top], 2.7),
          surfaceFluence(wave, rate, [[0.01, 0.3, 500], ...top], 2.7),
          -1,
        );
      return {
        kernel: () => [
          transformSecondLayer(
            workspace,
            { waves, rates },
            { layers, sourceDepthMm: 1, boundaryA: 2.7 },
          ),
        ],
        plain: () =>
          [...wavesPerMm].flatMap((wave) =>
            range(0, ratesPerMm.length, 2).map((i) =>
              added(wave, [ratesPerMm[i], ratesPerMm[i + 1]]),
            ),
          ),
      };
    },
    1e-9,
  ),
];
