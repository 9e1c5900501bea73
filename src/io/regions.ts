import { concerning, LumitauError } from "../core/errors.js";
import { sentenceOf, type Finding } from "../core/finding.js";
import type { Region, Size } from "../core/images.js";
import { option, render, words } from "../core/message.js";
import { expandRuns } from "../wasm/codecs.js";
import { withWorkspace } from "../wasm/workspace.js";
import { requireAtMost } from "./arrays/limits.js";
import { requireShape } from "./binary.js";
import { readImage } from "./image.js";
import { runsByLabel } from "./labels.js";
import { readingWarning } from "./messages.js";
import { listOfSources, subjectOf } from "./sources.js";
import { readRois } from "./roi/read.js";
import { reachesPast, runsOf } from "./roi/runs.js";
import type { Source } from "./source.js";
import { quote } from "./text.js";

/** The size of the frames that the regions lie on, and names for labels. */
export interface RegionOptions extends Size {
  /** By label, such as `{ 1: "artery" }`. Label 0 is a region only if it is named here. */
  names?: Readonly<Record<number | string, string>>;
  /** Hears of signs that the regions were drawn on another image, or may be transposed. */
  onWarning?: (message: string, finding: Finding) => void;
}

interface NamedRuns {
  name: string;
  runs: Uint32Array;
}

/** Of all regions together, since they may overlap. */
const MAX_PIXELS = 2 ** 28;

/**
 * Reads regions from a label image, an ImageJ `.roi` file, a `RoiSet.zip` or a folder of ROIs.
 * An ROI has the pixels that ImageJ measures. A label with no name is called by its number.
 *
 * @example
 * const regions = await readRegions(sourceFromBlob("RoiSet.zip", blob), { width: 600, height: 485 });
 */
export async function readRegions(
  sources: Source | readonly Source[],
  options: RegionOptions,
): Promise<Region[]> {
  requireShape([options.width, options.height]);
  return concerning(subjectOf(sources), async () => {
    const files = listOfSources(sources);
    const regions = (await roiRuns(files, options)) ?? (await labelRuns(files[0], options));
    let total = 0;
    for (const { runs } of regions)
      total = runs.reduce((sum, index, i) => (i % 2 ? sum + index : sum - index), total);
    requireAtMost(MAX_PIXELS, total, "pixels in its regions");
    return withWorkspace((workspace) =>
      withDistinctNames(regions).map(({ name, runs }) => ({
        name,
        pixels: workspace.scope(() => workspace.copyOut(expandRuns(workspace, runs))),
      })),
    );
  });
}

function warn({ onWarning }: RegionOptions, finding: Finding): void {
  onWarning?.(render(sentenceOf(finding)), finding);
}

async function roiRuns(
  files: readonly Source[],
  options: RegionOptions,
): Promise<NamedRuns[] | undefined> {
  const rois = await readRois(files);
  if (rois && Object.keys(options.names ?? {}).length > 0) {
    throw new LumitauError(
      "invalid-input",
      words`${option("names")} is for a label image, but these are ROIs, which have their own names.`,
    );
  }
  const cutOff = rois?.find(({ shape }) => reachesPast(shape, options));
  if (cutOff) {
    const { width, height } = options;
    warn(options, readingWarning("roi-cut-off", { roi: cutOff.name, width, height }));
  }
  return rois?.map(({ name, shape }) => {
    const runs = runsOf(shape, options);
    if (runs.length > 0) return { name, runs };
    const message = `The ROI ${quote(name)} has no pixel inside frames of ${options.width}×${options.height}. Draw it on an image of that size.`;
    throw new LumitauError("invalid-input", message);
  });
}

async function labelRuns(source: Source, options: RegionOptions): Promise<NamedRuns[]> {
  const { width, height, names = {} } = options;
  const image = await readImage(source);
  if (image.width !== width || image.height !== height) {
    const message = `It has ${image.width}×${image.height} pixels, but the frames have ${width}×${height}. Draw the labels on an image of that size.`;
    throw new LumitauError("invalid-input", message);
  }
  for (const finding of image.findings) if (finding.severity === "warning") warn(options, finding);
  const labels = (await runsByLabel(image)).filter(
    ([label]) => label !== 0 || Object.hasOwn(names, 0),
  );
  if (labels.length === 0)
    throw new LumitauError("invalid-input", "All its labels are 0, so it marks no region.");
  return labels.map(([label, runs]) => ({ name: names[label] ?? String(label), runs }));
}

/** ImageJ allows two ROIs of one name, and tells them apart in the same way when it saves them. */
function withDistinctNames(regions: readonly NamedRuns[]): NamedRuns[] {
  const taken = new Set(regions.map(({ name }) => name));
  const repeats = new Map<string, number>();
  return regions.map(({ name, runs }) => {
    let repeat = (repeats.get(name) ?? -1) + 1;
    while (repeat > 0 && taken.has(`${name}-${repeat}`)) repeat++;
    repeats.set(name, repeat);
    return { name: repeat > 0 ? `${name}-${repeat}` : name, runs };
  });
}
