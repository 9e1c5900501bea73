// Damaged versions of sound files. The tests try a few of them, and `npm run fuzz` very many.
import { encode as encodePng } from "fast-png";
import { gzipSync, zipSync } from "fflate";
import { LumitauError } from "../../src/core/errors.js";
import { seededUniform } from "../../src/core/random.js";
import { writeHdf5 } from "../../src/io/hdf5/file.js";
import {
  encodeNifti,
  encodeTiff,
  openSeries,
  readCurves,
  readRegions,
  readVolume,
  sourceFromBytes,
} from "../../src/io/index.js";
import {
  buildFlif,
  buildPhu,
  buildPtu,
  buildSdt,
  buildSpe2,
  buildSpe3,
  scanEvents,
  T3_TYPES,
} from "./counter-files.js";
import { buildMat, buildNpy, buildRoi, counting } from "./image-files.js";
import { buildTiff, omeXml } from "./tiff.js";

function counterFiles(): Record<string, Uint8Array> {
  const size = { width: 6, height: 5 };
  const data = Uint16Array.from(counting(4, 5, 6));
  const block = { ...size, counts: data, bins: 4, binWidthSeconds: 1e-6, rateHz: 8e7 };
  const timing = { binWidthSeconds: 1e-10, periodSeconds: 1e-9 };
  const photonsAt = (scan: number, x: number) => [{ channel: 1, bin: scan + x }];
  const events = [...scanEvents({ ...size, scans: 2, pixelPulses: 300, photonsAt })];
  const tags = { ImgHdr_BiDirect: 1n, ImgHdr_SinCorrection: 80n };
  const gates: Parameters<typeof buildSpe3>[1] = { delaysNs: [0, 30], widthsNs: [5, 5] };
  return {
    "image.sdt": buildSdt([{ ...block, content: "image" }]),
    "blocks.sdt": buildSdt([
      { ...block, content: "decay", width: 0, counts: Uint32Array.of(9, 5, 3, 1) },
      { ...block, content: "scaler image", compressed: true },
    ]),
    "image.ptu": buildPtu(events, { ...size, ...timing }),
    "resonant.ptu": buildPtu(events, { ...size, ...timing, tags, type: T3_TYPES.PicoHarp }),
    "point.ptu": buildPtu(events, timing),
    "curves.phu": buildPhu([Uint32Array.of(9, 5, 3, 1), new Uint32Array(4)], 1e-10, 8e7),
    "gates-2.spe": buildSpe2({ ...size, data }, gates),
    "gates-3.spe": buildSpe3([{ ...size, data }], gates, [0, 5, 10, 30]),
    "phases.flif": buildFlif({ ...size, data }, [0, 90, 180, 270], 8e7),
  };
}

export async function soundFiles(): Promise<Record<string, Uint8Array>> {
  const stack = { data: counting(4, 5, 6), width: 6, height: 5 };
  const volume = { ...stack, depth: 4 };
  const matrix = { shape: [5, 6, 4], values: stack.data };
  const variables = {
    run: { fields: { frames: matrix } },
    f: { shape: [1, 1], values: counting(1) },
  };
  const npy = buildNpy(stack.data, [4, 5, 6], true);
  const nifti = encodeNifti(volume, { spacingMillimetres: 2 });
  // prettier-ignore
  const points = [[0, 0], [5, 1], [2, 5]];
  const polygon = buildRoi({ type: 0, points, name: "vein", spline: true });
  const modulo =
    '<XMLAnnotation ID="A"><ModuloAlongT Type="phase" Start="0" End="1"/></XMLAnnotation>';
  const ome = omeXml(
    'DimensionOrder="XYZCT" SizeZ="1" SizeC="1" SizeT="4" PhysicalSizeX="2"',
    '<TiffData IFD="0" PlaneCount="4"/>',
    modulo,
  );
  return {
    "own.tif": encodeTiff(volume, { pixelSize: { xMicrometres: 2, yMicrometres: 3 } }),
    "lzw.tif": buildTiff({
      ...stack,
      compression: "lzw",
      predictor: true,
      stripRows: 2,
      bigEndian: true,
    }),
    "tiles.tif": buildTiff({
      ...stack,
      data: Float32Array.from(stack.data),
      compression: "deflate",
      predictor: true,
      tile: 16,
      bigTiff: true,
    }),
    "packed.tif": buildTiff({
      ...stack,
      bits: 12,
      compression: "packbits",
      samples: 4,
      planar: true,
    }),
    "imagej.tif": buildTiff({
      ...stack,
      description: "ImageJ=1\nimages=4\nslices=2\nframes=2",
      directories: 1,
    }),
    "shaped.tif": buildTiff({ ...stack, description: '{"shape": [2, 2, 5, 6], "axes": "TPYX"}' }),
    "ome.tif": buildTiff({ ...stack, description: ome }),
    "mask.png": encodePng({ width: 6, height: 5, channels: 1, depth: 16, data: counting(5, 6) }),
    "stack.npy": npy,
    "stack.npz": zipSync(
      { "a.npy": npy, "b.npy": [buildNpy(counting(2), [2]), { level: 0 }] },
      { mtime: "2020-01-01" },
    ),
    "plain.mat": buildMat(variables),
    "packed.mat": buildMat(variables, true),
    "stack.h5": await writeHdf5([
      (root) =>
        root.create_group("run").create_dataset({
          name: "frames",
          data: stack.data,
          shape: [4, 5, 6],
          chunks: [1, 5, 6],
          compression: 4,
        }),
    ]),
    ...counterFiles(),
    "volume.nii": nifti,
    "volume.nii.gz": gzipSync(nifti, { mtime: 0 }),
    "polygon.roi": polygon,
    "line.roi": buildRoi({ type: 5, points, strokeWidth: 2 }),
    "path.roi": buildRoi({ type: 1, path: [0, 0, 0, 1, 5, 0, 3, 5, 2, 4, 4, 1, 5, 4] }),
    "RoiSet.zip": zipSync(
      { "a.roi": polygon, "b.roi": buildRoi({ type: 2, box: [1, 1, 5, 4] }) },
      { mtime: "2020-01-01" },
    ),
  };
}

const TELLING_BYTES = [0, 1, 2, 8, 0x2d, 0x30, 0x39, 0x7f, 0x80, 0xff];

/** Cuts, overwrites, copies or removes a few bytes. The same seed gives the same damage. */
export function damage(sound: Uint8Array, seed: number): Uint8Array {
  const uniform = seededUniform(seed);
  const below = (limit: number) => Math.floor(uniform() * limit);
  let bytes = new Uint8Array(sound);
  if (below(8) === 0) return bytes.subarray(0, below(bytes.length));
  for (let edits = 1 + below(4); edits > 0; edits--) {
    // Headers come first, so the start is hit more often.
    const [at, kind] = [
      below(below(3) === 0 ? Math.min(bytes.length, 400) : bytes.length),
      below(10),
    ];
    const other = below(bytes.length);
    if (kind < 3) bytes[at] = below(256);
    else if (kind < 5) bytes[at] ^= 1 << below(8);
    else if (kind < 8)
      bytes.fill(TELLING_BYTES[below(TELLING_BYTES.length)], at, at + 2 ** below(4));
    else if (kind < 9) bytes.copyWithin(at, other, other + 1 + below(16));
    else bytes = bytes.copyWithin(at, at + 1).subarray(0, -1);
  }
  return bytes;
}

/** Reads a file in every way, and throws anything but a lumitau error that names it. */
export async function tryToRead(name: string, bytes: Uint8Array): Promise<"read" | "refused"> {
  const source = sourceFromBytes(name, bytes);
  const outcomes = await Promise.allSettled([
    openSeries(source).then((series) => series.readPoint(series.points - 1)),
    readVolume(source),
    ...(/\.(sdt|ptu|phu)$/.test(name) ? [readCurves(source, { namesPairsInOrder: true })] : []),
    readRegions(source, { width: 6, height: 5 }),
  ]);
  for (const outcome of outcomes) {
    if (outcome.status === "fulfilled") continue;
    if (!(outcome.reason instanceof LumitauError && outcome.reason.message.startsWith(name)))
      throw outcome.reason;
  }
  return outcomes.some(({ status }) => status === "fulfilled") ? "read" : "refused";
}
