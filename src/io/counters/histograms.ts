// Reads histograms that are stored whole, one pixel after another.
import type { NumericArray } from "../../core/images.js";
import { allocateBytes, gatherPlane, type Bytes } from "../../wasm/codecs.js";
import { addHistograms, sumBins, type HistogramLayout } from "../../wasm/photons.js";
import { withWorkspace, type Workspace } from "../../wasm/workspace.js";
import { allocatePixels, bytesPerValue } from "../arrays/pixel-types.js";
import { copyRows } from "../arrays/planes.js";
import { asPixels, fillRaw } from "../arrays/raw.js";
import { readExactly } from "../binary.js";
import { inflateBands, type Bands } from "../inflate-bands.js";
import type { ZipFile } from "../zip.js";

export interface StoredHistograms {
  open: () => Promise<ZipFile>;
  offset: number;
  pixels: number;
  bins: number;
  /** Only a curve may be `float64`. */
  type: "uint16" | "uint32" | "float64";
}

/** A band and its transpose stay in the cache. */
const BAND_BYTES = 2 ** 19;

async function* readBands(
  workspace: Workspace,
  source: ZipFile,
  bands: Bands,
): AsyncGenerator<Bytes, void> {
  if (source.deflated) return yield* inflateBands(workspace, source.deflated, bands);
  const { start, end, bandBytes } = bands;
  const band = allocateBytes(workspace, bandBytes);
  for (let at = start; at < end; at += bandBytes) {
    const length = Math.min(bandBytes, end - at);
    workspace.write(band, await readExactly(source, at, length, "its histograms"));
    yield { ...band, length };
  }
}

async function forEachBand(
  workspace: Workspace,
  { open, offset, pixels, bins, type }: StoredHistograms,
  use: (band: Bytes, layout: HistogramLayout, firstPixel: number) => void,
): Promise<void> {
  const source = await open();
  const valueBytes = bytesPerValue(type);
  const pixelBytes = bins * valueBytes;
  const bandBytes = Math.ceil(BAND_BYTES / pixelBytes) * pixelBytes;
  const bands = { start: offset, end: offset + pixels * pixelBytes, bandBytes };
  let first = 0;
  for await (const band of readBands(workspace, source, bands)) {
    const layout = { pixels: band.length / pixelBytes, bins, valueBytes };
    workspace.scope(() => use(band, layout, first));
    first += layout.pixels;
  }
}

/** The counts in each bin, over all pixels. */
export async function sumHistograms(stored: StoredHistograms): Promise<Float64Array> {
  const { open, offset, pixels, bins, type } = stored;
  if (pixels === 1) {
    const curve = new Float64Array(bins);
    await fillRaw({ source: await open(), offset, type, littleEndian: true }, curve, 0);
    return curve;
  }
  return withWorkspace(async (workspace) => {
    const totals = workspace.zeros(Float64Array, bins);
    await forEachBand(workspace, stored, (band, layout) =>
      addHistograms(workspace, totals, band, layout),
    );
    return workspace.copyOut(totals);
  });
}

/** A frame for each `summed` neighbouring bins. */
export function histogramFrames(stored: StoredHistograms, summed: number): Promise<NumericArray> {
  const frames = Math.ceil(stored.bins / summed);
  const data = allocatePixels(summed > 1 ? "uint32" : stored.type, frames * stored.pixels);
  return withWorkspace(async (workspace) => {
    await forEachBand(workspace, stored, (band, layout, first) => {
      const counts =
        summed > 1
          ? sumBins(workspace, band, layout, summed)
          : asPixels(workspace, band, stored.type);
      const size = { width: layout.pixels, height: frames };
      const rows = gatherPlane(workspace, counts, { ...size, xStride: frames, yStride: 1 });
      const from = { ...size, stride: layout.pixels };
      copyRows(data.subarray(first), stored.pixels, workspace.view(rows), from);
    });
    return data;
  });
}
