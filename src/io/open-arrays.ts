import { LumitauError } from "../core/errors.js";
import { MAX_AXES, requireAtMost } from "./arrays/limits.js";
import { countValues, type StoredArray } from "./arrays/stored-array.js";
import { asciiOf, unsupported } from "./binary.js";
import { isCounterFormat, type CounterFormat } from "./counters/open.js";
import { openFolder } from "./folder.js";
import { detectFormat, type Format } from "./format.js";
import type { Source } from "./source.js";
import { listOfSources } from "./sources.js";

/** The arrays of numbers in a file or folder; at least one. */
interface Contents {
  /** For people. */
  format: string;
  arrays: StoredArray[];
}

type Reader = (source: Source) => Promise<StoredArray[]>;

// Each reader, with its library, is loaded when a file needs it.
const READERS: Record<Exclude<Format, "roi" | CounterFormat>, [string, () => Promise<Reader>]> = {
  tiff: ["TIFF", async () => (await import("./tiff/reader.js")).openTiff],
  png: ["PNG", async () => (await import("./png.js")).openPng],
  npy: ["NumPy", async () => (await import("./numpy.js")).openNpy],
  zip: ["NumPy archive", async () => (await import("./numpy.js")).openNpz],
  matlab: ["MATLAB 5", async () => (await import("./matlab.js")).openMatlab],
  "matlab-7.3": ["MATLAB 7.3", async () => (await import("./hdf5/reader.js")).openMatlabHdf5],
  hdf5: ["HDF5", async () => (await import("./hdf5/reader.js")).openHdf5],
  nifti: ["NIfTI", async () => (await import("./nifti/reader.js")).openNifti],
  gzip: ["NIfTI", async () => (await import("./nifti/reader.js")).openGzippedNifti],
  spe: ["Princeton Instruments SPE", async () => (await import("./spe.js")).openSpe],
  flif: ["FlimFast FLIF", async () => (await import("./flif.js")).openFlif],
};

export async function openArrays(sources: Source | readonly Source[]): Promise<Contents> {
  const files = listOfSources(sources);
  if (files.length === 1) return openFileArrays(files[0]);
  if (files.some(({ name }) => name.toLowerCase().includes(".ome."))) {
    const arrays = await (await import("./tiff/ome-set.js")).openOmeSet(files);
    if (arrays) return { format: "set of OME-TIFF files", arrays };
  }
  const arrays = await openFolder(files, async (file) => (await openFileArrays(file)).arrays);
  return { format: "folder of images", arrays };
}

async function openFileArrays(source: Source): Promise<Contents> {
  const format = await detectFormat(source);
  if (format === "roi") throw unsupported("This is an ImageJ ROI, but an image is needed.");
  if (isCounterFormat(format))
    throw unsupported("This is a photon counter's file of decays, but a plain image is needed.");
  if (format === undefined) throw await notAnImage(source);
  const [name, load] = READERS[format];
  const arrays = (await (await load())(source)).filter(({ axes }) => countValues(axes) > 0);
  if (arrays.length === 0) {
    const message = `This ${name} file holds no array of real numbers. Save the images as one numeric array.`;
    throw new LumitauError("invalid-input", message);
  }
  for (const { axes } of arrays) requireAtMost(MAX_AXES, axes.length, "axes");
  return { format: name, arrays };
}

async function notAnImage(source: Source): Promise<LumitauError> {
  const start = asciiOf(await source.read(0, 24)).replace(/[^ -~]/g, "·");
  return new LumitauError(
    "unreadable-file",
    `This is not an image in a known format: it starts with "${start}". lumitau reads TIFF, PNG, NumPy, MATLAB 5 to 7.3, HDF5, NIfTI, SDT, PTU, PHU, SPE and FLIF.`,
  );
}
