// A folder of frames is one array for each pattern of names, such as phase_#.tif.
import { groups } from "d3-array";
import { concerning, LumitauError } from "../core/errors.js";
import { findImageAxes } from "./arrays/axes.js";
import { MAX_PLANES, requireAtMost } from "./arrays/limits.js";
import {
  countValues,
  longAxes,
  shapeText,
  rowMajor,
  type Axis,
  type StoredArray,
} from "./arrays/stored-array.js";
import {
  compareNaturally,
  fileExtents,
  findGap,
  inNaturalOrder,
  isImageName,
  patternOf,
  requireNoLostFrame,
  type Entry,
} from "./frame-names.js";
import { readingNote, readingWarning } from "./messages.js";
import type { Source } from "./source.js";
import { fileNameOf } from "./sources.js";

type OpenFile = (source: Source) => Promise<StoredArray[]>;

export async function openFolder(
  sources: readonly Source[],
  openFile: OpenFile,
): Promise<StoredArray[]> {
  const images = sources.filter((source) => isImageName(fileNameOf(source)));
  if (images.length === 0) {
    const message = "The folder holds no TIFF, PNG, NumPy, MATLAB, HDF5 or NIfTI file.";
    throw new LumitauError("unreadable-file", message);
  }
  requireAtMost(MAX_PLANES, images.length, "files");
  const patterns = groups(images, (source) => patternOf(fileNameOf(source))).toSorted(([a], [b]) =>
    a.localeCompare(b, "en"),
  );
  const sequences = patterns.filter(([, files]) => files.length > 1);
  if (sequences.length === 0) {
    const files = patterns.map(([, [source]]) => ({
      source,
      name: fileNameOf(source),
      numbers: [],
    }));
    files.sort((a, b) => compareNaturally(a.name, b.name));
    const array = await joinFiles("", files, openFile);
    if (files.length === 1) return [array];
    const order = readingWarning("files-unnumbered", { files: files.map(({ name }) => name) });
    return [{ ...array, findings: [...(array.findings ?? []), order] }];
  }

  const strays = patterns
    .filter(([, files]) => files.length === 1)
    .map(([, [source]]) => fileNameOf(source));
  const arrays = [];
  for (const [pattern, files] of sequences) {
    requireNoLostFrame(pattern, strays);
    const array = await joinFiles(pattern, inNaturalOrder(files), openFile);
    if (strays.length > 0)
      array.findings?.push(readingNote("files-left-out", { files: strays, pattern }));
    arrays.push(array);
  }
  return arrays;
}

async function joinFiles(
  pattern: string,
  entries: readonly Entry[],
  openFile: OpenFile,
): Promise<StoredArray> {
  const openEntry = ({ source, name }: Entry) =>
    concerning(name, async () => {
      const arrays = (await openFile(source)).filter((array) => longAxes(array).length >= 2);
      if (arrays.length === 1) return arrays[0];
      throw new LumitauError(
        "ambiguous-input",
        `It holds ${arrays.length} images, but a file in a folder of frames needs exactly one.`,
      );
    });
  const first = await openEntry(entries[0]);
  if (entries.length === 1) return first;
  const describe = (array: StoredArray) =>
    `${shapeText(longAxes(array))} ${array.pixelType} values`;
  const layout = (array: StoredArray) =>
    describe(array) +
    longAxes(array)
      .map(({ stride }) => stride)
      .join();
  for (const entry of entries.slice(1)) {
    const array = await openEntry(entry);
    if (layout(array) === layout(first)) continue;
    const message = `Its frames differ in size, type or layout: ${entries[0].name} has ${describe(first)}, but ${entry.name} has ${describe(array)}.`;
    throw new LumitauError("invalid-input", message);
  }

  const fileLength = countValues(first.axes);
  const fileAxes = rowMajor([...fileExtents(pattern, entries), { length: fileLength }]).slice(
    0,
    -1,
  );
  const inner = longAxes(first);
  const isPlane = inner.length === 2;
  const { x, y } = findImageAxes(first);
  const convention = isPlane ? "pages" : first.convention;
  const named: Axis[] = isPlane
    ? [
        { ...y, name: "y" },
        { ...x, name: "x" },
      ]
    : inner;
  return {
    ...first,
    name: pattern,
    convention,
    axes:
      convention === "frames-last" ? [...named, ...fileAxes.toReversed()] : [...fileAxes, ...named],
    findings: [...(first.findings ?? [])],
    gap: findGap(entries),
    async fill(target, start) {
      for (let done = 0; done < target.length;) {
        const entry = entries[Math.floor((start + done) / fileLength)];
        const skipped = (start + done) % fileLength;
        const part = target.subarray(done, done + fileLength - skipped);
        // Opening it again keeps no file's content in memory between points.
        await concerning(entry.name, async () => (await openEntry(entry)).fill(part, skipped));
        done += part.length;
      }
    },
  };
}
