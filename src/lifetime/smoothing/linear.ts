// The methods that are linear in the data: `ls` and the `rls` family.
import type { Floats } from "../../wasm/arena.js";
import { allocateImage, prepareConvolution, type Quadrant } from "../../wasm/smoothing/linear.js";
import {
  hasGaps,
  keepSignal,
  phaseDeviation,
  zeroGaps,
  type Gains,
  type Phasor,
} from "../../wasm/smoothing/pixels.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Compute } from "../../workers/compute.js";
import { pixelLine } from "./noise-spot.js";
import { smoothingSettings, windowFor } from "./settings.js";
import { solveByDescent, solveExactly } from "./solvers.js";
import type { Extras, NoiseModel, PhasorPlanes, Smoothed, SmoothingSettings } from "./types.js";
import { borderGains, varianceGain, windowLine } from "./window-noise.js";
import { rlsWindow, roughness } from "./window.js";

type LinearSettings = Exclude<SmoothingSettings, { method: "edge" }>;
type RlsSettings = Exclude<LinearSettings, { method: "ls" }>;
type Filter = (out: Floats, source: Floats) => Promise<void>;

/** Multiplications between checkpoints. */
const BAND_PRODUCTS = 2e7;

function convolution(
  { workspace, pacer }: Compute,
  planes: PhasorPlanes,
  window: Quadrant,
): Filter {
  const { width, height } = planes;
  const rows = Math.ceil(BAND_PRODUCTS / (width * window.length ** 2));
  return async (out, source) => {
    const convolve = prepareConvolution(workspace, planes, window);
    for (let row = 0; row < height; row += rows) {
      convolve(out, source, row, Math.min(row + rows, height));
      await pacer.checkpoint();
    }
  };
}

/** The method's filter, and its window or, for a method that has none, one that is close to it. */
function rlsFilter(compute: Compute, planes: PhasorPlanes, settings: RlsSettings) {
  const { method, beta, weights } = settings;
  const stencil = roughness(weights, planes.pixelAspect);
  const side = method === "rls" ? settings.window : windowFor(beta, weights);
  const window = rlsWindow(compute.workspace, stencil, beta, side);
  if (method === "rls") return { window, filter: convolution(compute, planes, window) };
  const solve = method === "rls-exact" ? solveExactly : solveByDescent;
  const problem = { width: planes.width, height: planes.height, stencil, beta };
  const filter: Filter = (out, source) => solve(compute, problem, out, source);
  return { window, filter };
}

function gainsOf(
  workspace: Workspace,
  planes: PhasorPlanes,
  window: Quadrant,
  scale: number,
): Gains {
  const down = window.map((row) => row[0]);
  return {
    rows: borderGains(down, planes.height).map((gain) => scale * gain),
    columns: workspace.copyIn(new Float32Array(borderGains(window[0], planes.width))),
  };
}

async function phaseSdOf(
  compute: Compute,
  planes: PhasorPlanes,
  noise: NoiseModel,
  window: Quadrant,
  smoothed: Phasor,
): Promise<Floats> {
  const { workspace } = compute;
  const phaseSd = allocateImage(workspace, planes);
  await workspace.scopeAsync(async () => {
    const variance = allocateImage(workspace, planes);
    zeroGaps(
      workspace,
      { out: variance, source: planes.a0, a1: planes.a1 },
      windowLine(window, noise),
    );
    const squares = window.map((row) => row.map((weight) => weight ** 2));
    await convolution(compute, planes, squares)(phaseSd, variance);
    const gains = gainsOf(workspace, planes, window, 1);
    phaseDeviation(workspace, phaseSd, { ...planes, ...smoothed }, planes.covariance, gains);
  });
  return phaseSd;
}

/**
 * Unusable pixels count as dark. That scales a neighbour's a0, a1 and b1 alike, and so leaves its
 * phase and modulation unbiased. `ls` pools by the default window only to tell where there is signal.
 */
export async function smoothLinearly(
  compute: Compute,
  planes: PhasorPlanes,
  noise: NoiseModel,
  settings: LinearSettings,
  extras: Extras,
): Promise<Smoothed> {
  const { workspace } = compute;
  const unpooled = settings.method === "ls";
  const pooling = unpooled ? (smoothingSettings({ method: "rls" }) as RlsSettings) : settings;
  const { window, filter } = rlsFilter(compute, planes, pooling);
  const gaps = hasGaps(workspace, planes.a1);
  const pool = async (source: Floats): Promise<Floats> => {
    const out = allocateImage(workspace, planes);
    await workspace.scopeAsync(() => {
      if (!gaps) return filter(out, source);
      const filled = allocateImage(workspace, planes);
      zeroGaps(workspace, { out: filled, source, a1: planes.a1 });
      return filter(out, filled);
    });
    return out;
  };

  const result: Smoothed = { a1: await pool(planes.a1), b1: await pool(planes.b1) };
  const { covariance } = planes;
  const share =
    (covariance.a1 + covariance.b1) / 2 +
    Math.hypot((covariance.a1 - covariance.b1) / 2, covariance.a1b1);
  const line = pixelLine(noise);
  const signalNoise = {
    floor: share * line.floor,
    slope: share * line.slope,
    least: share * line.least,
    a0Share: covariance.a0 / share,
    gains: gainsOf(workspace, planes, window, varianceGain(window, noise)),
  };
  keepSignal(workspace, result, planes, signalNoise, unpooled);
  // This comes first, so that a0 can take the room of its working plane.
  if (extras.phaseSd) {
    result.phaseSd = await phaseSdOf(compute, planes, noise, unpooled ? [[1]] : window, result);
  }
  if (extras.a0 && unpooled) {
    result.a0 = allocateImage(workspace, planes);
    zeroGaps(workspace, { out: result.a0, source: planes.a0, a1: planes.a1 });
  } else if (extras.a0) result.a0 = await pool(planes.a0);
  return result;
}
