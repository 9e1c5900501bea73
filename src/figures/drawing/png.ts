// fast-png's encoder filters nothing and goes byte by byte, which would take most of a job's time.
import { joinBytes } from "../../core/bytes.js";
import { continueCrc32 } from "../../wasm/codecs.js";
import { compressRaster, type Raster } from "../../wasm/raster.js";
import type { Workspace } from "../../wasm/workspace.js";

const SIGNATURE = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);
const CSS_PIXELS_PER_METRE = 96 / 0.0254;

function bigEndian(value: number): number[] {
  return [24, 16, 8, 0].map((shift) => (value >>> shift) & 255);
}

function chunk(workspace: Workspace, type: string, data: ArrayLike<number>): Uint8Array {
  const bytes = new Uint8Array(12 + data.length);
  bytes.set([...bigEndian(data.length), ...new TextEncoder().encode(type)]);
  bytes.set(data, 8);
  const crc = workspace.scope(() =>
    continueCrc32(workspace, 0, workspace.copyIn(bytes.subarray(4, -4))),
  );
  bytes.set(bigEndian(crc), 8 + data.length);
  return bytes;
}

/** An 8-bit RGB file, with `scale` pixels to each CSS pixel. */
export function encodePng(workspace: Workspace, raster: Raster, scale: number): Uint8Array {
  const density = bigEndian(Math.round(scale * CSS_PIXELS_PER_METRE));
  const packed = compressRaster(workspace, raster);
  return joinBytes([
    SIGNATURE,
    chunk(workspace, "IHDR", [...[raster.width, raster.height].flatMap(bigEndian), 8, 2, 0, 0, 0]),
    chunk(workspace, "pHYs", [...density, ...density, 1]),
    chunk(workspace, "IDAT", packed),
    chunk(workspace, "IEND", []),
  ]);
}
