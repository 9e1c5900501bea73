// What the readers say of the files that they read.
import { findingIn, type Catalogue, type Entry } from "../core/findings.js";
import { option, words } from "../core/message.js";
import { quote } from "./text.js";

const AXIS_BASES = {
  option: "as given",
  metadata: "by the file's metadata",
  convention: "by the format's convention",
};

interface AxisReading {
  shape: number[];
  axes: string;
  basis: keyof typeof AXIS_BASES;
  points: number;
  frames: number;
  width: number;
  height: number;
}

export function describeAxes(v: AxisReading): string {
  const parts = `${v.points > 1 ? `${v.points} points of ` : ""}${v.frames} frame${v.frames > 1 ? "s" : ""}`;
  return `The shape ${v.shape.join("×") || "1"} is read as ${v.axes}, ${AXIS_BASES[v.basis]}: ${parts} of ${v.width}×${v.height} pixels.`;
}

const MAX_LISTED = 12;

/** The first few arrays, each with its shape. */
export function listArrays(arrays: readonly { name: string; shape: number[] }[]): string {
  const listed = arrays
    .slice(0, MAX_LISTED)
    .map(({ name, shape }) => `${name} (${shape.join("×") || "1"})`);
  if (arrays.length > MAX_LISTED) listed.push(`${arrays.length - MAX_LISTED} more`);
  return listed.join(", ");
}

const MISSING_FRAME = "so a frame may be missing, which would shift all that follow.";

const wordSides = (sidesMm: number[]) => sidesMm.map((mm) => Number(mm.toPrecision(4))).join(" × ");

const MESSAGES = {
  "axes-inferred": describeAxes,
  "array-chosen": (v: { name: string; others: { name: string; shape: number[] }[] }) =>
    `Read ${v.name}, and left out ${listArrays(v.others)}.`,
  "stack-maybe-transposed": (v: { axes: string; transposedAxes: string }) =>
    words`HDF5 does not say which axis is the rows. If MATLAB's h5write saved this, the image is transposed: set ${option("axes")} to ${v.transposedAxes}. If Python did, ${v.axes} confirms it.`,
  "image-maybe-transposed": () =>
    "Its last axis is read as the columns. If MATLAB's h5write saved it, it is transposed: use a MAT file instead.",

  "files-unnumbered": (v: { files: string[] }) =>
    `The files share no numbering, so they are read in this order: ${v.files.join(", ")}.`,
  "files-left-out": (v: { files: string[]; pattern: string }) =>
    `Left out ${v.files.join(", ")}, since the frames are named ${v.pattern}.`,
  "numbering-incomplete": (v: { grid: number[]; fileCount: number }) =>
    `Its names make a grid of ${v.grid.join("×")}, but there are ${v.fileCount} files, ${MISSING_FRAME}`,
  "numbering-jumps": (v: { from: string; to: string }) =>
    `The numbering jumps from ${v.from} to ${v.to}, ${MISSING_FRAME}`,

  "thumbnails-left-out": (v: { pages: number }) =>
    `Left out ${v.pages} of its pages, which are marked as thumbnails or masks.`,
  "orientation-ignored": () =>
    "Its orientation tag is ignored, as ImageJ does: rows are read as they are stored.",
  "imagej-calibration-ignored": () =>
    "The stored values are read, without ImageJ's calibration function.",
  "ome-set-incomplete": () =>
    "It is one of several files of an OME set, and only its own pages are read.",
  "tilt-ignored": () =>
    "Its axes are tilted against x, y and z. The tilt and the position are ignored.",

  "gates-exponential": () =>
    words`Its gates move in exponential steps, whose times it does not list. Give them with ${option("gateTimesSeconds")}.`,
  "option-only-for-counters": (v: { name: string }) =>
    words`${option(v.name)} has no effect, since this is not a photon counter's file.`,

  "roi-cut-off": (v: { roi: string; width: number; height: number }) =>
    `The ROI ${quote(v.roi)} reaches well past frames of ${v.width}×${v.height}, and is cut off. If the ROIs were drawn on a larger image, such as a figure, they all lie in the wrong place.`,
  "map-size-mismatch": (v: { mapSidesMm: number[]; domainSidesMm: number[] }) =>
    `By its own pixel size it covers ${wordSides(v.mapSidesMm)} mm, but it was stretched over the domain's ${wordSides(v.domainSidesMm)} mm.`,

  "unpaired-files-left-out": (v: { files: string[] }) =>
    `These files name no pair, and were left out: ${v.files.join(", ")}.`,
  "acquisitions-summed": (v: { first: number; last: number; total: number }) =>
    `Acquisitions ${v.first} to ${v.last} of ${v.total} were summed.`,
  "moments-unit-inferred": (v: { unitNs: number }) =>
    `By their size, the moments are in units of ${v.unitNs === 1e-3 ? "1 ps" : `${v.unitNs} ns`}, and not in the file's TimeUnit.`,
  "blank-curves-left-out": (v: { curves: number }) =>
    `Curves with blank gates were left out of the sums: ${v.curves}.`,
} satisfies Catalogue;

export const readingNote = (...entry: Entry<typeof MESSAGES>) => findingIn(MESSAGES, "note", entry);

export const readingWarning = (...entry: Entry<typeof MESSAGES>) =>
  findingIn(MESSAGES, "warning", entry);
