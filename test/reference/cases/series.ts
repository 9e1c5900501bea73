import { convolveResponse } from "../../../src/wasm/diffusion/response.js";
import {
  advanceSeries,
  reverseSeries,
  type Recurrence,
} from "../../../src/wasm/diffusion/series.js";
import {
  copyTapsIn,
  correlateTaps,
  injectTaps,
  packTaps,
  readTaps,
} from "../../../src/wasm/diffusion/taps.js";
import { allocateField, allocateStencil } from "../../../src/wasm/stencil.js";
import type { Workspace } from "../../../src/wasm/workspace.js";
import { blockCase } from "../block-case.js";
import {
  applyStencil,
  correlate,
  layoutFor,
  randomStencil,
  randomTaps,
  seriesTerms,
  type Shape,
} from "../diffusion.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

const CURVES = 3;

/** A pulse on the middle node, and a series that has run from it to its end. */
function seriesTrial(workspace: Workspace, shape: Shape, length: number) {
  const layout = layoutFor(shape);
  const values = randomStencil(shape, 0);
  const stencil = allocateStencil(workspace, layout, values);
  const taps = randomTaps(60, values.length, CURVES);
  const detectors = copyTapsIn(workspace, packTaps(taps));
  const first = layout.count >> 1;
  const pulse = new Float64Array(values.length);
  pulse.set([1, 2, 3, 4], 4 * first);
  const fields = () =>
    [allocateField(workspace, layout), allocateField(workspace, layout)] as const;
  const run = () => {
    const series: Recurrence = {
      stencil,
      light: fields(),
      lit: { first, end: first + 1 },
      detectors,
      length,
    };
    const traces = workspace.zeros(Float64Array, CURVES * length);
    workspace.write(series.light[0], pulse);
    advanceSeries(workspace, series, traces);
    return { series, traces };
  };
  return { values, taps, fields, run, plainTerms: () => seriesTerms(shape, values, pulse, length) };
}

function seriesCases(label: string, shapeFor: (isTest: boolean) => Shape): KernelCase[] {
  const lengthFor = (isTest: boolean) => (isTest ? 11 : 60);
  return [
    blockCase(`advanceSeries in ${label}`, (workspace, isTest) => {
      const length = lengthFor(isTest);
      const { taps, run, plainTerms } = seriesTrial(workspace, shapeFor(isTest), length);
      return {
        kernel: () => [run().traces],
        plain() {
          const traces = new Float64Array(CURVES * length);
          for (const [k, term] of plainTerms().entries()) {
            for (const { index, curve, weight } of taps)
              traces[curve * length + k] += weight * term[index];
          }
          return [traces];
        },
      };
    }),
    blockCase(`advanceSeries and reverseSeries in ${label}`, (workspace, isTest) => {
      const [shape, length] = [shapeFor(isTest), lengthFor(isTest)];
      const { values, taps, fields, run, plainTerms } = seriesTrial(workspace, shape, length);
      const byTrace = randomValues(CURVES * length, 1);
      return {
        kernel() {
          const sums = workspace.zeros(Float64Array, values.length / 2);
          reverseSeries(workspace, run().series, {
            adjoint: fields(),
            sums,
            byTrace: workspace.copyIn(byTrace),
          });
          return [sums];
        },
        plain() {
          const sums = new Float64Array(values.length / 2);
          let [later, latest]: Float64Array[] = [0, 1].map(() => new Float64Array(values.length));
          for (const [k, term] of [...plainTerms().entries()].reverse()) {
            const [swept, injected] = [
              applyStencil(shape, values, later),
              new Float64Array(values.length),
            ];
            for (const { index, curve, weight } of taps)
              injected[index] += weight * byTrace[curve * length + k];
            correlate(sums, 0, term, later);
            correlate(sums, 1, term, swept);
            correlate(sums, 1, term, injected, 0.5);
            [later, latest] = [swept.map((value, i) => value - latest[i] + injected[i]), later];
          }
          return [sums];
        },
      };
    }),
  ];
}

function convolutionCase(transposed: boolean): KernelCase {
  return blockCase(`convolveResponse${transposed ? ", transposed" : ""}`, (workspace, isTest) => {
    const [light, response] = [
      randomValues(isTest ? 23 : 900, 1),
      randomValues(isTest ? 11 : 300, 2),
    ];
    const [source, weights] = [workspace.copyIn(light), workspace.copyIn(response)];
    const sampleAt = (i: number) => {
      let sum = 0;
      const reach = Math.min(response.length, transposed ? light.length - i : i + 1);
      for (let k = 0; k < reach; k++) sum += response[k] * light[transposed ? i + k : i - k];
      return sum;
    };
    return {
      kernel() {
        const target = workspace.allocate(Float64Array, light.length);
        convolveResponse(workspace, { target, source, weights }, transposed);
        return [target];
      },
      plain: () => [light.map((_, i) => sampleAt(i))],
    };
  });
}

export const cases: KernelCase[] = [
  ...seriesCases("2D", (isTest) => (isTest ? [7, 9, 1] : [41, 41, 1])),
  ...seriesCases("3D", (isTest) => (isTest ? [23, 19, 11] : [32, 32, 16])),
  convolutionCase(false),
  convolutionCase(true),
  blockCase("readTaps, injectTaps and correlateTaps", (workspace, isTest) => {
    const [light, curves] = [randomValues(isTest ? 28 : 4000, 1), randomValues(2 * CURVES, 2)];
    const list = randomTaps(isTest ? 9 : 20_000, light.length, CURVES);
    const taps = copyTapsIn(workspace, packTaps(list));
    const [partner, column] = [
      workspace.copyIn(light),
      { values: workspace.copyIn(curves), stride: 2 },
    ];
    const lengths = [curves.length, light.length, light.length / 2];
    return {
      kernel() {
        const [read, injected, sums] = lengths.map((length) =>
          workspace.zeros(Float64Array, length),
        );
        readTaps(workspace, taps, partner, { values: read, stride: 2 });
        injectTaps(workspace, taps, injected, column, 3);
        correlateTaps(workspace, taps, { partner, sums }, column, 3);
        return [read, injected, sums];
      },
      plain() {
        const [read, injected, sums] = lengths.map((length) => new Float64Array(length));
        for (const { index, curve, weight } of list) {
          read[2 * curve] += weight * light[index];
          injected[index] += 3 * weight * curves[2 * curve];
        }
        correlate(sums, 1, light, injected);
        return [read, injected, sums];
      },
    };
  }),
];
