// One pixel's noise in a stack of decays, from a sample of its rows.
import { range } from "d3-array";
import { Basis, varianceOfSum } from "../../fitting/linear.js";
import { arePhotonCounts, fitNoise, shotNoiseOver, type NoiseSample } from "../../fitting/noise.js";
import { subBlock } from "../../wasm/arena.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import { addScaledPlane } from "../../wasm/lifetime/resample.js";
import { sumProducts } from "../../wasm/lifetime/sums.js";
import type { Workspace } from "../../wasm/workspace.js";
import { readWindow, type Frames } from "../frames/frames.js";
import type { DecayNoise, RangeFit } from "./fitter.js";
import { COUNTS } from "./tail.js";
import {
  backgroundShapes,
  decayShape,
  parameterCount,
  sliceTiming,
  type Timing,
} from "./timing.js";

const MAX_RUNS = 32;
const SAMPLE = { windows: 8, pixels: 1 << 14 };
/** Counts may scatter this share more or less than Poisson's law says, where a run leaks some signal. */
const COUNTS_TOLERANCE = 0.05;

/** From short runs of gates in the tail, whose weighted sum cancels any decay near the tail's. */
export function pixelNoise(
  workspace: Workspace,
  frames: Frames,
  timing: Timing,
  { first, end, rate }: RangeFit,
): DecayNoise | undefined {
  const { width, height } = frames.stack;
  const rows = Math.ceil(Math.min(SAMPLE.pixels / width, height) / SAMPLE.windows);
  const windows = range(0, height - rows + 1, Math.max(rows, Math.floor(height / SAMPLE.windows)));
  const length = parameterCount(timing) + 1;
  const from = Math.max(Math.min(first, end - length), 0);
  let areWhole = true;
  const sampleAt = (start: number): NoiseSample[] => {
    const run = sliceTiming(timing, start, start + length);
    const shapes = [...backgroundShapes(run), decayShape(run, rate), decayShape(run, rate, 1)];
    const filter = new Basis(shapes).consider(run.gates.map((_, k) => (-1) ** k))?.filter;
    if (!filter) return [];
    const size = rows * width;
    const planes = run.gates.map(({ frame }) => {
      const plane = allocatePlane(workspace, windows.length * size);
      for (const [index, row] of windows.entries()) {
        const window = { column: 0, row, width, height: rows };
        const { values } = readWindow(workspace, frames, frame, window);
        workspace.view(subBlock(plane, index * size, size)).set(workspace.view(values));
      }
      return plane;
    });
    areWhole &&= workspace.view(planes[0]).every((value) => !(value < 0 || value % 1 > 0));
    const combined = workspace.zeros(Float32Array, planes[0].length);
    planes.forEach((plane, k) => addScaledPlane(workspace, combined, plane, filter[k]));
    const total = sumProducts.bind(undefined, workspace, combined);
    const pixels = total();
    const levels = planes.map((plane) => total(plane) / pixels);
    const squares = Math.max(total(combined, combined) - total(combined) ** 2 / pixels, 0);
    const level = varianceOfSum(filter, levels);
    return pixels > 1 ? [{ level, variance: squares / (pixels - 1), freedom: pixels - 1 }] : [];
  };
  const step = Math.max(Math.ceil((end - from) / MAX_RUNS), 1);
  const samples = range(from, end - length + 1, step).flatMap((start) =>
    workspace.scope(() => sampleAt(start)),
  );
  const limited = samples.map((sample) => ({
    ...sample,
    freedom: Math.min(sample.freedom, 2 / COUNTS_TOLERANCE ** 2 / samples.length),
  }));
  if (areWhole && samples.length > 0 && arePhotonCounts(limited)) return COUNTS;
  if (samples.length === 0) return undefined;
  return { line: fitNoise(samples, shotNoiseOver(samples)), isCounts: false, freedom: Infinity };
}
