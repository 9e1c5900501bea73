// A folder of frames is one array for each pattern of names, such as phase_#.tif.
import { bisectRight, cumsum, extent, groups, pairs } from "d3-array";
import { concerning, LumitauError } from "../core/errors.js";
import { findImageAxes } from "./arrays/axes.js";
import { MAX_PLANES, requireAtMost } from "./arrays/limits.js";
import {
  countValues,
  longAxes,
  shapeText,
  rowMajor,
  withFinding,
  type ArrayAxis,
  type StoredArray,
} from "./arrays/stored-array.js";
import { byChannel, joinChunks, type FolderFile } from "./chunks.js";
import {
  compareNaturally,
  fileExtents,
  findGap,
  inNaturalOrder,
  isImageName,
  patternOf,
  requireNoLostFrame,
  type NumberedFile,
} from "./frame-names.js";
import { readingNote, readingWarning } from "./messages.js";
import type { Source } from "./source.js";
import { fileNameOf } from "./sources.js";
import { isSameTiming } from "./timing.js";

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
    return [withFinding(array, order)];
  }

  const leftOut = patterns
    .filter(([, files]) => files.length === 1)
    .map(([, [source]]) => fileNameOf(source));
  const arrays = [];
  for (const [pattern, files] of sequences) {
    requireNoLostFrame(pattern, leftOut);
    const array = await joinFiles(pattern, inNaturalOrder(files), openFile);
    const note = readingNote("files-left-out", { files: leftOut, pattern });
    arrays.push(leftOut.length > 0 ? withFinding(array, note) : array);
  }
  return arrays;
}

async function joinFiles(
  pattern: string,
  entries: readonly NumberedFile[],
  openFile: OpenFile,
): Promise<StoredArray> {
  const openEntry = ({ source, name }: NumberedFile) =>
    concerning(name, async () => {
      const arrays = (await openFile(source)).filter((array) => longAxes(array).length >= 2);
      if (arrays.length === 1) return arrays[0];
      throw new LumitauError(
        "ambiguous-input",
        `It holds ${arrays.length} images, but a file in a folder of frames needs exactly one.`,
      );
    });
  if (entries.length === 1) return openEntry(entries[0]);
  const parts: FolderFile[] = [];
  for (const entry of entries) {
    const { fill: _fill, ...described } = await openEntry(entry);
    parts.push({ ...described, entry });
  }
  const [first] = parts;
  const otherwiseTimed = parts.find(({ timing }) => !isSameTiming(timing, first.timing));
  if (otherwiseTimed) {
    const message = `${first.entry.name} and ${otherwiseTimed.entry.name} state different phases, gates or bins, so they are not one series. Give each file by itself.`;
    throw new LumitauError("invalid-input", message);
  }
  const isTimed = byChannel(pattern, parts).every(shareClock);
  // The folder is that set.
  const own = parts
    .flatMap(({ findings = [] }) => findings)
    .filter(({ code }) => code !== "ome-set-incomplete");
  const findings = groups(own, ({ code }) => code).map(([, [finding]]) => finding);
  const gap = findGap(entries) ?? parts.find((part) => part.gap)?.gap;
  const { entry: _entry, ...common } = first;
  const inOrder = (ordered: FolderFile[]) => ({
    ...common,
    name: pattern,
    pageTimesSeconds: isTimed ? ordered.flatMap((part) => part.pageTimesSeconds ?? []) : undefined,
    fill: fillFromFiles(ordered, openEntry),
  });
  const chunks = joinChunks(pattern, parts);
  const asOneRun = chunks && {
    ...inOrder(chunks.parts),
    axes: chunks.axes,
    findings: [...findings, ...chunks.findings],
    gap: gap ?? chunks.gap,
  };

  const describe = (part: FolderFile) => `${shapeText(longAxes(part))} ${part.pixelType} values`;
  const layout = (part: FolderFile) =>
    describe(part) +
    longAxes(part)
      .map(({ stride }) => stride)
      .join();
  const odd = parts.find((part) => layout(part) !== layout(first));
  if (!odd) return { ...inOrder(parts), ...axesWithFiles(pattern, parts), findings, gap, asOneRun };
  if (asOneRun) return asOneRun;
  const message = `Its frames differ in size, type or layout: ${first.entry.name} has ${describe(first)}, but ${odd.entry.name} has ${describe(odd)}.`;
  throw new LumitauError("invalid-input", message);
}

/** Whether the files' times are by one clock, and not each from its own start. */
function shareClock(parts: readonly FolderFile[]): boolean {
  const spans = parts.map(({ pageTimesSeconds = [] }) => extent(pageTimesSeconds));
  return (
    pairs(spans).every(([[, last = NaN], [next = NaN]]) => next > last) && spans[0][0] !== undefined
  );
}

/** The axes of files that are alike, and one for each number in their names. */
function axesWithFiles(pattern: string, parts: readonly FolderFile[]) {
  const [first] = parts;
  const extents = fileExtents(
    pattern,
    parts.map(({ entry }) => entry),
  );
  const fileAxes = rowMajor([...extents, { length: countValues(first.axes) }]).slice(0, -1);
  const inner = longAxes(first);
  const isPlane = inner.length === 2;
  const { x, y } = findImageAxes(first);
  const convention = isPlane ? "pages" : first.convention;
  const named: ArrayAxis[] = isPlane
    ? [
        { ...y, name: "y" },
        { ...x, name: "x" },
      ]
    : inner;
  const axes =
    convention === "frames-last" ? [...named, ...fileAxes.toReversed()] : [...fileAxes, ...named];
  return { convention, axes };
}

function fillFromFiles(
  parts: readonly FolderFile[],
  openEntry: (entry: NumberedFile) => Promise<StoredArray>,
): StoredArray["fill"] {
  const ends = cumsum(parts, ({ axes }) => countValues(axes));
  // Only the last file stays open, so that no others keep their content in memory.
  let open: { entry: NumberedFile; array: StoredArray } | undefined;
  return async (target, start) => {
    for (let done = 0; done < target.length;) {
      const index = bisectRight(ends, start + done);
      const { entry } = parts[index];
      const piece = target.subarray(done, ends[index] - start);
      const array = open?.entry === entry ? open.array : await openEntry(entry);
      open = { entry, array };
      const skipped = start + done - (index > 0 ? ends[index - 1] : 0);
      await concerning(entry.name, () => array.fill(piece, skipped));
      done += piece.length;
    }
  };
}
