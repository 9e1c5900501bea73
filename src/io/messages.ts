// What the readers say of the files that they read.
import { findingIn, type Catalogue, type CatalogueEntry } from "../core/findings.js";
import { option, words } from "../core/message.js";
import { significant } from "../core/numbers.js";
import { listFirst } from "../core/wording.js";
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
  const names = arrays.map(({ name, shape }) => `${name} (${shape.join("×") || "1"})`);
  return listFirst(names, MAX_LISTED);
}

const MISSING_FRAME = "so a frame may be missing, which would shift all that follow.";

interface CyclePlace {
  /** In the run, counted from 1. */
  firstFrame: number;
  frames: number;
  length: number;
}

const midCycle = (v: CyclePlace) =>
  `Its first frame is number ${v.firstFrame} of the run, which is step ${((v.firstFrame - 1) % v.frames) + 1} of a cycle of ${v.frames}`;
const AS_STORED = words`If a cycle starts with the file, ${option("axes")} reads the frames as stored.`;

const wordSides = (sidesMm: number[]) => sidesMm.map((mm) => significant(mm, 4)).join(" × ");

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
    "It is one of several files of an OME set, and only the pages at hand are read. Their folder gives them all.",
  "ome-set-read": (v: { fileCount: number; leftOut: string[] }) =>
    `Its ${v.fileCount} files are arranged by their OME description${v.leftOut.length > 0 ? `, which leaves out ${v.leftOut.join(", ")}` : ""}.`,
  "planes-outnumber-header": (v: { letter: string; stated: number; size: number }) =>
    `Its header has Size${v.letter} ${v.stated}, but its planes have ${v.size} ${{ C: "channels", Z: "slices" }[v.letter] ?? "times"}, and are read by those.`,
  "pages-placed-by-tags": (v: { described: number; pages: number }) =>
    `Its OME description counts ${v.described} of its ${v.pages} pages, so they are read by Micro-Manager's own indices.`,
  "pages-undescribed": (v: { described: number; pages: number }) =>
    `Its OME description counts only ${v.described} of its ${v.pages} pages, and the rest are left out. If it omits a channel, the frames are mixed: save the stack again with the right axes.`,
  "frame-size-contradicted": (v: { stated: number[]; width: number; height: number }) =>
    `Its OME description has frames of ${v.stated.join("×")} pixels, but its pages have ${v.width}×${v.height}. If they were binned, its pixel size is wrong too.`,
  "channels-contradicted": (v: { saved: number; shown: number; channels: number }) =>
    `ScanImage's header and the pages' frame numbers differ on the channels: ${v.saved} and ${v.shown}. It is read as ${v.channels}.`,
  "run-stopped-early": (v: { planned?: number; held: number; used: number }) =>
    `The run stopped early, after ${v.held}${v.planned ? ` of ${v.planned}` : ""} planes.${v.used < v.held ? ` ${v.held - v.used} of them complete no point, and are left out.` : ""}`,
  "frames-missing": (v: { planned: number; length: number }) =>
    words`Along the frames, its description counts ${v.planned} images, but it has pages for ${v.length}. If it is a series that stopped early, give ${option("framesPerPoint")}.`,
  "starts-mid-cycle": (v: CyclePlace & { skipped: number; last: number }) =>
    words`${midCycle(v)}. To keep whole cycles, the first ${v.skipped}${v.last > 0 ? ` and the last ${v.last}` : ""} are left out. ${AS_STORED}`,
  "no-whole-cycle": (v: CyclePlace) =>
    words`${midCycle(v)}, so its ${v.length} frames hold no whole cycle. Give the folder of the run's files, and ${option("framesPerPoint")}. ${AS_STORED}`,
  "first-frame-ignored": (v: CyclePlace) => `${midCycle(v)}, but is taken to start one.`,
  "ends-mid-cycle": (v: { frames: number; last: number }) =>
    `The run ends within a cycle of ${v.frames} frames, whose ${v.last} are left out.`,
  "chunks-joined": (v: { fileCount: number; length: number }) =>
    `${v.fileCount} files are read end to end, as one run of ${v.length}.`,
  "chunks-uneven": (v: { lengths: number[] }) =>
    `Its files are read end to end, but their lengths differ (${v.lengths.slice(0, MAX_LISTED).join(", ")}), ${MISSING_FRAME}`,
  "chunks-unsplit": (v: { length: number }) =>
    words`Its files differ in their number of frames, as the chunks of one run do. If they are that, give ${option("framesPerPoint")} to split its ${v.length} frames into points.`,
  "frames-overridden": (v: { name: string; stated: number; frames: number }) =>
    words`The file states ${v.stated} phases, gates or bins for each point, but ${option(v.name)} reads it otherwise, as ${v.frames} frames.`,
  "plane-times-used": (v: { statedStepSeconds: number; stepSeconds: number }) =>
    `Its header puts the points ${significant(v.statedStepSeconds, 4)} s apart, but its planes' own times are used, which average ${significant(v.stepSeconds, 4)} s apart.`,
  "plane-times-unordered": (v: { point: number }) =>
    `Its planes' own times do not rise at point ${v.point}, so they are not used.`,
  "modulo-mismatch": (v: { steps: number; size: number }) =>
    words`Its modulo annotation has ${v.steps} steps, which do not divide the ${v.size} planes of its axis, so it is ignored. Check ${option("framesPerPoint")} and the frames' timing.`,
  "modulo-end-excluded": (v: { steps: number; size: number; end: number }) =>
    `Its modulo annotation has one step more than its ${v.size} planes allow, so it is read as ${v.steps} steps that stop before its End of ${v.end}.`,
  "modulo-unit-unknown": (v: { type: string; unit: string; first: number; last: number }) =>
    words`Its ${v.type} axis runs from ${v.first} to ${v.last} in ${v.unit ? `the unknown unit ${quote(v.unit)}` : "no stated unit"}, so those values are not used. Give ${option(v.type === "phase" ? "phasesDegrees" : "gateTimesSeconds")}.`,
  "phases-taken-as-degrees": (v: { first: number; last: number }) =>
    `Its phases of ${v.first} to ${v.last} have no unit, and are taken as degrees.`,
  "nifti-offset-raised": (v: { stated: number; offset: number }) =>
    `Its header puts the values at byte ${v.stated}, which NIfTI defines to mean ${v.offset}.`,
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
  "wavelength-measured": (v: { nominalNm: number; meanNm: number; rangeNm: number[] }) =>
    `The nominal ${v.nominalNm} nm was measured as ${v.rangeNm[0] < v.rangeNm[1] ? `${v.rangeNm.join(" to ")} nm, whose mean of ${v.meanNm} nm` : `${v.meanNm} nm, which`} is used.`,
  "acquisition-times-unordered": (v: { frame: number }) =>
    words`Its times do not rise at acquisition ${v.frame}, as when each block has its own clock. ${option("intervalSeconds")} replaces them.`,
  "moments-unit-inferred": (v: { unitNs: number }) =>
    `By their size, the moments are in units of ${v.unitNs === 1e-3 ? "1 ps" : `${v.unitNs} ns`}, and not in the file's TimeUnit.`,
  "blank-curves-left-out": (v: { curves: number }) =>
    `Curves with blank gates were left out of the sums: ${v.curves}.`,
} satisfies Catalogue;

export const readingNote = (...entry: CatalogueEntry<typeof MESSAGES>) =>
  findingIn(MESSAGES, "note", entry);

export const readingWarning = (...entry: CatalogueEntry<typeof MESSAGES>) =>
  findingIn(MESSAGES, "warning", entry);

export const readingError = (...entry: CatalogueEntry<typeof MESSAGES>) =>
  findingIn(MESSAGES, "error", entry);
