import { subBlock } from "../../../src/wasm/arena.js";
import { copyBytesIn } from "../../../src/wasm/codecs.js";
import * as photons from "../../../src/wasm/photons.js";
import type { Workspace } from "../../../src/wasm/workspace.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

type Versions = [kernel: () => ArrayLike<number>, plain: () => ArrayLike<number>];

function exactCase(
  name: string,
  make: (workspace: Workspace, size: number) => Versions,
): KernelCase {
  return {
    name,
    tolerance: 0,
    prepare(workspace, which) {
      const [kernel, plain] = make(workspace, which === "test" ? 77 : 8000);
      let [actual, expected]: ArrayLike<number>[] = [];
      return {
        kernel: () => (actual = workspace.scope(kernel)),
        plain: () => (expected = plain()),
        results: () => [actual, expected],
      };
    },
  };
}

const BINS = 61;

function histogramCases(Type: typeof Uint16Array | typeof Uint32Array): KernelCase[] {
  const valueBytes = Type.BYTES_PER_ELEMENT;
  const prepare = (workspace: Workspace, pixels: number) => {
    const sparse = randomValues(pixels * BINS, 1, -4e5, 6e4).map((count) => Math.max(count, 0));
    const counts = new Type(sparse);
    return {
      counts,
      bytes: copyBytesIn(workspace, counts),
      layout: { pixels, bins: BINS, valueBytes },
    };
  };
  return [
    exactCase(`sumBins, ${8 * valueBytes} bits`, (workspace, pixels) => {
      const { counts, bytes, layout } = prepare(workspace, pixels);
      const plain = () => {
        const sums = new Uint32Array(pixels * 9);
        for (let i = 0; i < counts.length; i++)
          sums[9 * Math.floor(i / BINS) + Math.floor((i % BINS) / 7)] += counts[i];
        return sums;
      };
      return [() => workspace.copyOut(photons.sumBins(workspace, bytes, layout, 7)), plain];
    }),
    exactCase(`addHistograms, ${8 * valueBytes} bits`, (workspace, pixels) => {
      const { counts, bytes, layout } = prepare(workspace, pixels);
      const kernel = () => {
        const totals = workspace.zeros(Float64Array, BINS);
        photons.addHistograms(workspace, totals, bytes, layout);
        return workspace.copyOut(totals);
      };
      const plain = () => {
        const totals = new Float64Array(BINS);
        for (let i = 0; i < counts.length; i++) totals[i % BINS] += counts[i];
        return totals;
      };
      return [kernel, plain];
    }),
  ];
}

/** Two channels of 16 bins, then keys for overflows, for nothing and for markers. */
const LAYOUT: photons.RecordLayout = {
  pulseBits: 6,
  binBits: 4,
  photonKeys: 32,
  overflowKeys: [32, 8],
  markerKeys: [44, 4],
  overflowCountMask: 7,
};

/** Their only marker comes near the end. */
const recordsOf = (size: number) =>
  Uint32Array.from(randomValues(20 * size, 2, 0, 44 << 6)).with(-5, 45 << 6);

function plainPass(records: Uint32Array, onPhoton: (key: number, pulse: number) => void): number[] {
  let [index, overflows] = [0, 0];
  for (; records[index] >> 6 < 44; index++) {
    const [key, pulse] = [records[index] >> 6, records[index] % 64];
    if (key < 32) onPhoton(key, 64 * overflows + pulse);
    else if (key < 40) overflows += pulse % 8 || 1;
  }
  return [index, overflows];
}

export const cases: KernelCase[] = [
  ...histogramCases(Uint16Array),
  ...histogramCases(Uint32Array),
  exactCase("countPhotons", (workspace, size) => {
    const records = recordsOf(size);
    const block = workspace.copyIn(records);
    const kernel = () => {
      const cursor = new photons.RecordCursor(workspace, LAYOUT);
      const counts = workspace.zeros(Uint32Array, 33);
      const read = cursor.count(block, counts);
      return [read, cursor.overflows, ...workspace.view(counts).subarray(0, 32)];
    };
    const plain = () => {
      const counts = new Uint32Array(32);
      return [...plainPass(records, (key) => counts[key]++), ...counts];
    };
    return [kernel, plain];
  }),
  exactCase("collectPhotons", (workspace, size) => {
    const records = recordsOf(size);
    const block = workspace.copyIn(records);
    const kernel = () => {
      const cursor = new photons.RecordCursor(workspace, LAYOUT);
      const found = workspace.allocate(Uint32Array, 2 * (records.length + 1));
      cursor.collect(subBlock(block, 0, size), found, 1);
      cursor.collect(subBlock(block, size), found, 1);
      return workspace.copyOut(subBlock(found, 0, 2 * cursor.collected));
    };
    const plain = () => {
      const found: number[] = [];
      plainPass(records, (key, pulse) => key >= 16 && found.push(pulse, key - 16));
      return found;
    };
    return [kernel, plain];
  }),
  exactCase("placePhotons", (workspace, size) => {
    // The line spans the point at which the low 32 bits of its pulses start again.
    const [firstPulse, pulses] = [2 ** 33 - 300, 1000];
    const elapsed = randomValues(20 * size, 3, 0, pulses + 50).map(Math.floor);
    const found = new Uint32Array(2 * elapsed.length).map((_, i) =>
      i % 2 ? (i >> 1) % 4 : firstPulse + elapsed[i / 2],
    );
    const [columns, frameStarts] = [
      Uint32Array.of(4, 3, 3, 2, 1, 0, 0),
      Uint32Array.of(0, 0, 5, 5),
    ];
    const blocks = [found, columns, frameStarts].map((values) => workspace.copyIn(values));
    const kernel = () => {
      const row = workspace.zeros(Uint32Array, 10);
      const placement = { firstPulse, pulses, columns: blocks[1], frameStarts: blocks[2] };
      photons.placePhotons(workspace, row, blocks[0], placement);
      return workspace.copyOut(row);
    };
    const plain = () => {
      const row = new Uint32Array(10);
      for (let i = 0; i < elapsed.length; i++)
        if (elapsed[i] < pulses)
          row[frameStarts[i % 4] + columns[Math.floor((7 * elapsed[i]) / pulses)]]++;
      return row;
    };
    return [kernel, plain];
  }),
];
