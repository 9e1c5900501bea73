// Solutions of L x = data on the whole mirrored map, where L = I + β A² and A = I − K.
import type { Size } from "../../core/images.js";
import type { Floats } from "../../wasm/arena.js";
import { stencilStep, type PixelStencil } from "../../wasm/smoothing/linear.js";
import { clear, copy } from "../../wasm/vector.js";
import type { Compute } from "../../workers/compute.js";

export interface SmoothingSystem extends Size {
  /** A. */
  stencil: PixelStencil;
  beta: number;
}

/** The share of the data's size that the series may leave out: single precision's last digit. */
const SERIES_TOLERANCE = 1e-7;
/** The share of the first guess's error that gradient steps may leave. */
const DESCENT_TOLERANCE = 1e-4;

/** A's spectrum runs from 0 to this, which it reaches on stripes or on a chequerboard. */
function largestEigenvalue({ beside, over, corner }: PixelStencil): number {
  return -4 * Math.min(beside + over, beside + 2 * corner, over + 2 * corner);
}

/** The stencil of `shift * I + scale * A`. */
function combined({ centre, beside, over, corner }: PixelStencil, shift: number, scale: number) {
  return {
    centre: shift + scale * centre,
    beside: scale * beside,
    over: scale * over,
    corner: scale * corner,
  };
}

/** The Chebyshev coefficients of 1 / (1 + βa²), for a from 0 to `top`. */
function inverseSeries(beta: number, top: number): number[] {
  const nodes = 32 + Math.ceil(32 * (beta * top ** 2) ** 0.25);
  const angles = Array.from({ length: nodes }, (_, node) => (Math.PI * (node + 0.5)) / nodes);
  const values = angles.map((angle) => 1 / (1 + beta * ((top * (1 + Math.cos(angle))) / 2) ** 2));
  const series = angles.map((_, term) => {
    const sum = values.reduce(
      (total, value, node) => total + value * Math.cos(term * angles[node]),
      0,
    );
    return ((term === 0 ? 1 : 2) * sum) / nodes;
  });
  return series.slice(0, 1 + series.findLastIndex((value) => Math.abs(value) > SERIES_TOLERANCE));
}

/** Applies L⁻¹ as a Chebyshev series in A, summed by Clenshaw's rule: one stencil pass a term. */
export async function solveExactly(
  { workspace, pacer }: Compute,
  problem: SmoothingSystem,
  out: Floats,
  data: Floats,
): Promise<void> {
  const top = largestEigenvalue(problem.stencil) || 1;
  const series = inverseSeries(problem.beta, top);
  const sums = [out, workspace.zeros(Float32Array, data.length)];
  clear(workspace, out);
  for (let term = series.length - 1; term >= 0; term--) {
    const factor = term === 0 ? 1 : 2;
    stencilStep(
      workspace,
      problem,
      { out: sums[term % 2], x: sums[1 - (term % 2)], data },
      { ...combined(problem.stencil, -factor, (2 * factor) / top), keep: -1, gain: series[term] },
    );
    await pacer.checkpoint();
  }
}

/** The paper's baseline: gradient steps from the data, until the slowest error has died away. */
export async function solveByDescent(
  { workspace, pacer }: Compute,
  problem: SmoothingSystem,
  out: Floats,
  data: Floats,
): Promise<void> {
  const { stencil, beta } = problem;
  const step = 1 / (1 + beta * largestEigenvalue(stencil) ** 2);
  const total = Math.ceil(Math.log(DESCENT_TOLERANCE) / Math.log(1 - step));
  const rough = workspace.zeros(Float32Array, data.length);
  const measure = { ...stencil, keep: 0, gain: 0 };
  const descend = { ...combined(stencil, 0, -step * beta), keep: 1 - step, gain: step };
  copy(workspace, out, data);
  for (let done = 0; done < total; done++) {
    stencilStep(workspace, problem, { out: rough, x: out, data }, measure);
    stencilStep(workspace, problem, { out, x: rough, data }, descend);
    await pacer.checkpoint();
  }
}
