import { LumitauError } from "../../core/errors.js";
import { formatNumber } from "../../figures/format.js";

import {
  countValues,
  longAxes,
  shapeText,
  type StoredArray,
} from "../../io/arrays/stored-array.js";
import { tally, type ValueTally } from "../../io/arrays/tally.js";
import { openArrays } from "../../io/open-arrays.js";
import type { Roi } from "../../io/roi/decode.js";
import { chooseStack, seriesOf, type Series, type SeriesOptions } from "../../io/series.js";
import type { Source } from "../../io/source.js";
import { formatTime } from "../../lifetime/wording.js";
import { inFlags } from "../flags.js";
import { READING_OPTIONS } from "../reading-options.js";
import { attempt, counted, firstFew, type Description } from "./description.js";

/** A few seconds' reading, for all of a file's arrays together. */
const MAX_TALLIED_VALUES = 2 ** 28;

export async function describeImages(
  sources: readonly Source[],
  options: SeriesOptions,
): Promise<Description> {
  const { format, arrays } = await openArrays(sources);
  const chosen = await attempt(() => chooseStack(arrays, options));
  const series =
    chosen instanceof LumitauError
      ? chosen
      : await attempt(() => seriesOf(chosen, { ...options, force: true }));
  // That a flag must choose is worth knowing, and no failure. A flag that does not fit is one.
  const flagged = Object.keys(options).length > 0;
  if (
    series instanceof LumitauError &&
    series.code !== "ambiguous-input" &&
    (flagged || series.code !== "invalid-input")
  )
    throw series;

  const described = [];
  let budget = MAX_TALLIED_VALUES;
  for (const array of arrays) {
    const values = await tally(array, Math.min(budget, countValues(array.axes)));
    budget -= values.count;
    described.push({ lines: arrayLines(array, values), summary: arraySummary(array, values) });
  }
  const title = arrays.length > 1 ? `${format}, with ${arrays.length} arrays` : format;
  const lines = [title, ...firstFew(described.map((array) => array.lines.join("\n    ")))];
  const summary = { kind: "images", format, arrays: described.map((array) => array.summary) };
  if (series instanceof LumitauError) {
    const obstacle = inFlags(series.findings[0], READING_OPTIONS);
    return {
      lines: [...lines, `Not readable as a stack as it is. ${obstacle}`],
      summary: { ...summary, stack: null, obstacle },
    };
  }
  const { reading, findings } = series;
  const stack = stackSummary(series);
  const use =
    stack.frames < 3
      ? [
          "That is too few frames for a phase stack, which needs three. One image serves as a mask, labels, a dark frame or a map.",
        ]
      : [];
  return {
    lines: [...lines, reading, ...clockLines(series), ...use],
    summary: { ...summary, stack },
    // The lines say how the axes were read.
    findings: findings.filter(({ code }) => code !== "axes-inferred"),
  };
}

function clockLines({ pointTimesSeconds: times }: Series): string[] {
  return times
    ? [
        `By its planes' own times, the last point starts at ${formatNumber(times[times.length - 1])} s.`,
      ]
    : [];
}

export function stackSummary(series: Series) {
  const {
    reading: _reading,
    findings: _findings,
    notes: _notes,
    warnings: _warnings,
    readPoint: _readPoint,
    ...stack
  } = series;
  return stack;
}

function arraySummary(array: StoredArray, values: ValueTally) {
  const { name, pixelType, bitDepth, calibration } = array;
  const axes = longAxes(array);
  return {
    name,
    shape: axes.map(({ length }) => length),
    axes: axes.map((axis) => axis.name ?? null),
    pixelType,
    bitDepth,
    ...calibration,
    values,
  };
}

function arrayLines(array: StoredArray, values: ValueTally): string[] {
  const { name, pixelType, bitDepth } = array;
  const axes = longAxes(array);
  const names = axes.some((axis) => axis.name)
    ? ` (${axes.map((axis) => axis.name ?? "unnamed").join(", ")})`
    : "";
  const type = bitDepth ? `${bitDepth}-bit ${pixelType}` : pixelType;
  const heading = `${name ? `${name}: ` : ""}${shapeText(axes)}${names}, ${type}`;
  return [
    heading,
    ...valueLines(values, countValues(axes)),
    ...calibrationLines(array),
    ...timingLines(array),
  ];
}

function valueLines({ count, finite, minimum, maximum, sum }: ValueTally, total: number): string[] {
  if (count === 0) return [];
  if (finite === 0) return ["No value is finite"];
  if (total === 1) return [`Value ${formatNumber(sum, 7)}`];
  const subject = count < total ? `The first ${count} values run` : "Values";
  const gaps = finite < count ? `; ${count - finite} not finite` : "";
  return [
    `${subject} from ${formatNumber(minimum)} to ${formatNumber(maximum)}, mean ${formatNumber(sum / finite)}, sum ${formatNumber(sum, 9)}${gaps}`,
  ];
}

function calibrationLines({ calibration = {} }: StoredArray): string[] {
  const { pixelSize, zStepMicrometres, timeStepSeconds, originMillimetres } = calibration;
  const parts = [
    pixelSize &&
      `Pixels of ${formatNumber(pixelSize.xMicrometres)} × ${formatNumber(pixelSize.yMicrometres)} µm`,
    zStepMicrometres && `Slices ${formatNumber(zStepMicrometres)} µm apart`,
    timeStepSeconds && `Times ${formatNumber(timeStepSeconds)} s apart`,
    originMillimetres &&
      `First sample at (${originMillimetres.map((mm) => formatNumber(mm)).join(", ")}) mm`,
  ];
  return parts.filter((part) => typeof part === "string");
}

function timingLines({ timing = {} }: StoredArray): string[] {
  const {
    gateTimesSeconds: times,
    gateWidthsSeconds: widths,
    phasesDegrees: phases,
    frequencyHz,
    binWidthSeconds,
  } = timing;
  const parts = [
    binWidthSeconds && `Bins of ${formatTime(binWidthSeconds)}`,
    times && `Gates open from ${formatTime(times[0])} to ${formatTime(times[times.length - 1])}`,
    widths && `The first gate is ${formatTime(widths[0])} wide`,
    phases && `Phases from ${phases[0]}° to ${phases.at(-1)}°`,
    frequencyHz && `Modulated at ${frequencyHz} Hz`,
  ];
  return parts.filter((part) => typeof part === "string");
}

export function describeRois(rois: readonly Roi[]): Description {
  const regions = rois.map(({ name, type }) => ({ name, type }));
  const lines = firstFew(regions.map(({ name, type }) => `${name} (${type})`));
  return {
    lines: [counted(rois.length, "ImageJ ROI"), ...lines],
    summary: { kind: "regions", regions },
  };
}
