// Bias and error bars of decays, over many seeds.
import { deviation, mean, range } from "d3-array";
import { estimateLifetime, fitDecays } from "../src/index.js";
import {
  evenBins,
  expectedDecay,
  noisyDetector,
  renderDecayStack,
  timingOf,
  type GateList,
} from "../test/support/decays.js";
import { componentsTable } from "./support/components.js";

const LIFETIME_SECONDS = 40e-6;
const NEIGHBOUR_SECONDS = 70e-6;
const SIDE = 48;
const SEEDS = { points: 500, stacks: 50 };

const BINS = evenBins(70, 4e-6);
const CAMERA = { gain: 3.3, readNoise: 8, offset: 100 };

interface Case {
  name: string;
  gates: GateList;
  /** Of the decay at a point. A pixel has a fiftieth of them. */
  photons: number;
  promptShare?: number;
  camera?: typeof CAMERA;
}

const CASES: Case[] = [
  { name: "70 bins of 4 µs", gates: BINS, photons: 1e5 },
  { name: "The same, dim", gates: BINS, photons: 500 },
  { name: "Cut off at 80 µs", gates: evenBins(20, 4e-6), photons: 1e5 },
  { name: "Camera, 8 gates of 20 µs", gates: evenBins(8, 20e-6), photons: 1e5, camera: CAMERA },
  { name: "70 bins, prompt light", gates: BINS, photons: 1e5, promptShare: 0.1 },
  { name: "The same, dim", gates: BINS, photons: 500, promptShare: 0.1 },
  {
    name: "8 gates, prompt light",
    gates: evenBins(8, 20e-6),
    photons: 1e5,
    promptShare: 0.1,
    camera: CAMERA,
  },
  {
    name: "5 gates of 30 µs, prompt light",
    gates: evenBins(5, 30e-6),
    photons: 1e5,
    promptShare: 0.1,
    camera: CAMERA,
  },
];

interface Estimate {
  lifetimeSeconds: number;
  lifetimeSeSeconds: number;
  fitFromSeconds?: number | undefined;
}

function decayOf(
  { gates, promptShare = 0 }: Case,
  lifetimeSeconds: number,
  counts: number,
): number[] {
  const prompt = { lifetimeSeconds: 1.5e-6, counts: promptShare * counts };
  return expectedDecay(
    { lifetimeSeconds, counts, backgroundPerSecond: 500 * counts, prompt },
    gates,
  );
}

async function atPoint(scene: Case, seed: number): Promise<Estimate> {
  const values = decayOf(scene, LIFETIME_SECONDS, scene.photons).map(
    noisyDetector(seed, scene.camera),
  );
  return (await fitDecays([{ name: "point", values }], { decay: timingOf(scene.gates) })).points[0];
}

async function inRegion(scene: Case, seed: number): Promise<Estimate> {
  const [own, other] = [LIFETIME_SECONDS, NEIGHBOUR_SECONDS].map((seconds) =>
    decayOf(scene, seconds, scene.photons / 50),
  );
  const stack = renderDecayStack(
    SIDE,
    SIDE,
    (_, y) => (y < SIDE / 2 ? own : other),
    noisyDetector(seed, scene.camera),
  );
  const regions = [{ name: "top", pixels: Uint32Array.from(range(SIDE ** 2 / 2)) }];
  const result = await estimateLifetime(stack, {
    decay: timingOf(scene.gates),
    method: "ls",
    regions,
    workers: 1,
  });
  return { ...result.regions[0], fitFromSeconds: result.settings.decay?.fitFromSeconds };
}

async function tabulate(
  estimate: typeof atPoint,
  seeds: number,
  photonShare: number,
): Promise<string> {
  const rows = [
    [
      "Case",
      "Photons",
      "Mean (µs)",
      "Scatter (µs)",
      "Stated error (µs)",
      "Runs with bins left out",
    ],
    Array<string>(6).fill("---"),
  ];
  for (const scene of CASES) {
    const results: Estimate[] = [];
    for (const seed of range(seeds)) results.push(await estimate(scene, seed));
    const lifetimes = results.map((result) => result.lifetimeSeconds);
    const figures = [
      mean(lifetimes),
      deviation(lifetimes),
      mean(results, (result) => result.lifetimeSeSeconds),
    ];
    const cut = results.filter(({ fitFromSeconds = 0 }) => fitFromSeconds > 0).length;
    rows.push([
      scene.name,
      String(scene.photons * photonShare),
      ...figures.map((seconds = NaN) => (seconds * 1e6).toFixed(2)),
      `${cut} of ${seeds}`,
    ]);
  }
  return rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export async function study() {
  const tables = {
    "decay-points": await tabulate(atPoint, SEEDS.points, 1),
    "decay-components": await componentsTable(),
    "decay-stacks": await tabulate(inRegion, SEEDS.stacks, 1 / 50),
  };
  return { tables, figures: {} };
}
