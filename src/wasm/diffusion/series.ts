import { requireLength, type Arena, type Doubles } from "../arena.js";
import { LANES, stencilArguments, type Stencil } from "../stencil.js";
import type { Taps } from "./taps.js";

/** The latest even and odd terms of a recurrence. */
export type RecurrenceTerms = readonly [even: Doubles, odd: Doubles];

/** The recurrence u(k+1) = stencil · u(k) − u(k−1), and what reads it. */
export interface Recurrence {
  stencil: Stencil;
  light: RecurrenceTerms;
  /** Term 0 is zero outside the nodes from `first` up to `end`. */
  lit: { first: number; end: number };
  detectors: Taps;
  /** The number of terms. */
  length: number;
}

/** A call's terms keep about this many nodes in the processor's last cache. */
const CACHED_NODES = 2 ** 16;
/** More than this many node updates would keep a call from returning within some milliseconds. */
const MAX_UPDATES = 2 ** 22;

function termsPerCall({ layer, count }: Stencil): number {
  return Math.ceil(Math.min(CACHED_NODES / layer, MAX_UPDATES / count, count / layer / 2));
}

function seriesArguments({ stencil, light, lit, detectors, length }: Recurrence, traces: Doubles) {
  requireLength(Math.max(LANES * stencil.count, detectors.fieldLength), ...light);
  requireLength(detectors.curves * length, traces);
  return [
    ...stencilArguments(stencil),
    lit.first,
    lit.end,
    traces.pointer,
    length,
    detectors.data.pointer,
    detectors.count,
  ] as const;
}

/** Runs from term 0 and a field of zeros to the last two terms, and adds the readings to `traces`. */
export function advanceSeries(arena: Arena, series: Recurrence, traces: Doubles): void {
  const { light, length } = series;
  const shared = seriesArguments(series, traces);
  const perCall = termsPerCall(series.stencil);
  for (let first = 0; first < length; first += perCall) {
    arena.kernels.advanceSeries(
      light[0].pointer,
      light[1].pointer,
      ...shared,
      first,
      Math.min(first + perCall, length),
    );
  }
}

/** Runs from the last two terms back to the start. `adjoint` must be zeros; `sums` are added to. */
export function reverseSeries(
  arena: Arena,
  series: Recurrence,
  { adjoint, sums, byTrace }: { adjoint: RecurrenceTerms; sums: Doubles; byTrace: Doubles },
): void {
  const { light, stencil, length } = series;
  requireLength(LANES * stencil.count, ...adjoint);
  requireLength(2 * stencil.count, sums);
  const fields = [
    light[0].pointer,
    light[1].pointer,
    adjoint[0].pointer,
    adjoint[1].pointer,
  ] as const;
  const shared = seriesArguments(series, byTrace);
  const perCall = termsPerCall(stencil);
  for (let end = length; end > 0; end -= perCall) {
    arena.kernels.reverseSeries(
      ...fields,
      sums.pointer,
      ...shared,
      Math.max(end - perCall, 0),
      end,
    );
  }
}
