// Optical sections, each reduced to one line, set side by side.
import { LumitauError } from "../core/errors.js";
import type { Finding, Remarks } from "../core/finding.js";
import { Findings } from "../core/findings.js";
import type { Image, Stack } from "../core/images.js";
import { option, words } from "../core/message.js";
import { allocatePatch, filterPlane, type Patch } from "../wasm/lifetime/resample.js";
import type { Workspace } from "../wasm/workspace.js";
import { withCompute, type Compute } from "../workers/compute.js";
import { badOption } from "./bad-option.js";
import { checkAcquisition, checkStack, requireSameSize } from "./check.js";
import { surveyDecays } from "./decays/planes.js";
import { copyWindow, readWindow, type PixelWindow } from "./frames/frames.js";
import { MESSAGES, type LifetimeFindings } from "./messages.js";
import type { AcquisitionOptions } from "./options.js";
import { correctPhaseStack } from "./phases/correct.js";
import { calibrationFrom } from "./phases/reference.js";
import { reportMisfit } from "./regions/verdict.js";
import type { DepthBand, Calibration, Corrections, EnFaceStack } from "./results.js";

type Shape = Omit<Stack, "data">;

interface Section {
  /** The band's sum in each frame. Absent if the section was refused. */
  lines?: Float32Array[];
  corrections: Omit<Corrections, "calibration">;
  refusal?: Finding;
  warning?: Finding;
}

type SectionOptions = AcquisitionOptions & { calibration?: Calibration };

function checkBand(band: DepthBand): void {
  const { axis, first, last } = band ?? {};
  const ordered = [first, last].every(Number.isInteger) && first >= 0 && first <= last;
  if (ordered && (axis === "x" || axis === "y")) return;
  const remedy = "Give an axis, x or y, and the band's first and last index, counted from 0.";
  throw badOption("enFace", `${axis}=${first}:${last}`, remedy);
}

function bandWindow(
  { axis, first, last }: DepthBand,
  { width, height }: Omit<Shape, "frames">,
): PixelWindow {
  const [length, lines] = axis === "x" ? [width, "columns"] : [height, "rows"];
  if (last >= length) {
    const fault = words`${option("enFace")} reaches ${axis} = ${last}, but a section's ${lines} are 0 to ${length - 1}.`;
    throw new LumitauError("invalid-input", fault);
  }
  const depth = last - first + 1;
  return axis === "x"
    ? { column: first, row: 0, width: depth, height }
    : { column: 0, row: first, width, height: depth };
}

/** Each of a line's values is `scale` times the sum across the band. */
function sumAcross(
  workspace: Workspace,
  band: Patch,
  axis: DepthBand["axis"],
  scale = 1,
): Float32Array {
  const line =
    axis === "x"
      ? allocatePatch(workspace, 1, band.height)
      : allocatePatch(workspace, band.width, 1);
  const taps = Array<number>(axis === "x" ? band.width : band.height).fill(scale);
  filterPlane(workspace, band, { axis, taps }, line);
  return workspace.copyOut(line.values);
}

/** A missing line is NaN. */
function sideBySide(
  target: Float32Array,
  lines: (Float32Array | undefined)[],
  axis: DepthBand["axis"],
) {
  const length = target.length / lines.length;
  target.fill(NaN);
  for (const [index, line] of lines.entries()) {
    if (axis === "y") target.set(line ?? [], index * length);
    else line?.forEach((value, row) => (target[row * lines.length + index] = value));
  }
  return target;
}

/** Only the corrections, since the frames will be summed before they are fitted. */
async function correctSection(
  compute: Compute,
  stack: Stack,
  options: SectionOptions,
  findings: LifetimeFindings,
) {
  if (options.decay) {
    const { frames, clippedPixels } = await surveyDecays(compute, stack, options, findings);
    return { frames, corrections: { clippedPixels } };
  }
  const known = options.calibration ?? { offsetDegrees: options.phaseOffsetDegrees ?? 0 };
  const corrected = await correctPhaseStack(compute, stack, options, known, findings);
  reportMisfit([corrected], findings);
  return { frames: corrected.projection.frames, corrections: corrected.corrections };
}

async function reduceSection(
  compute: Compute,
  stack: Stack,
  band: DepthBand,
  options: SectionOptions,
): Promise<Section> {
  const { workspace } = compute;
  const window = bandWindow(band, stack);
  const findings = new Findings(MESSAGES, options.force);
  try {
    const { frames, corrections } = await correctSection(compute, stack, options, findings);
    const lines = Array.from({ length: stack.frames }, (_, frame) =>
      workspace.scope(() =>
        sumAcross(workspace, readWindow(workspace, frames, frame, window), band.axis),
      ),
    );
    const warning = findings.list.find(({ severity }) => severity === "warning");
    return { lines, corrections, warning };
  } catch (error) {
    if (!(error instanceof LumitauError) || error.code !== "refused") throw error;
    return { corrections: { clippedPixels: 0 }, refusal: error.findings[0] };
  }
}

/** A blink should cost one line, not the map. But a fault in half of the sections is in them all. */
function reportSections(sections: Section[]): Remarks {
  const findings = new Findings(MESSAGES);
  const count = (test: (section: Section) => unknown) => ({
    count: sections.filter(test).length,
    sections: sections.length,
  });
  const [refused, doubtful] = (["refusal", "warning"] as const).map((kind) => {
    const index = sections.findIndex((section) => section[kind]);
    const cause = sections[index]?.[kind];
    return cause && { ...count((section) => section[kind]), first: index + 1, cause };
  });
  if (refused && 2 * refused.count >= sections.length) findings.refuse("sections-refused", refused);
  const kinds = [
    ["clippedPixels", "sections-clipped"],
    ["shifts", "sections-aligned"],
    ["fading", "sections-faded"],
  ] as const;
  for (const [kind, code] of kinds) {
    const values = count(({ corrections }) => corrections[kind]);
    if (values.count > 0) findings.note(code, values);
  }
  if (refused) findings.warn("sections-left-out", refused);
  if (doubtful) findings.warn("sections-doubtful", doubtful);
  return findings.remarks();
}

/** The instrument's maps, averaged across the band. Every section was seen through the same ones. */
function calibrationEnFace(
  workspace: Workspace,
  calibration: Calibration,
  band: DepthBand,
  section: Shape,
  map: Shape,
): Calibration {
  const { phaseMaps, modulationMap, ...rest } = calibration;
  const count = band.axis === "x" ? map.width : map.height;
  const depth = band.last - band.first + 1;
  const reduce = (image: Image, scale = 1): Image => {
    requireSameSize(image, section, "The reference, which varies across the field,");
    const window = bandWindow(band, image);
    const patch = allocatePatch(workspace, window.width, window.height);
    copyWindow(workspace.view(patch.values), image, window);
    const lines = Array<Float32Array>(count).fill(
      sumAcross(workspace, patch, band.axis, scale / depth),
    );
    const data = sideBySide(new Float32Array(map.width * map.height), lines, band.axis);
    return { data, width: map.width, height: map.height };
  };
  if (!phaseMaps) return rest;
  const reach = Math.sqrt(phaseMaps.sharedPixels);
  return {
    ...rest,
    ...(modulationMap && { modulationMap: reduce(modulationMap) }),
    phaseMaps: {
      cosine: reduce(phaseMaps.cosine),
      sine: reduce(phaseMaps.sine),
      variance: reduce(phaseMaps.variance, Math.min(1, reach / depth)),
      sharedPixels: reach * count,
    },
  };
}

/**
 * Sums a band of depth in each optical section, and sets the sections side by side as one stack.
 * Each section is corrected by itself, and only one is held at a time. Give the result to
 * `estimateOxygen` with the same options, and with `pixelAspect` if lines and pixels differ in spacing.
 *
 * @example
 * const retina = await assembleEnFace(sections, { axis: "x", first: 40, last: 80 }, options);
 * const { po2 } = await estimateOxygen(retina, { ...options, pixelAspect: 0.5 });
 */
export async function assembleEnFace(
  sections: Iterable<Stack> | AsyncIterable<Stack>,
  band: DepthBand,
  options: AcquisitionOptions,
): Promise<EnFaceStack> {
  checkAcquisition(options);
  checkBand(band);
  if (!(Symbol.iterator in Object(sections) || Symbol.asyncIterator in Object(sections))) {
    throw new LumitauError(
      "invalid-input",
      "The sections must be a list, or an iterator, of stacks.",
    );
  }
  // The caller alone knows how many sections there are, so progress is theirs to report.
  return withCompute({ ...options, onProgress: undefined }, async (compute) => {
    const { workspace } = compute;
    const reference = options.decay ? undefined : options.reference;
    const calibration = reference && (await calibrationFrom(compute, reference, options));
    const reduced: Section[] = [];
    let shape: Shape | undefined;
    for await (const stack of sections) {
      const subject = `Section ${reduced.length + 1}`;
      checkStack(stack, subject);
      const { width, height, frames } = stack;
      shape ??= { width, height, frames };
      if (width !== shape.width || height !== shape.height || frames !== shape.frames) {
        const sizes = `${width}×${height}×${frames}, but the first is ${shape.width}×${shape.height}×${shape.frames}`;
        throw new LumitauError("invalid-input", `${subject} is ${sizes}. They must match.`);
      }
      reduced.push(
        await workspace.scopeAsync(() =>
          reduceSection(compute, stack, band, { ...options, calibration }),
        ),
      );
    }
    if (!shape) throw new LumitauError("invalid-input", "There are no sections.");
    const findings = reportSections(reduced);
    const map = { ...shape, [band.axis === "x" ? "width" : "height"]: reduced.length };
    const pixels = map.width * map.height;
    const data = new Float32Array(pixels * map.frames);
    for (let frame = 0; frame < map.frames; frame++) {
      const lines = reduced.map((section) => section.lines?.[frame]);
      sideBySide(data.subarray(frame * pixels, (frame + 1) * pixels), lines, band.axis);
    }
    const enFace = {
      band: { axis: band.axis, first: band.first, last: band.last },
      sections: reduced.map(({ corrections }) => corrections),
      ...(calibration && {
        calibration: calibrationEnFace(workspace, calibration, band, shape, map),
      }),
      ...findings,
    };
    return { ...map, data, enFace };
  });
}
