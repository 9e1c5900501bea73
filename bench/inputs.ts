// What the benchmark works on. Everything is generated, so that it runs anywhere.
import { range } from "d3-array";
import { randomPoisson } from "d3-random";
import { simulateCurves, type Setup, type Stack } from "lumitau";
import { seededUniform } from "../src/core/random.js";
import { renderPhaseStack, retinaPhantom } from "../src/lifetime/phantoms/index.js";

export const OXYGEN_SETTINGS = {
  frequencyHz: 1600,
  phaseOffsetDegrees: 0,
  probe: { tau0Seconds: 637e-6, kq: 381 },
  dark: 1500,
};

/** A 600×485 retina in ten frames at 20 dB. A larger size repeats it, with noise of its own. */
export function retinaStack(width = 600, height = 485): Stack<Uint16Array> {
  const [retina, darkCounts] = [retinaPhantom(), OXYGEN_SETTINGS.dark];
  const tile = renderPhaseStack(retina, { darkCounts });
  const noise = renderPhaseStack(retina, { darkCounts, snrDb: 20 }).data.map(
    (value, i) => value - tile.data[i],
  );
  const random = seededUniform(1);
  const data = new Uint16Array(width * height * tile.frames);
  for (let row = 0; row < height * tile.frames; row++) {
    const tileRow = Math.floor(row / height) * tile.height + ((row % height) % tile.height);
    const [first, second] = [random(), random()].map((at) =>
      Math.floor(at * (noise.length - width)),
    );
    for (let x = 0; x < width; x++) {
      const fresh = Math.SQRT1_2 * (noise[first + x] + noise[second + x]);
      data[row * width + x] = tile.data[tileRow * tile.width + (x % tile.width)] + fresh;
    }
  }
  return { data, width, height, frames: tile.frames };
}

/** Counted decays of 256 bins of 1 µs, with lifetimes from 20 to 45 µs and about 10,000 photons each. */
export function pointDecays(count: number): number[][] {
  const random = seededUniform(1);
  const poisson = randomPoisson.source(random);
  return range(count).map(() => {
    const lifetime = 20 + 25 * random();
    return range(256).map((bin) => poisson(300 * Math.exp(-(bin + 0.5) / lifetime) + 3)());
  });
}

const ALONG = [5, 15, 25, 35];
const MEDIUM = { mua: 0.01, musp: 1, n: 1.4 };
const UNITS = { length: "mm", time: "ns" };

/** 41×41 nodes, 16 fibres and 50 times. */
export const SQUARE: Setup = {
  units: UNITS,
  domain: { size: [40, 40], spacing: 1 },
  medium: MEDIUM,
  optodes: ALONG.flatMap((at) => [
    [at, 0],
    [40, at],
    [at, 40],
    [0, at],
  ]),
  time: { step: 0.04, count: 50 },
};

export const THREE_DISCS: Setup["medium"]["inclusions"] = [
  { shape: "disc", center: [12, 28], radius: 4.5, mua: 0.02 },
  { shape: "disc", center: [28, 27], radius: 4.5, musp: 1.6 },
  { shape: "disc", center: [20, 12], radius: 4.5, mua: 0.005, musp: 0.65 },
];

/** A block with 16 fibres, 10 mm apart, in the middle of its top. */
export function block(size: [number, number, number], spacing: number): Setup {
  const offsets = [-15, -5, 5, 15];
  return {
    units: UNITS,
    domain: { size, spacing },
    medium: MEDIUM,
    optodes: offsets.flatMap((x) => offsets.map((y) => [size[0] / 2 + x, size[1] / 2 + y, 0])),
    time: { step: 0.06, count: 40 },
  };
}

export function sphereUnder({ domain }: Setup): Setup["medium"]["inclusions"] {
  const center = [domain.size[0] / 2 + 3, domain.size[1] / 2, 10];
  return [{ shape: "sphere", center, radius: 6, mua: 0.025 }];
}

/** Photon counts with the inclusions and without, simulated at `spacing`. */
export async function measure(
  setup: Setup,
  inclusions: Setup["medium"]["inclusions"],
  spacing: number,
) {
  const plain = { ...setup, domain: { ...setup.domain, spacing } };
  const truth = { ...plain, medium: { ...setup.medium, inclusions } };
  return {
    curves: await simulateCurves(truth, { photons: 1e6, seed: 1 }),
    reference: await simulateCurves(plain, { photons: 1e6, seed: 2 }),
  };
}
