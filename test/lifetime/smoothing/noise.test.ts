import { describe, expect, test } from "vitest";
import type { Stack } from "../../../src/core/images.js";
import { varianceAt } from "../../../src/fitting/noise.js";
import { estimateOxygen } from "../../../src/lifetime/index.js";
import {
  oxygenScene,
  renderPhaseStack,
  retinaPhantom,
  type RenderOptions,
  type Scene,
} from "../../../src/lifetime/phantoms/index.js";
import { estimatePixelNoise, pixelLine } from "../../../src/lifetime/smoothing/index.js";
import { withWorkspace } from "../../../src/wasm/workspace.js";
import { intensified, READ_NOISE, SHOT_GAIN, wideVessels } from "../../support/intensifier.js";
import { errorBarScores, gaussianBlur } from "../../support/oxygen-scenes.js";
import { waveformFor } from "../../support/phase-stacks.js";
import { oxygenMaps, PHANTOM_OPTIONS, projectFrames } from "../../support/smoothing.js";

function noiseIn(stack: Stack) {
  const { width, height, frames } = stack;
  return withWorkspace((workspace) => {
    const plane = (scale: number, wave: (radians: number) => number) =>
      workspace.copyIn(projectFrames(stack, (radians) => (scale * wave(radians)) / frames));
    return estimatePixelNoise(workspace, {
      width,
      height,
      pixelAspect: 1,
      a0: plane(1, () => 1),
      a1: plane(2, Math.cos),
      b1: plane(2, Math.sin),
      noiseImages:
        frames > 3 ? [plane(Math.SQRT2, (radians) => Math.cos((frames / 2) * radians))] : [],
      covariance: { a0: 0.5, a1: 1, b1: 1, a1b1: 0 },
    });
  });
}

const noiseOf = (scene: Scene, camera: RenderOptions) =>
  noiseIn(renderPhaseStack(scene, { snrDb: 20, ...camera }));

// With no lifetime, a frame's mean square is (1 + 0.5² / 2) times the squared brightness.
const slope = oxygenScene(256, 256, (x) => ({ mmHg: 1e9, counts: 200 + 10 * x }));
const MEAN = 200 + 10 * 127.5;
const FRAME_VARIANCE = (1.125 * (MEAN ** 2 + (100 * (256 ** 2 - 1)) / 12)) / 100;

test.each([10, 3])("white noise is measured from %d frames", async (frames) => {
  const phasesDegrees = Array.from({ length: frames }, (_, frame) => (360 * frame) / frames);
  const noise = await noiseOf(slope, { phasesDegrees });
  expect(noise).toMatchObject({ slope: 0, inflation: 1 });
  expect(noise.floor / ((2 * FRAME_VARIANCE) / frames)).toBeCloseTo(1, 1);
});

test.each([0, 1500])("shot noise is measured over a dark level of %d", async (darkCounts) => {
  const noise = await noiseOf(slope, { noise: "shot", darkCounts });
  for (const counts of [400, 2500]) {
    const variance = noise.floor + noise.slope * (darkCounts + counts);
    expect(Math.abs(variance / ((0.2 * FRAME_VARIANCE * counts) / MEAN) - 1)).toBeLessThan(0.08);
  }
});

test("the correlation between pixels is measured", async () => {
  const noise = await noiseOf(slope, { noise: "correlated" });
  for (const correlation of [noise.correlationX, noise.correlationY]) {
    expect(correlation[0]).toBeCloseTo(2 / 3, 1);
    expect(correlation[1]).toBeCloseTo(1 / 6, 1);
  }
  expect(Math.abs(noise.inflation / (8 / 3) ** 2 - 1)).toBeLessThan(0.12);
  expect(noise.floor / (0.2 * FRAME_VARIANCE)).toBeCloseTo(1, 1);
});

test("a retina's edges do not pass for noise, even with three frames", async () => {
  const retina = retinaPhantom({ width: 300, height: 240 });
  const three = await noiseOf(retina, { phasesDegrees: [0, 120, 240] });
  const ten = await noiseOf(retina, {});
  expect(three.inflation).toBe(1);
  expect((3 * three.floor) / (10 * ten.floor)).toBeCloseTo(1, 1);
});

test("three frames show correlation too", async () => {
  const noise = await noiseOf(slope, { noise: "correlated", phasesDegrees: [0, 120, 240] });
  expect(Math.abs(Math.sqrt(noise.inflation) / (8 / 3) - 1)).toBeLessThan(0.15);
});

test("correlation along the rows alone, as from a scanner, stays on that axis", async () => {
  const clean = renderPhaseStack(slope);
  const noise = renderPhaseStack(slope, { snrDb: 20 }).data.map(
    (value, i) => value - clean.data[i],
  );
  const data = clean.data.map((value, i) => value + noise[i] + (noise[i + 1] ?? 0));
  const { correlationX, inflation } = await noiseIn({ ...clean, data });
  expect(correlationX[0]).toBeCloseTo(0.5, 1);
  expect(Math.abs(inflation / 2 - 1)).toBeLessThan(0.15);
});

describe("behind an intensifier, with harmonics, bleaching, flicker and hot pixels", () => {
  const FRAMES = [4, 6, 8, 10, 12, 16];

  /** The share of white noise's variance that a spot leaves in the sum of a box. */
  function spotShare(spot: number, width: number, height: number): number {
    if (spot === 0) return 1;
    const inside = (i: number) =>
      Math.abs((i % 128) - 64) < width / 2 && Math.abs((i >> 7) - 64) < height / 2;
    const box = new Float32Array(128 * 128).map((_, i) => Number(inside(i)));
    return (
      gaussianBlur(box, 128, spot).reduce((sum, value) => sum + value ** 2, 0) / (width * height)
    );
  }
  const along = (correlation: number[], length: number) =>
    correlation.reduce((sum, value, i) => sum + 2 * value * Math.max(1 - (i + 1) / length, 0), 1);

  test.each([
    [0, 96],
    [0.7, 96],
    [1.5, 96],
    [3, 96],
    [1.5, 192],
    [3, 192],
  ])("a spot of %d pixels, in an image of %d, gives sums their true noise", async (spot, side) => {
    const [ofRegion, ofPixel] = [spotShare(spot, 9, 95), spotShare(spot, 1, 1)];
    const errors = [];
    for (const [seed, frames] of FRAMES.entries()) {
      const counts = seed % 2 ? 3000 : 500;
      const scene = wideVessels(side, counts);
      const noise = await noiseIn(intensified(() => scene, { spot, frames, seed, faulty: true }));
      expect(noise.inflation > 1).toBe(spot > 0);
      for (const a0 of [0.08 * counts, 0.8 * counts]) {
        const error = (variance: number, share: number) =>
          Math.sqrt(variance / ((2 / frames) * (READ_NOISE ** 2 + SHOT_GAIN * a0 * share))) - 1;
        const correlation = along(noise.correlationX, 9) * along(noise.correlationY, 95);
        errors.push(
          error(varianceAt(noise, a0) * correlation, ofRegion),
          error(varianceAt(noise, a0) * noise.inflation, 1),
        );
        expect(Math.abs(error(varianceAt(pixelLine(noise), a0), ofPixel))).toBeLessThan(0.15);
      }
    }
    expect(Math.hypot(...errors) / Math.sqrt(errors.length)).toBeLessThan(0.15);
  });

  test.each(FRAMES)("a bright retina's white noise stays white in %d frames", async (frames) => {
    const retina = retinaPhantom({ width: 160, height: 128 });
    retina.brightness.data = retina.brightness.data.map((counts) => 100 * counts);
    const stack = intensified(() => retina, { spot: 0, frames, seed: 1, faulty: true });
    expect((await noiseIn(stack)).inflation).toBe(1);
  });

  const options = { ...PHANTOM_OPTIONS, method: "ls", force: true } as const;

  test.each([1.5, 3])("no still stack is aligned under a spot of %d", async (spot) => {
    const scene = wideVessels(96, 3000);
    for (let seed = 0; seed < 24; seed++) {
      const camera = { spot, frames: FRAMES[seed % 6], seed, faulty: seed % 12 < 6 };
      const { corrections, warnings } = await estimateOxygen(
        intensified(() => scene, camera),
        { ...options, waveform: waveformFor(camera.frames, camera.faulty ? "square" : "sine") },
      );
      expect(corrections.shifts).toBeUndefined();
      expect(warnings.join()).not.toMatch(/At edges|moved/);
    }
  });

  test.each([1.5, 3])("a jump is still found under a spot of %d", async (spot) => {
    const [before, after] = [wideVessels(96, 3000), wideVessels(96, 3000, 1)];
    const camera = { spot, frames: 10, seed: 1, faulty: true };
    const stack = intensified((frame) => (frame < 7 ? before : after), camera);
    const { corrections } = await estimateOxygen(stack, options);
    expect(Math.abs(corrections.shifts![8].x)).toBeGreaterThan(0.5);
  });
});

test.each(["ls", "rls"] as const)(
  "%s's intervals hold in dim and bright light behind an intensifier",
  async (method) => {
    const half = (label: number) =>
      oxygenScene(256, 192, (x) => ({
        mmHg: 40,
        counts: x < 128 ? 300 : 3000,
        label: Number(Math.abs(x - 64 - 128 * label) < 56),
      }));
    const scene = half(0);
    const stack = intensified(() => scene, { spot: 2, frames: 6, seed: 1 });
    const { po2, sd } = await oxygenMaps(stack, { method });
    for (const truth of [scene, half(1)])
      expect(Math.abs(errorBarScores(po2, sd, truth).coverage - 0.95)).toBeLessThan(0.03);
  },
);
