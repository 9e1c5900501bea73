import { randomPoisson } from "d3-random";
import { describe, expect, test } from "vitest";
import { seededUniform } from "../../../src/core/random.js";
import { estimateOxygen } from "../../../src/lifetime/index.js";
import {
  oxygenScene,
  renderPhaseStack,
  retinaPhantom,
  type RenderOptions,
  type Scene,
} from "../../../src/lifetime/phantoms/index.js";
import {
  bestBlur,
  errorBarScores,
  meanError,
  SCENES,
  SHAPES,
  spotContrasts,
  vesselsInTissue,
} from "../../support/oxygen-scenes.js";
import { meanDifference, oxygenMaps, PHANTOM_OPTIONS } from "../../support/smoothing.js";

const noisy = (scene: Scene, options?: RenderOptions) =>
  renderPhaseStack(scene, { snrDb: 20, ...options });
const flat = (width: number, height: number) => oxygenScene(width, height, () => ({ mmHg: 40 }));
const retina = retinaPhantom({ width: 300, height: 240, seed: 7 });
const count = (map: Float32Array, wanted: (value: number, index: number) => boolean) =>
  map.filter(wanted).length;

describe("against the best Gaussian blur", () => {
  test.each([
    ["white", 0.6],
    ["shot", 0.6],
    ["correlated", 0.8],
  ] as const)("a retina under %s noise has at most %d of its error", async (noise, share) => {
    const stack = noisy(retina, { noise });
    const { po2 } = await oxygenMaps(stack);
    expect(meanError(po2, retina)).toBeLessThan(share * bestBlur(stack, retina).error);
  });

  test.each([
    ["ramp", "white", 1.45],
    ["bumps", "white", 1],
    ["bumps", "correlated", 1.08],
    ["texture", "white", 1.15],
    ["low", "white", 1.03],
    ["thin", "white", 0.4],
  ] as const)("%s under %s noise has at most %d of its error", async (name, noise, share) => {
    const scene = SCENES[name]();
    const stack = noisy(scene, { noise });
    const { po2 } = await oxygenMaps(stack);
    expect(meanError(po2, scene)).toBeLessThan(share * bestBlur(stack, scene).error);
  });
});

describe("detail that differs in brightness", () => {
  // The ratio is the vessels' own. With half the brightness, 14 dB is the tissue's 20 dB.
  test.each([
    ["wavy", 2, 0.5, "white", 20],
    ["wavy", 2, 0.5, "white", 14],
    ["upright", 2, 0.5, "white", 14],
    ["wavy", 1, 0.5, "white", 20],
    ["upright", 8, 0.6, "white", 14],
    ["slanted", 2, 0.7, "shot", 14],
    ["rings", 2, 0.3, "white", 12],
    ["slanted", 3, 0.5, "correlated", 20],
    ["wavy", 2, 1.6, "white", 20],
    ["spots", 3, 0.5, "white", 20],
    ["spots", 5, 0.7, "white", 15],
  ] as const)(
    "is kept: %s, %d wide, %d as bright, %s noise, %d dB",
    async (shape, width, share, noise, snrDb) => {
      const scene = vesselsInTissue(SHAPES[shape](width), share);
      const stack = noisy(scene, { noise, snrDb });
      const { po2, sd } = await oxygenMaps(stack);
      expect(meanError(po2, scene)).toBeLessThan(0.65 * bestBlur(stack, scene).error);
      expect(errorBarScores(po2, sd, scene).coverage).toBeGreaterThan(0.8);
    },
  );

  test("is within the error bars where its pO2 differs too little to be kept", async () => {
    const scene = vesselsInTissue(SHAPES.wavy(2), 0.5, 29);
    const { po2, sd } = await oxygenMaps(noisy(scene));
    expect(errorBarScores(po2, sd, scene).coverage).toBeGreaterThan(0.8);
  });

  test("is pooled with the tissue where its pO2 is the same", async () => {
    const scene = vesselsInTissue(SHAPES.wavy(2), 0.5, 25);
    expect(meanError((await oxygenMaps(noisy(scene))).po2, scene)).toBeLessThan(0.15);
  });
});

test.each([26, 32])("a ramp at %d dB has no ripples, and true error bars", async (snrDb) => {
  const scene = SCENES.ramp();
  const stack = noisy(scene, { snrDb });
  const { po2, sd } = await oxygenMaps(stack);
  expect(meanError(po2, scene)).toBeLessThan(1.55 * bestBlur(stack, scene).error);
  expect(errorBarScores(po2, sd, scene).coverage).toBeGreaterThan(0.85);
});

test("spots of 3, 5 and 9 pixels keep their contrast", async () => {
  const [small, middle, large] = spotContrasts((await oxygenMaps(noisy(SCENES.spots()))).po2);
  expect(small).toBeGreaterThan(0.7);
  expect(middle).toBeGreaterThan(0.86);
  expect(large).toBeGreaterThan(0.93);
});

describe("it invents nothing", () => {
  test.each(["white", "correlated"] as const)("in a flat field under %s noise", async (noise) => {
    const { po2 } = await oxygenMaps(noisy(flat(300, 300), { noise }));
    expect(count(po2, (value) => !(Math.abs(value - 40) < 8)) / po2.length).toBeLessThan(1e-4);
  });

  test("in tissue that gives ten photons a frame", async () => {
    const poisson = randomPoisson.source(seededUniform(2));
    const clean = renderPhaseStack(retina);
    const data = clean.data.map((counts) => poisson(counts / 10)());
    const { po2 } = await oxygenMaps({ ...clean, data });
    const isSpeck = (value: number, i: number) =>
      retina.labels.data[i] === 0 && !(Math.abs(value - 25) < 10);
    expect(count(po2, isSpeck)).toBeLessThan(10);
  });

  test.each([
    ["dark", 2000, 1],
    ["dark beside dim light", 100, 16],
  ])("where it is %s", async (_, counts, margin) => {
    const scene = oxygenScene(200, 120, (x) => ({
      mmHg: 40,
      counts: x < 4 ? 2000 : x < 100 ? counts : 0,
      label: Number(x < 4),
    }));
    const { po2 } = await oxygenMaps(noisy(scene));
    expect(count(po2, (value, i) => i % 200 >= 100 + margin && !Number.isNaN(value))).toBe(0);
    expect(count(po2, (value, i) => i % 200 < 96 && Number.isNaN(value))).toBeLessThan(100);
  });

  test("where it is bright but not modulated", async () => {
    const scene = flat(200, 120);
    scene.lifetimeSeconds.data = scene.lifetimeSeconds.data.map((own, i) =>
      i % 200 < 100 ? own : 1,
    );
    const { po2 } = await oxygenMaps(noisy(scene));
    expect(count(po2, (value, i) => Number.isNaN(value) !== i % 200 >= 100)).toBe(0);
  });
});

test("dim tissue keeps an unbiased estimate at 20 dB", async () => {
  const { po2 } = await oxygenMaps(noisy(retina));
  const tissue = po2.filter((_, i) => retina.labels.data[i] === 0);
  const known = tissue.filter((value) => !Number.isNaN(value)).sort();
  expect(known.length / tissue.length).toBeGreaterThan(0.95);
  expect(Math.abs(known[known.length >> 1] - 25)).toBeLessThan(1.5);
});

test("dim pixels are not biased by phases that cover half a period", async () => {
  const phasesDegrees = Array.from({ length: 10 }, (_, frame) => 20 * frame);
  const scene = oxygenScene(400, 400, (x) => ({
    mmHg: 25,
    counts: x < 4 ? 2000 : 200,
    label: Number(x < 4),
  }));
  const { po2 } = await oxygenMaps(noisy(scene, { phasesDegrees }), { phasesDegrees });
  expect(Math.abs(po2.sort()[po2.length / 2] - 25)).toBeLessThan(0.8);
});

test("more strength gives a smoother map, and none gives least squares", async () => {
  const stack = noisy(flat(128, 128));
  const errors = [];
  for (const strength of [0.1, 0.25, 0.5, 1, 2]) {
    errors.push(meanError((await oxygenMaps(stack, { strength })).po2, flat(128, 128)));
  }
  for (let i = 1; i < errors.length; i++) expect(errors[i]).toBeLessThan(0.8 * errors[i - 1]);
  expect(await oxygenMaps(stack, { strength: 0 })).toEqual(
    await oxygenMaps(stack, { method: "ls" }),
  );
});

test("data without noise passes unchanged", async () => {
  const { po2 } = await oxygenMaps(renderPhaseStack(retina));
  expect(count(po2, (value, i) => !(Math.abs(value - retina.po2.data[i]) < 0.01))).toBe(0);
});

test("the camera's gain does not matter", async () => {
  const stack = noisy(retina);
  const { po2 } = await oxygenMaps(stack);
  for (const gain of [1e-9, 1e7]) {
    const scaled = await oxygenMaps({ ...stack, data: stack.data.map((counts) => gain * counts) });
    expect(meanDifference(scaled.po2, po2, retina.labels.data)).toBeLessThan(0.001);
  }
});

test("what masked pixels hold does not reach their neighbours", async () => {
  const outside = (mmHg: number) =>
    oxygenScene(90, 200, (x) => (x % 30 < 3 ? { mmHg: 40 } : { mmHg, label: 0 }));
  const [low, high] = [outside(5), outside(90)];
  const first = await oxygenMaps(noisy(low), { mask: low.labels });
  expect(await oxygenMaps(noisy(high), { mask: low.labels })).toEqual(first);
  expect(meanError(first.po2, low)).toBeLessThan(1.6);
  expect(count(first.po2, (value) => !Number.isNaN(value))).toBe(9 * 200);
});

test.each([4, 1 / 4])("pixels whose aspect is %d are pooled over round areas", async (aspect) => {
  const [across, down] = [Math.max(1 / aspect, 1), Math.max(aspect, 1)];
  const scene = oxygenScene(384 / across, 384 / down, (x, y) => ({
    mmHg: 38 + 10 * Math.sin((x * across) / 20) * Math.cos((y * down) / 20),
  }));
  const stack = noisy(scene);
  const { po2 } = await oxygenMaps(stack, { pixelAspect: aspect });
  expect(meanError(po2, scene)).toBeLessThan(0.85 * bestBlur(stack, scene).error);
});

test.each([
  [400, 1],
  [1, 400],
  [7, 5],
])("a map of %d×%d is smoothed", async (width, height) => {
  const scene = flat(width, height);
  expect(meanError((await oxygenMaps(noisy(scene))).po2, scene)).toBeLessThan(4);
});

test("the modulation is that of the scene, in dim pixels as in bright ones", async () => {
  const scene = oxygenScene(160, 120, (x) => ({ mmHg: 40, counts: x < 80 ? 3000 : 150 }));
  const options = { ...PHANTOM_OPTIONS, maps: ["modulation"] } as const;
  const { data } = (await estimateOxygen(noisy(scene), options)).modulation;
  const truth = 0.5 / Math.hypot(1, 2 * Math.PI * 1600 * scene.lifetimeSeconds.data[0]);
  expect(data[60 * 160 + 40]).toBeCloseTo(truth, 2);
  expect(Math.abs(data[60 * 160 + 120] / truth - 1)).toBeLessThan(0.12);
});

describe("tiles", () => {
  test("meet with a step that is small beside the map's own error", async () => {
    const scene = oxygenScene(900, 100, (x, y) => ({ mmHg: 38 + 10 * Math.sin((x + y) / 25) }));
    const { po2 } = await oxygenMaps(noisy(scene));
    const errorsIn = (column: number) =>
      po2.map((value, i) => value - scene.po2.data[i]).filter((_, i) => i % 900 === column);
    expect(meanDifference(errorsIn(449), errorsIn(450))).toBeLessThan(0.4 * meanError(po2, scene));
  });

  test("give the same map on any number of workers", async () => {
    const phasesDegrees = [0, 90, 180, 270];
    const strip = noisy(retinaPhantom({ width: 1600, height: 760 }), { phasesDegrees });
    const [alone, shared] = [await oxygenMaps(strip), await oxygenMaps(strip, { workers: 3 })];
    for (const name of ["po2", "sd"] as const) {
      expect(Buffer.from(shared[name].buffer).equals(Buffer.from(alone[name].buffer))).toBe(true);
    }
  });
});
