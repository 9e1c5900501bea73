import {
  calibrationMaps,
  calibrationMisfit,
  spreadPlane,
  turnPhasors,
  weighUsable,
} from "../../../src/wasm/lifetime/calibration.js";
import {
  addPromptVariance,
  addVariance,
  blankBelow,
  correctPhasors,
  lifetimeFromPhase,
  phasorMaps,
} from "../../../src/wasm/lifetime/maps.js";
import { loudPixels } from "../../../src/wasm/lifetime/spikes.js";
import type { KernelCase } from "../kernel-case.js";
import { planeCase } from "../plane-case.js";

const [POSITIVE, SIGNED]: [number, number][] = [
  [1, 2],
  [-1, 1],
];
const NOISE = { floor: 0.1, slope: 0.2, least: 0.3, scale: 1.5, largestVariance: 1.2 };

const TABLE_STEPS = 8;
const TABLE = Float32Array.from({ length: 4 * (TABLE_STEPS + 1) }, (_, i) => Math.sin(i));

export const cases: KernelCase[] = [
  planeCase("correctPhasors", {
    ranges: [POSITIVE, SIGNED, SIGNED, POSITIVE],
    gaps: [1],
    tolerance: 3e-6,
    kernel: (workspace, [a0, a1, b1, phaseSd]) =>
      correctPhasors(workspace, { a0, a1, b1, phaseSd }, TABLE),
    plain([a0, a1, b1, sd]) {
      for (let i = 0; i < a1.length; i++) {
        const [x, y] = [a1[i], b1[i]];
        if (Number.isNaN(x)) continue;
        const at = (TABLE_STEPS / 2) * (1 + (Math.sign(x) * y) / (Math.abs(x) + Math.abs(y)));
        const [real, imaginary, slope, leak] = [0, 1, 2, 3].map(
          (part) =>
            TABLE[4 * Math.floor(at) + part] * (1 - (at % 1)) +
            TABLE[4 * Math.ceil(at) + part] * (at % 1),
        );
        [a1[i], b1[i]] = [x * real - y * imaginary, x * imaginary + y * real];
        sd[i] *= slope;
        a0[i] -= Math.sign(x) * Math.hypot(x, y) * leak;
      }
    },
  }),
  planeCase("addPromptVariance", {
    ranges: [POSITIVE, [0.4, 0.8], [0.1, 0.5], [0.8, 1], [0, 0.05], [0, 0.1]],
    tolerance: 3e-6,
    kernel: (workspace, [a0, a1, b1, depth, phaseSd, variance]) =>
      addPromptVariance(
        workspace,
        { a0, a1, b1, depth, phaseSd, variance },
        { tolerance: 0.03, sigmas: 3 },
      ),
    plain([a0, a1, b1, depth, sd, variance]) {
      for (let i = 0; i < a1.length; i++) {
        const [g, s] = [a1[i], b1[i]].map((part) => part / (a0[i] * depth[i]));
        const phase = Math.atan2(s, g);
        const shortfall = 1 - Math.hypot(g, s) / Math.cos(phase);
        const certainty = 1 - (0.03 ** 2 + ((3 * sd[i]) / Math.cos(phase)) ** 2) / shortfall ** 2;
        const turn = Math.min(Math.tan(Math.atan2(1 - g, s) - phase), 1);
        if (shortfall > 0 && certainty > 0) variance[i] += (certainty * turn ** 2) / 3;
      }
    },
  }),
  planeCase("blankBelow", {
    ranges: [SIGNED, POSITIVE],
    gaps: [0],
    kernel: (workspace, [values, sd]) => blankBelow(workspace, 0.25, values, sd),
    plain([values, sd]) {
      for (let i = 0; i < values.length; i++) if (values[i] < 0.25) values[i] = sd[i] = NaN;
    },
  }),
  planeCase("lifetimeFromPhase", {
    ranges: [POSITIVE, SIGNED, SIGNED, POSITIVE],
    gaps: [0],
    kernel: (workspace, [a1, b1, lifetime, sd]) =>
      lifetimeFromPhase(workspace, [a1, b1, lifetime, sd], 0.5),
    plain([a1, b1, lifetime, sd]) {
      for (let i = 0; i < a1.length; i++) {
        const phase = Math.atan2(b1[i], a1[i]);
        lifetime[i] = 0.5 * Math.tan(phase);
        sd[i] *= 0.5 / Math.cos(phase) ** 2;
      }
    },
  }),
  planeCase("phasorMaps", {
    ranges: [POSITIVE, SIGNED, SIGNED, SIGNED, [0.01, 0.02]],
    gaps: [1],
    kernel: (workspace, [a0, a1, b1, phase, modulation]) =>
      phasorMaps(workspace, { a0, a1, b1 }, phase, modulation),
    plain([a0, a1, b1, phase, modulation]) {
      for (let i = 0; i < a1.length; i++) {
        phase[i] = (Math.atan2(b1[i], a1[i]) * 180) / Math.PI;
        modulation[i] = Math.hypot(a1[i], b1[i]) / a0[i] / modulation[i];
      }
    },
  }),
  planeCase("nextLoudPixel", {
    ranges: [SIGNED, POSITIVE, POSITIVE],
    gaps: [0],
    kernel(workspace, [residual, a0, marks]) {
      for (const pixel of loudPixels(workspace, { residual, a0 }, NOISE, 1.75)) {
        workspace.view(marks)[pixel] = 0;
      }
    },
    plain([residual, a0, marks]) {
      for (let i = 0; i < a0.length; i++) {
        const variance = Math.max(NOISE.floor + NOISE.slope * a0[i], NOISE.least);
        if (Math.abs(residual[i]) > 1.75 * Math.sqrt(variance)) marks[i] = 0;
      }
    },
  }),
  planeCase("addVariance", {
    ranges: [POSITIVE, POSITIVE],
    kernel: (workspace, [sd, variance]) => addVariance(workspace, sd, variance),
    plain([sd, variance]) {
      for (let i = 0; i < sd.length; i++) sd[i] = Math.sqrt(sd[i] ** 2 + variance[i]);
    },
  }),
  planeCase("weighUsable", {
    ranges: [POSITIVE, SIGNED, SIGNED, SIGNED],
    gaps: [1],
    kernel: (workspace, [a0, a1, b1, weight]) => weighUsable(workspace, { a0, a1, b1 }, weight),
    plain([a0, a1, b1, weight]) {
      for (let i = 0; i < a1.length; i++) {
        weight[i] = Number.isNaN(a1[i]) ? 0 : 1;
        if (weight[i] === 0) a0[i] = a1[i] = b1[i] = 0;
      }
    },
  }),
  planeCase("spreadPlane", {
    ranges: [POSITIVE],
    kernel: (workspace, [values], shape) => spreadPlane(workspace, { ...shape, values }, 2),
    plain([values], { width, height }) {
      const source = values.slice();
      const at = (x: number, y: number) =>
        x >= 0 && x < width && y >= 0 && y < height ? source[y * width + x] : 0;
      const across = (x: number, y: number) => at(x - 2, y) + 2 * at(x, y) + at(x + 2, y);
      for (let i = 0; i < values.length; i++) {
        const [x, y] = [i % width, Math.floor(i / width)];
        values[i] = (across(x, y - 2) + 2 * across(x, y) + across(x, y + 2)) / 16;
      }
    },
  }),
  planeCase("calibrationMisfit", {
    ranges: [POSITIVE, SIGNED, SIGNED, POSITIVE, POSITIVE, SIGNED],
    kernel: (workspace, [a0, a1, b1, mean, x, y]) =>
      Object.values(calibrationMisfit(workspace, { a0, a1, b1 }, { a0: mean, a1: x, b1: y })),
    plain([a0, a1, b1, mean, x, y]) {
      const misfit = [0, 0];
      for (let i = 0; i < a1.length; i++) {
        const turn = Math.atan2(b1[i], a1[i]) - Math.atan2(y[i], x[i]);
        const [amplitude, depth] = [Math.hypot(a1[i], b1[i]), Math.hypot(x[i], y[i]) / mean[i]];
        misfit[0] += (amplitude * Math.sin(turn)) ** 2;
        misfit[1] += (amplitude * Math.cos(turn) - depth * a0[i]) ** 2 / (1 + depth ** 2);
      }
      return misfit;
    },
  }),
  planeCase("calibrationMaps", {
    ranges: [POSITIVE, SIGNED, SIGNED, POSITIVE],
    kernel: (workspace, [a0, a1, b1, weight]) =>
      calibrationMaps(workspace, { a0, a1, b1 }, weight, NOISE),
    plain([a0, a1, b1, weight]) {
      const { floor, slope, least, scale, largestVariance } = NOISE;
      for (let i = 0; i < a1.length; i++) {
        let amplitude = Math.hypot(a1[i], b1[i]);
        const noise = Math.max(floor * weight[i] + slope * a0[i], least * weight[i]);
        if (noise / amplitude ** 2 >= largestVariance) amplitude = NaN;
        a0[i] = (scale * amplitude) / a0[i];
        a1[i] /= amplitude;
        b1[i] /= amplitude;
        weight[i] = noise / amplitude ** 2;
      }
    },
  }),
  planeCase("turnPhasors", {
    ranges: [SIGNED, SIGNED, [0.6, 0.6], [0.8, 0.8]],
    kernel: (workspace, [a1, b1, cosines, sines]) => turnPhasors(workspace, a1, b1, cosines, sines),
    plain([a1, b1, cosines, sines]) {
      for (let i = 0; i < a1.length; i++) {
        const a = a1[i];
        a1[i] = a * cosines[i] + b1[i] * sines[i];
        b1[i] = b1[i] * cosines[i] - a * sines[i];
      }
    },
  }),
];
