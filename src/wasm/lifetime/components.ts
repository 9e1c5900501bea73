import { requireLength, type Doubles, type Floats } from "../arena.js";
import type { Workspace } from "../workspace.js";
import { allocatePlane } from "./project.js";

/** Times are in the response's bins. A period of 0 means a single pulse. */
export type Convolution = Record<"lifetime" | "shift" | "period", number>;

/** What each gate collects of a decay behind a response. `gates` has each one's opening and closing. */
export function convolveDecay(
  workspace: Workspace,
  response: Doubles,
  gates: Doubles,
  { lifetime, shift, period }: Convolution,
): Float64Array {
  return workspace.scope(() => {
    const table = workspace.allocate(Float64Array, 3 * (response.length + 1));
    const out = workspace.allocate(Float64Array, gates.length / 2);
    const inputs = [response.pointer, response.length, gates.pointer, out.length] as const;
    workspace.kernels.convolveDecay(...inputs, lifetime, shift, period, table.pointer, out.pointer);
    return workspace.copyOut(out);
  });
}

interface Phasor {
  a1: Floats;
  b1: Floats;
  phaseSd?: Floats;
}

export interface ComponentRow {
  /** Its photons: a constant, and a multiple of each phasor's tangent past 45°. */
  photons: readonly number[];
  lifetime: number;
  /** What is added to the variance of its share. */
  variance: number;
}

/** New planes with each component's share and then the mean lifetime, each with its sd. */
export function componentShares(
  workspace: Workspace,
  [first, second = first]: readonly Phasor[],
  rows: readonly ComponentRow[],
  meanVariance: number,
): Record<"value" | "sd", Floats>[] {
  const { length } = first.a1;
  const inputs = [first, second].flatMap(({ a1, b1, phaseSd }) => [a1, b1, phaseSd]);
  requireLength(length, ...inputs.map((plane) => plane ?? first.a1));
  const terms = (photons: readonly number[]) => [0, 1, 2].map((term) => photons[term] ?? 0);
  const sums = terms([]).map((_, term) =>
    rows.reduce((sum, { photons }) => sum + terms(photons)[term], 0),
  );
  const table = [...rows, { photons: sums, lifetime: 0, variance: meanVariance }];
  const outs = table.map(() => ({
    value: allocatePlane(workspace, length),
    sd: allocatePlane(workspace, length),
  }));
  const pointersTo = (planes: readonly (Floats | undefined)[]) =>
    workspace.copyIn(Uint32Array.from(planes, (plane) => plane?.pointer ?? 0)).pointer;
  workspace.scope(() => {
    const values = table.flatMap((row) => [...terms(row.photons), row.lifetime, row.variance]);
    workspace.kernels.componentShares(
      pointersTo(inputs),
      length,
      workspace.copyIn(Float32Array.from(values)).pointer,
      rows.length,
      pointersTo(outs.flatMap(({ value, sd }) => [value, sd])),
    );
  });
  return outs;
}
