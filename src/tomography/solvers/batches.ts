import { groups } from "d3-array";
import type { Arena, Doubles } from "../../wasm/arena.js";
import {
  copyTapsIn,
  correlateTaps,
  injectTaps,
  packTaps,
  type StridedColumn,
  type Tap,
  type Taps,
} from "../../wasm/diffusion/taps.js";
import { LANES } from "../../wasm/stencil.js";
import type { Pair } from "../curves/types.js";
import type { Corner } from "../domain/grid.js";
import type { Coefficients, Problem } from "../domain/problem.js";
import { detectorWeights, sourceWeights } from "./coupling.js";

/** Up to four sources that are swept together, one in each lane of a field. */
export interface Batch {
  /** For each of the batch's curves, its place among the plan's pairs. */
  rows: number[];
  /** They inject the pulse, all as curve 0. */
  sources: Taps<Float64Array>;
  detectors: Taps<Float64Array>;
  /** The nodes that the pulse lights at first. */
  lit: { first: number; end: number };
}

/** Fields hold sqrt(mass) times the fluence, so that the operator is symmetric. */
export function makeBatches(
  problem: Problem,
  pairs: readonly Pair[],
  background: Coefficients,
  inverseRoots: Float64Array,
): Batch[] {
  const { grid, speedMmPerNs, boundaryA } = problem;
  const exitancePerShare = speedMmPerNs / (2 * boundaryA * grid.spacingMm ** grid.dimensions);
  const readers: Corner[][] = [];
  const addTaps = (taps: Tap[], corners: Corner[], lane: number, curve: number, scale: number) => {
    for (const { index, weight } of corners) {
      taps.push({
        index: LANES * index + lane,
        curve,
        weight: scale * weight * inverseRoots[index],
      });
    }
  };
  const bySource = groups(pairs.keys(), (row) => pairs[row].source);
  return Array.from({ length: Math.ceil(bySource.length / LANES) }, (_, batch) => {
    const [sources, detectors]: Tap[][] = [[], []];
    const rows: number[] = [];
    for (const [lane, [source, itsRows]] of bySource
      .slice(batch * LANES, (batch + 1) * LANES)
      .entries()) {
      addTaps(sources, sourceWeights(problem, source, background), lane, 0, 1);
      for (const row of itsRows) {
        const { detector } = pairs[row];
        readers[detector] ??= detectorWeights(problem, detector);
        addTaps(detectors, readers[detector], lane, rows.length, exitancePerShare);
        rows.push(row);
      }
    }
    const nodes = sources.map(({ index }) => Math.floor(index / LANES));
    const lit = { first: Math.min(...nodes), end: Math.max(...nodes) + 1 };
    return { rows, sources: packTaps(sources), detectors: packTaps(detectors), lit };
  });
}

function unitPulse(arena: Arena): StridedColumn {
  return { values: arena.copyIn(Float64Array.of(1)), stride: 1 };
}

/** Adds the batch's pulse to a field. */
export function injectPulse(arena: Arena, { sources }: Batch, field: Doubles): void {
  injectTaps(arena, copyTapsIn(arena, sources), field, unitPulse(arena));
}

/** Adds `scale` times the pulse times `partner` to the second of each node's `sums`. */
export function correlatePulse(
  arena: Arena,
  { sources }: Batch,
  fields: Record<"partner" | "sums", Doubles>,
  scale: number,
): void {
  correlateTaps(arena, copyTapsIn(arena, sources), fields, unitPulse(arena), scale);
}
