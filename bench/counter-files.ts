// Photon counters' files of the sizes that labs record.
import { appendFileSync } from "node:fs";
import { seededUniform } from "../src/core/random.js";
import {
  buildSdt,
  encodeT3,
  ptuHeader,
  scanEvents,
  T3_TYPES,
} from "../test/support/counter-files.js";
import { scratch } from "./hosts.js";

const decayingBin = (uniform: () => number, bins: number) =>
  Math.floor(bins * (0.1 - 0.2 * Math.log(1 - uniform()))) % bins;

export function sdtFile(side: number, photonsPerPixel: number, compressed: boolean): string {
  const [bins, uniform] = [256, seededUniform(1)];
  const counts = new Uint16Array(side * side * bins);
  for (let at = 0; at < counts.length; at += bins) {
    for (let photon = 0; photon < photonsPerPixel; photon++)
      counts[at + decayingBin(uniform, bins)]++;
  }
  const image = { content: "image", width: side, height: side, compressed } as const;
  return scratch("image.sdt", buildSdt([{ ...image, counts, bins, binWidthSeconds: 5e-11 }]));
}

/** One scan of 1024 bins, with about four photons in a pixel, repeated until the file has `bytes`. */
export function ptuFile(side: number, bytes: number): string {
  const [bins, uniform, type] = [1024, seededUniform(1), T3_TYPES["HydraHarp 2"]];
  const size = { width: side, height: side };
  const photonsAt = () =>
    Array.from({ length: Math.floor(9 * uniform()) }, () => ({
      channel: 1,
      bin: decayingBin(uniform, bins),
    }));
  const scan = encodeT3(scanEvents({ ...size, scans: 1, pixelPulses: 200, photonsAt }), type);
  // An overflow puts each copy after the one before.
  const records = new Uint32Array(scan.length + 1).fill((127 << 25) | 1);
  records.set(scan);
  const scans = Math.ceil(bytes / records.byteLength);
  const plan = { ...size, type, binWidthSeconds: 2 ** -36, periodSeconds: bins * 2 ** -36 };
  const path = scratch("image.ptu", ptuHeader(plan, scans * records.length));
  for (let copy = 0; copy < scans; copy++) appendFileSync(path, new Uint8Array(records.buffer));
  return path;
}
