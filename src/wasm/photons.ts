// The kernels that read photon counters' histograms and records.
import { requireLength, type Block, type Doubles } from "./arena.js";
import type { Bytes } from "./codecs.js";
import type { Workspace } from "./workspace.js";

export type Counts = Block<Uint32Array>;

/** One histogram after another, of 16-bit or 32-bit counts. */
export interface HistogramLayout {
  pixels: number;
  bins: number;
  valueBytes: number;
}

/** Sums each `summed` neighbouring bins. A histogram's last sum may have fewer. */
export function sumBins(
  workspace: Workspace,
  source: Bytes,
  { pixels, bins, valueBytes }: HistogramLayout,
  summed: number,
): Counts {
  requireLength(pixels * bins * valueBytes, source);
  const target = workspace.allocate(Uint32Array, pixels * Math.ceil(bins / summed));
  workspace.kernels.sumBins(target.pointer, source.pointer, pixels, bins, summed, valueBytes);
  return target;
}

/** `source` comes from `allocateBytes`. */
export function addHistograms(
  { kernels }: Workspace,
  totals: Doubles,
  source: Bytes,
  { pixels, bins, valueBytes }: HistogramLayout,
): void {
  requireLength(pixels * bins * valueBytes, source);
  requireLength(bins, totals);
  kernels.addHistograms(totals.pointer, source.pointer, pixels, bins, valueBytes);
}

/** A record's low bits count pulses. The others are its key, whose own low bits are a photon's bin. */
export interface RecordLayout {
  pulseBits: number;
  binBits: number;
  /** Keys below this are photons. */
  photonKeys: number;
  /** The first key of each kind, and how many it has. */
  markerKeys: readonly [first: number, count: number];
  overflowKeys: readonly [first: number, count: number];
  /** The bits in which an overflow says how many it stands for. */
  overflowCountMask: number;
}

/** Passes through records from marker to marker. */
export class RecordCursor {
  readonly #workspace: Workspace;
  readonly #layout: RecordLayout;
  readonly #layoutBlock: Counts;
  /** The overflows so far, and the photons collected. */
  readonly #state: Doubles;

  constructor(workspace: Workspace, layout: RecordLayout, overflows = 0) {
    const { pulseBits, binBits, photonKeys, markerKeys, overflowKeys } = layout;
    const fields = [pulseBits, binBits, photonKeys, ...markerKeys, ...overflowKeys];
    this.#workspace = workspace;
    this.#layout = layout;
    this.#layoutBlock = workspace.copyIn(Uint32Array.of(...fields, layout.overflowCountMask));
    this.#state = workspace.copyIn(Float64Array.of(overflows, 0));
  }

  get overflows(): number {
    return this.#workspace.view(this.#state)[0];
  }

  get collected(): number {
    return this.#workspace.view(this.#state)[1];
  }

  forgetCollected(): void {
    this.#workspace.view(this.#state)[1] = 0;
  }

  /** Returns how many records precede the next marker. Photons add to `counts` at their keys. */
  count(records: Counts, counts?: Counts): number {
    if (counts) requireLength(this.#layout.photonKeys + 1, counts);
    return this.#workspace.kernels.countPhotons(
      records.pointer,
      records.length,
      this.#layoutBlock.pointer,
      this.#state.pointer,
      counts?.pointer ?? 0,
      counts !== undefined,
    );
  }

  /** The same, but appends the pulse and the bin of each photon of `channel` to `photons`. */
  collect(records: Counts, photons: Counts, channel: number): number {
    requireLength(2 * (this.collected + records.length + 1), photons);
    return this.#workspace.kernels.collectPhotons(
      records.pointer,
      records.length,
      this.#layoutBlock.pointer,
      this.#state.pointer,
      photons.pointer,
      channel,
    );
  }
}

/** Where the photons of one line go. */
export interface LinePlacement {
  firstPulse: number;
  pulses: number;
  /** The column at each of many equal steps of the line's time. */
  columns: Counts;
  /** For each bin that a record can name, the index at which its frame starts. */
  frameStarts: Counts;
}

/** `row` is the part of a stack that starts at the line's row in the first frame. */
export function placePhotons(
  { kernels }: Workspace,
  row: Counts,
  photons: Counts,
  { firstPulse, pulses, columns, frameStarts }: LinePlacement,
): void {
  kernels.placePhotons(
    row.pointer,
    photons.pointer,
    photons.length / 2,
    firstPulse % 2 ** 32,
    pulses,
    columns.pointer,
    columns.length,
    frameStarts.pointer,
  );
}
