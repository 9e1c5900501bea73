import { concerning, LumitauError } from "../core/errors.js";
import { remarksOf, type Finding } from "../core/finding.js";
import type { NumericArray } from "../core/images.js";
import { option, words, type Message } from "../core/message.js";
import {
  axisLetters,
  decideAxes,
  findImageAxes,
  otherReading,
  transpositionWarning,
  type AxisRoles,
} from "./arrays/axes.js";
import { chooseArray, rankOf } from "./arrays/choose.js";
import { readGreyPlanes } from "./arrays/colour.js";
import { pointTimes, wholePoints } from "./arrays/cycles.js";
import { MAX_PLANES, MAX_POINT_BYTES, requireAtMost, requirePlaneSize } from "./arrays/limits.js";
import { allocatePixels, bytesPerValue } from "./arrays/pixel-types.js";
import { isInterleaved } from "./arrays/planes.js";
import { countValues, longAxes, type ArrayAxis, type StoredArray } from "./arrays/stored-array.js";
import { openCounterFile } from "./counters/open.js";
import { counterSeries } from "./counters/series.js";
import { gapError } from "./frame-names.js";
import { describeAxes, readingNote, readingWarning } from "./messages.js";
import { openArrays } from "./open-arrays.js";
import { requirePoint, type Series, type SeriesOptions } from "./series-types.js";
import type { Source } from "./source.js";
import { listOfSources, subjectOf } from "./sources.js";
import { timingOfFrames } from "./timing.js";

export type { Series, SeriesOptions };

/** Points that are interleaved pixel by pixel are kept in memory up to this size. */
const MAX_KEPT_BYTES = 2 ** 30;

/** More frames than this could be the rows of an array that was saved the other way round. */
const MAX_PLAIN_FRAMES = 16;

/**
 * Opens a file of frames, or the files of a folder, in any image format that lumitau reads.
 * A photon counter's bins are its frames, and its curve is an image of one pixel.
 *
 * @example
 * const series = await openSeries(sourceFromBlob("eye.tif", await openAsBlob("eye.tif")));
 * const { po2 } = await estimateOxygen(await series.readPoint(0), options);
 */
export async function openSeries(
  sources: Source | readonly Source[],
  options: SeriesOptions = {},
): Promise<Series> {
  for (const name of ["channel", "framesPerPoint", "bins", "scansPerPoint"] as const) {
    const value = options[name] ?? 1;
    if (!Number.isInteger(value) || value < 1) {
      throw new LumitauError(
        "invalid-option",
        words`${option(name)} is ${String(value)}, but must be a whole number from 1 up.`,
      );
    }
  }
  const subject = subjectOf(sources);
  const series = await concerning(subject, async () => {
    const counted = await openCounterFile(listOfSources(sources));
    if (counted) return counterSeries(counted, options);
    const { arrays } = await openArrays(sources);
    return seriesOf(chooseStack(arrays, options), options);
  });
  return { ...series, readPoint: (point) => concerning(subject, () => series.readPoint(point)) };
}

export function chooseStack(
  arrays: readonly StoredArray[],
  { dataset, channel }: SeriesOptions,
): StoredArray {
  if (dataset === undefined && arrays.length > 1 && arrays[0].channel !== undefined) {
    const chosen = arrays.find((array) => array.channel === channel);
    if (chosen) return chosen;
    const message = words`It has ${arrays.length} areas of the sensor. Choose one with ${option("channel")}, from 1 to ${arrays.length}.`;
    throw new LumitauError(channel === undefined ? "ambiguous-input" : "invalid-input", message);
  }
  const tests = [3, 2].map((rank) => (array: StoredArray) => rankOf(array) >= rank);
  return chooseArray(arrays, dataset, tests, words`Choose one with ${option("dataset")}.`);
}

export async function seriesOf(array: StoredArray, options: SeriesOptions): Promise<Series> {
  if (array.gap && !options.force) {
    throw gapError("refused", array.gap, words`Restore it, or give ${option("force")} if none is.`);
  }
  if (array.asOneRun && crossesFiles(array, options)) return seriesOf(array.asOneRun, options);
  const roles = decideAxes(
    array,
    array.channel === options.channel ? { ...options, channel: undefined } : options,
  );
  if (roles.x.run?.isJoined || roles.y.run?.isJoined)
    throw new LumitauError("invalid-input", "Its files differ in the size of their frames.");
  const findings: Finding[] = [];
  const kept = roles.frame && wholePoints(roles.frame, options, findings);
  const unused = (["bins", "scansPerPoint"] as const).filter((name) => options[name] !== undefined);
  const [width, height] = [roles.x.length, roles.y.length];
  const framesOnAxis = kept?.length ?? 1;
  const frames = options.framesPerPoint ?? framesOnAxis;
  if (framesOnAxis % frames !== 0) {
    const message = words`It has ${framesOnAxis} frames, which ${option("framesPerPoint")} ${frames} does not divide. Check for dropped frames.`;
    throw new LumitauError("invalid-input", message);
  }
  const planeAxes = roles.frame
    ? [...roles.points, { ...roles.frame, length: framesOnAxis }]
    : roles.points;
  const points = countValues(planeAxes) / frames;
  const valueBytes = bytesPerValue(array.pixelType);
  requirePlaneSize(width, height);
  requireAtMost(MAX_PLANES, frames * points, "frames");

  const stored = points > 1 && isInterleaved(roles) && !roles.colour ? keptInMemory(array) : array;
  const first =
    ((options.channel ?? 1) - 1) * (roles.channel?.stride ?? 0) +
    (kept?.skipped ?? 0) * (roles.frame?.stride ?? 0);
  const offsetsOf = (point: number, length = frames) =>
    Array.from({ length }, (_, i) => first + planeStart(point * frames + i, planeAxes));
  const read = (point: number, length?: number) =>
    readGreyPlanes(stored, roles, offsetsOf(point, length), colourRemedy(array, roles));
  // A colour picture is refused as such, before anyone counts its frames.
  if (roles.colour) await read(0, 1);

  const axes = axisLetters(array, roles);
  const shape = longAxes(array).map(({ length }) => length);
  const reading = { shape, axes, basis: roles.basis, points, frames, width, height };
  const worthNoting =
    roles.basis !== "option" &&
    (roles.points.length > 0 || (array.convention !== "pages" && framesOnAxis > MAX_PLAIN_FRAMES));
  const { pixelType, bitDepth, calibration } = array;
  const pointAxis =
    roles.points.length === 1 && frames === framesOnAxis ? roles.points[0] : undefined;
  const timeAxis = roles.points.length === 0 && points > 1 ? roles.frame : pointAxis;
  const { timeStepSeconds: step } = calibration ?? {};
  const statedStep =
    step && timeAxis?.name === "time" ? step * (pointAxis ? 1 : frames) : undefined;
  const times =
    pointAxis?.name === "z" ? {} : pointTimes(array, points, offsetsOf, statedStep, findings);
  const timed = array.timing && longAxes(array).find(({ name }) => name === "frame");
  if (timed && (timed !== roles.frame || frames !== timed.length)) {
    const name = timed === roles.frame ? "framesPerPoint" : "axes";
    findings.push(readingWarning("frames-overridden", { name, stated: timed.length, frames }));
  }
  return {
    width,
    height,
    frames,
    points,
    pixelType,
    bitDepth: bitDepth ?? 8 * valueBytes,
    saturation: bitDepth && 2 ** (pixelType.startsWith("int") ? bitDepth - 1 : bitDepth) - 1,
    pixelSize: roles.x === findImageAxes(array).x ? calibration?.pixelSize : undefined,
    ...times,
    pointSpacingMicrometres: pointAxis?.name === "z" ? calibration?.zStepMicrometres : undefined,
    timing: roles.frame?.name === "frame" ? timingOfFrames(array.timing, frames) : undefined,
    channel: roles.channel || array.channel ? options.channel : undefined,
    axes,
    reading: describeAxes(reading),
    otherReading: otherReading(array, roles),
    ...remarksOf([
      ...(array.findings ?? []),
      ...findings,
      ...(worthNoting ? [readingNote("axes-inferred", reading)] : []),
      ...(array.gap ? [array.gap] : []),
      ...transpositionWarning(array, roles),
      ...unused.map((name) => readingWarning("option-only-for-counters", { name })),
    ]),
    async readPoint(point) {
      requirePoint(point, points);
      if (width * height * frames * valueBytes > MAX_POINT_BYTES) {
        const message = words`${frames} frames of ${width}×${height} pixels are more than the 4 GiB that one point may have. If it is a series, give ${option("framesPerPoint")}.`;
        throw new LumitauError("too-large", message);
      }
      return { data: await read(point), width, height, frames };
    },
  };
}

/** Whether points of `framesPerPoint` frames run from one of a folder's files into the next. */
function crossesFiles(array: StoredArray, options: SeriesOptions): boolean {
  const { framesPerPoint, axes } = options;
  if (framesPerPoint === undefined || axes !== undefined) return false;
  const joined = array.asOneRun?.axes.find(({ run }) => run?.isJoined);
  if (!joined) return false;
  if (joined.run?.isNumbered) return true;
  const holdsPoints = ({ length }: ArrayAxis) => length % framesPerPoint === 0;
  const { x, y } = findImageAxes(array);
  return (
    holdsPoints(joined) &&
    !array.axes.some(
      (axis) => axis !== x && axis !== y && axis.name !== "channel" && holdsPoints(axis),
    )
  );
}

/** Where a plane starts, counting planes along `axes` with the last fastest. */
function planeStart(plane: number, axes: readonly ArrayAxis[]): number {
  let offset = 0;
  for (const { length, stride } of axes.toReversed()) {
    offset += (plane % length) * stride;
    plane = Math.floor(plane / length);
  }
  return offset;
}

function colourRemedy(array: StoredArray, roles: AxisRoles): Message {
  const asFrames = roles.frame
    ? ""
    : words`, or set ${option("axes")} to ${axisLetters(array, roles).replace("c", "f")} if they are frames after all`;
  return words`Choose a colour with ${option("channel")}${asFrames}.`;
}

/** Spares a pass through the whole file for each point. */
function keptInMemory(array: StoredArray): StoredArray {
  const length = countValues(array.axes);
  if (length * bytesPerValue(array.pixelType) > MAX_KEPT_BYTES) return array;
  let kept: Promise<NumericArray> | undefined;
  const readAll = async () => {
    const values = allocatePixels(array.pixelType, length);
    await array.fill(values, 0);
    return values;
  };
  return {
    ...array,
    async fill(target, start) {
      target.set((await (kept ??= readAll())).subarray(start, start + target.length));
    },
  };
}
