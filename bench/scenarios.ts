// Calls of the public API. The same bundle of this file runs in a fresh Node process and in Chromium.
import {
  estimateLifetime,
  estimateOxygen,
  reconstructMedium,
  simulateCurves,
  type OxygenOptions,
  type Setup,
} from "lumitau";
import {
  block,
  measure,
  OXYGEN_SETTINGS,
  retinaStack,
  sphereUnder,
  SQUARE,
  THREE_DISCS,
} from "./inputs.js";
import { counter, shareAt } from "../test/support/fluorescence.js";
import { bestSeconds } from "./timing.js";

export interface Request {
  job: keyof typeof JOBS;
  /** Default 1. */
  workers?: number;
  /** How long to repeat the call for. By default it runs once. */
  seconds?: number;
  /** A stack's width and height. */
  size?: [number, number];
}

export interface Measurement {
  seconds: number;
  /** Of the result's bytes. */
  digest: string;
}

type Call = (workers: number) => Promise<Float32Array | Float64Array>;

function oxygen(settings: Partial<OxygenOptions>) {
  return async ({ size }: Request): Promise<Call> => {
    const stack = retinaStack(...(size ?? []));
    return async (workers) =>
      (await estimateOxygen(stack, { ...OXYGEN_SETTINGS, ...settings, workers })).po2.data;
  };
}

/** A 64×64 stack of two lifetimes, tiled to 256×256, with 256 bins. */
function decays(components: number, hasResponse: boolean) {
  return async (): Promise<Call> => {
    const { stackOf, decay, irf } = counter({ driftNs: 0.03 });
    const tile = stackOf(64, (x, y) => [
      [0.5, 300 * shareAt(x, y)],
      [2.5, 300 * (1 - shareAt(x, y))],
    ]).data;
    const data = new Uint16Array(256 ** 3).map(
      (_, i) => tile[(i >> 16) * 4096 + ((i >> 8) & 63) * 64 + (i & 63)],
    );
    const stack = { data, width: 256, height: 256, frames: 256 };
    const maps = components > 1 ? (["share1", "share2"] as const) : [];
    const options = { decay, components, maps, ...(hasResponse && { irf }) };
    return async (workers) =>
      (await estimateLifetime(stack, { ...options, workers })).lifetime.data;
  };
}

function simulation(setup: Setup) {
  return async (): Promise<Call> => async (workers) =>
    (await simulateCurves(setup, { workers })).values;
}

function reconstruction(
  setup: Setup,
  inclusions: Setup["medium"]["inclusions"],
  dataSpacing: number,
  iterations?: number,
) {
  return async (): Promise<Call> => {
    const { curves, reference } = await measure(setup, inclusions, dataSpacing);
    return async (workers) =>
      (await reconstructMedium(setup, curves, { reference, iterations, workers })).mua.data;
  };
}

const SLAB = block([60, 60, 30], 2);
const FINE_SLAB = block([60, 60, 30], 1.25);
const LARGE = block([99, 99, 49], 1);

const JOBS = {
  idealRls: oxygen({ method: "rls", waveform: "sine", fading: "off", align: "off" }),
  rls: oxygen({ method: "rls" }),
  edge: oxygen({ method: "edge" }),
  tail: decays(1, false),
  oneLifetime: decays(1, true),
  twoLifetimes: decays(2, true),
  square: simulation(SQUARE),
  squareWithDiscs: simulation({ ...SQUARE, medium: { ...SQUARE.medium, inclusions: THREE_DISCS } }),
  threeDiscs: reconstruction(SQUARE, THREE_DISCS, 0.25),
  slab: reconstruction(SLAB, sphereUnder(SLAB), 1.5),
  fineSlab: reconstruction(FINE_SLAB, sphereUnder(FINE_SLAB), 1, 20),
  largeSimulation: simulation(LARGE),
  largeSteps: reconstruction(LARGE, sphereUnder(LARGE), 1, 2),
};

export async function prepare(request: Request): Promise<() => ReturnType<Call>> {
  const call = await JOBS[request.job](request);
  return () => call(request.workers ?? 1);
}

export async function runScenario(request: Request): Promise<Measurement> {
  const call = await prepare(request);
  let result: Awaited<ReturnType<Call>> = new Float32Array();
  const seconds = await bestSeconds(async () => (result = await call()), request.seconds ?? 0);
  const digest = await crypto.subtle.digest("SHA-256", result as Float32Array<ArrayBuffer>);
  return { seconds, digest: new Uint32Array(digest).join("-") };
}
