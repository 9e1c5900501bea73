// Becker & Hickl's SDT files, as their SPC_data_file_structure.h describes them.
import { MAX_BINS, MAX_CHANNELS, requireAtMost } from "../arrays/limits.js";
import { bytesPerValue } from "../arrays/pixel-types.js";
import { damaged, partOf, readExactly, requireBytes, unsupported, viewOf } from "../binary.js";
import type { Source } from "../source.js";
import { listZip } from "../zip.js";
import { histogramFrames, sumHistograms, type StoredHistograms } from "./histograms.js";
import { counterWarning } from "./messages.js";
import type { CounterChannel, CounterFile } from "./types.js";

const [HEADER_BYTES, BLOCK_HEADER_BYTES] = [42, 22];
const VALID_HEADER = 0x5555;
/** The header's own field cannot hold this many blocks, and another does. */
const MANY_BLOCKS = 0x7fff;
const REVISION_WITH_LONG_OFFSETS = 15;
const DPC_230 = 0x29;
const COMPRESSED = 0x1000;
const BUFFER_OVERRUN = 0x10;
const VALUE_TYPES = ["uint16", "uint32", "float64"] as const;

/** By bits 4 to 7 of a block's type. The others hold correlations, moments or plain intensities. */
const CONTENTS: Partial<Record<number, { clock: CounterChannel["clock"]; isImage?: boolean }>> = {
  0x0: { clock: "tcspc" },
  0x1: { clock: "tcspc" },
  0x5: { clock: "trace" },
  0x6: { clock: "tcspc", isImage: true },
  0x7: { clock: "scaler" },
  0x8: { clock: "scaler", isImage: true },
  0xb: { clock: "tcspc", isImage: true },
};

/** A measurement's description is read up to the last field that is used. */
const DESCRIPTION_BYTES = 778;
/** A laser's rate is steadier than this, so a wider range means that its signal was lost. */
const MAX_RATE_SPREAD = 0.01;

/** Older programs wrote shorter descriptions, whose missing fields are 0 here. */
function parseDescription(stored: Uint8Array, module: number) {
  const bytes = new Uint8Array(DESCRIPTION_BYTES);
  bytes.set(stored);
  const view = viewOf(bytes);
  const short = (at: number) => view.getUint16(at, true);
  const long = (at: number) => view.getUint32(at, true);
  const float = (at: number) => view.getFloat32(at, true);
  const gridAt = (at: number) => ({
    width: long(at),
    height: long(at + 4),
    detectors: long(at + 8) * long(at + 12),
  });
  const bins = short(82) || 2 ** 16;
  const [minRateHz, maxRateHz] = [float(231), float(247)];
  const isSteady = minRateHz > 0 && Math.abs(maxRateHz / minRateHz - 1) < MAX_RATE_SPREAD;
  const macroTimeSeconds = long(275) * (module === DPC_230 ? 1e-15 : 1e-10);
  const isMosaic = (bytes[454] & 1) === 1;
  return {
    tcspc: {
      bins,
      binWidthSeconds: float(64) / short(68) / bins,
      periodSeconds: isSteady ? 2 / (minRateHz + maxRateHz) : undefined,
    },
    scaler: { bins: short(363), binWidthSeconds: long(367) * macroTimeSeconds },
    trace: { bins: long(355), binWidthSeconds: float(351) * 1e-3 },
    scanGrid: gridAt(173),
    imageGrid: gridAt(309),
    sideMicrometres: bytes[511] && !isMosaic ? float(774) : 0,
    hasOverrun: (short(213) & BUFFER_OVERRUN) !== 0,
  };
}

interface DataBlock {
  type: number;
  /** Once inflated. */
  bytes: number;
  description: ReturnType<typeof parseDescription>;
  open: () => Promise<Source>;
}

async function inflated(archive: Source, bytes: number): Promise<Source> {
  const [entry] = await listZip(archive);
  const source = entry?.size >= bytes ? await entry.open() : undefined;
  if (source && source.size >= bytes) return source;
  throw damaged(`a compressed block lacks the ${bytes} bytes that it declares`);
}

async function* blocksOf(source: Source): AsyncGenerator<DataBlock> {
  const header = viewOf(await readExactly(source, 0, HEADER_BYTES, "its header"));
  const short = (at: number) => header.getUint16(at, true);
  if (short(32) !== VALID_HEADER) throw damaged("its header is not that of a finished SDT file");
  const count = short(18) === MANY_BLOCKS ? header.getUint32(34, true) : short(18);
  requireAtMost(MAX_CHANNELS, count, "blocks");
  const [revision, module] = [short(0) & 0xf, (short(0) >> 4) & 0xff];
  for (let index = 0, at = header.getUint32(14, true); index < count; index++) {
    const what = `block ${index + 1}`;
    const view = viewOf(await readExactly(source, at, BLOCK_HEADER_BYTES, what));
    const [start, next] = [0, 1].map((field) => {
      const high = revision >= REVISION_WITH_LONG_OFFSETS ? view.getUint8(field) : 0;
      return high * 2 ** 32 + view.getUint32(2 + 4 * field, true);
    });
    const [type, measurement] = [view.getUint16(10, true), view.getUint16(12, true)];
    const bytes = view.getUint32(18, true);
    if (start <= at || (next < start && index < count - 1))
      throw damaged(`${what} points backwards`);
    if (measurement >= short(28)) throw damaged(`${what} has no description of its measurement`);
    const described = header.getUint32(24, true) + measurement * short(30);
    const length = Math.min(short(30), DESCRIPTION_BYTES);
    const description = parseDescription(
      await readExactly(source, described, length, what),
      module,
    );
    const end = !(type & COMPRESSED) ? start + bytes : next > start ? next : source.size;
    requireBytes(source, end, what);
    const stored = partOf(source, start, Math.max(0, end - start));
    const open = async () => (type & COMPRESSED ? inflated(stored, bytes) : stored);
    // Its size is checked before any memory is taken for it.
    await open();
    yield { type, bytes, description, open };
    at = next;
  }
}

/** A block's curves, or its images, of which each routed detector has one. None if it has no decays. */
function channelsOf(block: DataBlock, firstNumber: number): CounterChannel[] {
  const { description, open } = block;
  const content = CONTENTS[(block.type >> 4) & 0xf];
  if (!content || block.bytes === 0) return [];
  const type = VALUE_TYPES.at((block.type >> 8) & 0xf);
  if (!type) throw damaged("a block has an unknown type of values");
  const { clock, isImage } = content;
  const timing = description[clock];
  const { bins, binWidthSeconds } = timing;
  const histogramBytes = bins * bytesPerValue(type);
  const histograms = block.bytes / histogramBytes;
  const isTimed = binWidthSeconds > 0 && binWidthSeconds < Infinity;
  // A trace is no decay unless the user says so, and must not keep the other blocks from being read.
  if (clock === "trace" && !(isTimed && histograms === 1 && bins <= MAX_BINS)) return [];
  if (!isTimed) throw damaged("a block's description gives its bins no width");
  if (!Number.isInteger(histograms))
    throw damaged(`a block of ${block.bytes} bytes cannot hold histograms of ${bins} bins`);

  // Both sizes stay in the description when they are not in use, so only one that fits counts.
  const { scanGrid, imageGrid, sideMicrometres } = description;
  const grids = isImage ? [imageGrid, scanGrid] : clock === "tcspc" ? [scanGrid, imageGrid] : [];
  const grid = grids.find(({ width, height, detectors }) =>
    [1, detectors].includes(histograms / (width * height)),
  );
  if (isImage && !grid) {
    throw unsupported(
      `A block has ${histograms} histograms, which do not make its image of ${imageGrid.width}×${imageGrid.height} pixels. Export it from SPCM as TIFF.`,
    );
  }
  const { width = 1, height = 1 } = grid ?? {};
  const pixels = width * height;
  if (pixels > 1 && type === "float64")
    throw unsupported("It holds an image of computed values, and not of photon counts.");
  requireAtMost(MAX_CHANNELS, firstNumber - 1 + histograms / pixels, "curves or images");
  const pitch = width === height && sideMicrometres < Infinity ? sideMicrometres / width : 0;
  const pixelSize = pitch > 0 ? { xMicrometres: pitch, yMicrometres: pitch } : undefined;
  return Array.from({ length: histograms / pixels }, (_, index) => {
    const offset = index * pixels * histogramBytes;
    const stored: StoredHistograms = { open, offset, pixels, bins, type };
    const readFrames = (summed: number) => histogramFrames(stored, summed);
    const image = { width, height, pixelSize, scans: 1, pixelType: type, readFrames };
    let curve: Promise<Float64Array> | undefined;
    return {
      number: firstNumber + index,
      clock,
      ...timing,
      image: pixels > 1 ? image : undefined,
      readCurve: () => (curve ??= sumHistograms(stored)),
    };
  });
}

export async function openSdt(source: Source): Promise<CounterFile> {
  const channels: CounterChannel[] = [];
  let [number, hasOverrun] = [1, false];
  for await (const block of blocksOf(source)) {
    const found = channelsOf(block, number);
    channels.push(...found);
    number += Math.max(1, found.length);
    hasOverrun ||= block.description.hasOverrun;
  }
  if (channels.length > 0)
    return { channels, findings: hasOverrun ? [counterWarning("records-lost")] : [] };
  throw unsupported(
    "This SDT file holds no decay, only a setup, correlations, moments or intensities. Save the measurement with its decay curves.",
  );
}
