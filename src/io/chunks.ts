// One run of frames that its writer split into numbered files.
import { groups, greatest, pairs, sum } from "d3-array";
import type { Finding } from "../core/finding.js";
import { countValues, longAxes, type ArrayAxis, type StoredArray } from "./arrays/stored-array.js";
import { findImageAxes } from "./arrays/axes.js";
import { numberNames, type NumberedFile } from "./frame-names.js";
import { readingNote, readingWarning } from "./messages.js";

/** A file of a folder, as described when it was opened. */
export interface FolderFile extends Omit<StoredArray, "fill"> {
  entry: NumberedFile;
}

/** The files of each channel that the names number, in order. */
export function byChannel(pattern: string, parts: readonly FolderFile[]): FolderFile[][] {
  const place = numberNames(pattern).indexOf("channel");
  return groups(parts, ({ entry }) => entry.numbers[place])
    .sort(([a], [b]) => a - b)
    .map(([, files]) => files);
}

/** The axes of the files end to end along their slowest, or undefined if they are not one run. */
export function joinChunks(
  pattern: string,
  parts: readonly FolderFile[],
): { parts: FolderFile[]; axes: ArrayAxis[]; findings: Finding[]; gap?: Finding } | undefined {
  const model = greatest(parts, ({ axes }) => countValues(axes)) ?? parts[0];
  const axes = longAxes(model);
  const along = greatest(axes, ({ stride }) => stride) ?? axes[0];
  const { x, y } = findImageAxes(model);
  const isNamedFrames = numberNames(pattern).some(
    (name, i) =>
      name === "frame" && parts.some(({ entry }) => entry.numbers[i] !== model.entry.numbers[i]),
  );
  // A file that states its own phases or gates holds whole points.
  const isWhole = model.timing !== undefined && along.name === "frame";
  if (along === x || along === y || along.name === "channel" || isNamedFrames || isWhole)
    return undefined;

  const within = (part: FolderFile) =>
    longAxes(part)
      .filter(({ stride }) => stride < along.stride)
      .map(({ length, stride }) => `${length} ${stride}`)
      .join() + part.pixelType;
  const lengthOf = (part: FolderFile) => countValues(part.axes) / along.stride;
  const fits = (part: FolderFile) =>
    within(part) === within(model) && longAxes(part).every(({ stride }) => stride <= along.stride);
  const channels = byChannel(pattern, parts);
  const length = sum(channels[0], lengthOf);
  if (!parts.every(fits) || channels.some((files) => sum(files, lengthOf) !== length))
    return undefined;

  const firstOf = (part: FolderFile) =>
    part.axes.find(({ stride, run }) => run && stride === along.stride)?.run?.first;
  const joints = channels.flatMap((files) =>
    pairs(files, (a, b) => ({
      from: a.entry.name,
      to: b.entry.name,
      lost: (firstOf(b) ?? NaN) - (firstOf(a) ?? NaN) - lengthOf(a),
    })),
  );
  // Files that each count their frames anew are separate runs.
  if (joints.length === 0 || joints.some(({ lost }) => lost < 0)) return undefined;
  const jump = joints.find(({ lost }) => lost > 0);
  const isNumbered = joints.every(({ lost }) => lost >= 0);
  const lengths = channels[0].map(lengthOf);
  const isRegular = lengths.every((each, i) =>
    i < lengths.length - 1 ? each === lengths[0] : each <= lengths[0],
  );
  const run = { first: firstOf(channels[0][0]) ?? 0, isJoined: true, isNumbered };
  const channel: ArrayAxis = {
    name: "channel",
    length: channels.length,
    stride: length * along.stride,
  };
  const joined = axes.map((axis) => (axis === along ? { ...along, length, run } : axis));
  const counts = { fileCount: lengths.length, length };
  return {
    parts: channels.flat(),
    axes: model.convention === "frames-last" ? [...joined, channel] : [channel, ...joined],
    findings: [
      isNumbered || isRegular
        ? readingNote("chunks-joined", counts)
        : readingWarning("chunks-uneven", { lengths }),
    ],
    gap: jump && readingWarning("numbering-jumps", { from: jump.from, to: jump.to }),
  };
}
