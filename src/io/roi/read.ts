import { concerning, LumitauError } from "../../core/errors.js";
import { MAX_REGIONS, requireAtMost } from "../arrays/limits.js";
import { asciiOf, damaged, readExactly } from "../binary.js";
import { compareNaturally } from "../frame-names.js";
import { detectFormat } from "../format.js";
import type { Source } from "../source.js";
import { fileNameOf } from "../sources.js";
import { listZip } from "../zip.js";
import { decodeRoi, type Roi } from "./decode.js";

const ROI_ENDING = /\.roi$/i;
/** Of all ROIs together. */
const MAX_BYTES = 2 ** 25;

/** The ROIs in a file, an archive or a folder. Undefined for one file of another kind. */
export async function readRois(files: readonly Source[]): Promise<Roi[] | undefined> {
  const sources = await roiSources(files);
  if (!sources) return undefined;
  requireAtMost(MAX_REGIONS, sources.length, "ROIs");
  requireAtMost(
    MAX_BYTES,
    sources.reduce((bytes, { size }) => bytes + size, 0),
    "bytes of ROIs",
  );
  const rois = [];
  for (const source of sources) rois.push(await concerning(source.name, () => readRoi(source)));
  return rois;
}

async function roiSources(files: readonly Source[]): Promise<readonly Source[] | undefined> {
  if (files.length !== 1) {
    const sources = files.filter(
      (file) => ROI_ENDING.test(file.name) && !fileNameOf(file).startsWith("."),
    );
    if (sources.length > 0) return sources.sort((a, b) => compareNaturally(a.name, b.name));
    throw new LumitauError("unreadable-file", "The folder holds no .roi file.");
  }
  const format = await detectFormat(files[0]);
  if (format !== "zip") return format === "roi" ? files : undefined;
  const sources = [];
  for (const entry of await listZip(files[0])) {
    if (ROI_ENDING.test(entry.name)) sources.push({ ...(await entry.open()), name: entry.name });
  }
  return sources.length > 0 ? sources : undefined;
}

async function readRoi(source: Source): Promise<Roi> {
  const bytes = await readExactly(source, 0, source.size, "its outline");
  if (asciiOf(bytes.subarray(0, 4)) !== "Iout")
    throw damaged("it does not start as an ImageJ ROI does");
  const roi = decodeRoi(bytes);
  return { ...roi, name: roi.name.trim() || fileNameOf(source).replace(ROI_ENDING, "") };
}
