// What the oxygen screen shows. Each step is kept, so that a change redoes only those after it.
import { concerning } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import type { Image, Stack } from "../../core/images.js";
import type { RunOptions } from "../../core/run.js";
import { spreadOf, type ColourMapName, type Range } from "../../figures/index.js";
import { findCommand, type Job } from "../../jobs/job.js";
import { parseSettings } from "../../jobs/options.js";
import { openAcquisition, type Acquisition } from "../../jobs/oxygen/acquisition.js";
import { withFileSettings } from "../../jobs/oxygen/file-settings.js";
import { holdsPointDecays } from "../../jobs/oxygen/point-input.js";
import { PointRecords } from "../../jobs/oxygen/point-records.js";
import { pointAxisOf, type Geometry } from "../../jobs/oxygen/geometry.js";
import { mapAxes } from "../../jobs/oxygen/main-figure.js";
import type { OxygenValues } from "../../jobs/oxygen/options.js";
import {
  estimatePoint,
  estimatePoints,
  mapNames,
  type PointResult,
} from "../../jobs/oxygen/points.js";
import type { Quantity } from "../../jobs/oxygen/quantity.js";
import { rowsOf, type Row } from "../../jobs/oxygen/regions-table.js";
import { checkSettings, optionsFromSettings } from "../../jobs/oxygen/settings.js";
import { inspectPixel, type Maps, type PixelView } from "../../lifetime/index.js";
import type { SmoothingOptions } from "../../lifetime/smoothing/types.js";
import type { Context } from "../lanes/protocol.js";
import type { Work } from "../project/files.js";
import { withoutSmoothing } from "../project/jobs.js";
import { paint, type Colouring } from "../views/paint.js";
import { distributionsOf, shadeAround, type Distributions } from "./distributions.js";
import { findingsOnMaps } from "./map-findings.js";
import { Memo } from "./memo.js";
import { openerOf } from "./outputs.js";

export type Layer = keyof Maps;

export interface OxygenRequest extends Work {
  /** The same job with another method. */
  compared?: Job;
  /** Of a series, counted from 0. By default, the first that is not refused. */
  point?: number;
  /** The main map stands in for one that the result lacks. */
  layer: Layer;
  colourMap: ColourMapName;
  ranges: Partial<Record<string, Range>>;
  pixel?: { column: number; row: number };
  /** The name of the region that the histogram and the phasor plot describe. */
  region?: string;
  /** A slider is moving, so `rls` may leave out the pixel and the phasor plot. */
  isBrief: boolean;
}

export interface ShownMap {
  image: Image;
  picture: ImageData;
  smoothing: SmoothingOptions;
}

export interface InspectedPixel extends PixelView {
  column: number;
  row: number;
  isDecay: boolean;
  /** The main map's value there, and its standard deviation. */
  estimate: [number, number];
}

export interface OxygenView extends Colouring, Distributions {
  findings: Finding[];
  quantity: Quantity;
  /** What the file holds, in words. */
  stack: string;
  geometry: Geometry;
  point: number;
  axes: ReturnType<typeof mapAxes>;
  pointAxis: ReturnType<typeof pointAxisOf>;
  layers: Layer[];
  layer: Layer;
  maps: ShownMap[];
  field: Row;
  rows: Row[];
  /** The chosen region's name, if there is one of that name, and a veil over all else. */
  region?: { name: string; veil: ImageData };
  pixel?: InspectedPixel;
  isBrief: boolean;
}

interface Frames {
  stack: Stack;
  blank?: Stack;
}

interface Estimated {
  result: PointResult;
  records: PointRecords;
}

const acquisitions = new Memo<Acquisition>();
const stacks = new Memo<Frames>();
const estimates = [new Memo<Estimated>(), new Memo<Estimated>()];
const distributions = new Memo<Distributions>();
const firstPoints = new Memo<number>();
const automaticRanges = new Memo<Range>();

function valuesOf({ command, inputs, settings }: Job): OxygenValues {
  const values = parseSettings(findCommand(command).options, settings) as OxygenValues;
  checkSettings(command === "oxygen" ? "po2" : "lifetime", inputs[0], values);
  return values;
}

async function estimate(
  acquisition: Acquisition,
  { stack, blank }: Frames,
  job: Job,
  run: RunOptions,
  only?: Layer[],
) {
  const { values } = withFileSettings(valuesOf(job), acquisition.series);
  const options = { ...acquisition.options, ...optionsFromSettings(values), blank, ...run };
  const result = await concerning(acquisition.path, () => estimatePoint(stack, options, only));
  const records = new PointRecords(acquisition);
  await records.add(result);
  return { result, records };
}

function unsmoothedPoints(acquisition: Acquisition, run: RunOptions) {
  return estimatePoints({ ...acquisition, options: { ...acquisition.options, method: "ls" } }, run);
}

/** A blink at the start must not hide a whole series. */
async function firstSoundPoint(acquisition: Acquisition, run: RunOptions): Promise<number> {
  if (acquisition.geometry.points === 1) return 0;

  let point = 0;
  for await (const result of unsmoothedPoints(acquisition, run)) {
    if (!("refusal" in result)) break;
    point++;
  }
  return point;
}

async function inspect(
  { options }: Acquisition,
  { stack, blank }: Frames,
  result: PointResult,
  pixel: OxygenRequest["pixel"],
) {
  if (!pixel || pixel.column >= stack.width || pixel.row >= stack.height) return undefined;
  const at = (map?: Image) => map?.data[pixel.row * stack.width + pixel.column] ?? NaN;
  const { po2, po2Sd, lifetime, lifetimeSd } = result;
  return {
    ...pixel,
    ...(await inspectPixel(stack, result, { ...pixel, dark: options.dark, blank })),
    isDecay: options.decay !== undefined,
    estimate: [at(po2 ?? lifetime), at(po2Sd ?? lifetimeSd)],
  } satisfies InspectedPixel;
}

function describeStack({ series: { width, height, frames, points, pixelType } }: Acquisition) {
  return `${width}×${height} pixels, ${frames} frames${points > 1 ? ` at ${points} points` : ""}, ${pixelType}`;
}

/** Whether the input is fitted point by point. A photon counter's file may hold curves or images. */
export function holdsPoints({ job, files }: Work): Promise<boolean> {
  return holdsPointDecays(job.inputs[0], valuesOf(job), openerOf(files));
}

export async function viewOxygen(request: OxygenRequest, { run }: Context): Promise<OxygenView> {
  const { job, files, compared, colourMap } = request;
  const values = valuesOf(job);
  const source = [withoutSmoothing(job), files];
  const acquisition = await acquisitions.get(source, () =>
    openAcquisition(job.inputs[0], values, openerOf(files), run),
  );
  const { quantity, geometry, options } = acquisition;
  const wanted =
    request.point ?? (await firstPoints.get(source, () => firstSoundPoint(acquisition, run)));
  const point = Math.min(wanted, geometry.points - 1);
  const frames = await stacks.get([source, point], async () => ({
    stack: await acquisition.readPoint(point),
    blank: await acquisition.readBlank(point),
  }));
  const layers = mapNames(options);
  const layer = layers.includes(request.layer) ? request.layer : quantity;
  const onlyFor = ({ settings }: Job) =>
    request.isBrief && settings.method === "rls" ? [layer] : undefined;
  const all: Estimated[] = [];
  for (const [side, each] of (compared ? [job, compared] : [job]).entries()) {
    all.push(
      await estimates[side].get([each, files, point, onlyFor(each)], () =>
        estimate(acquisition, frames, each, run, onlyFor(each)),
      ),
    );
  }

  const [{ result, records }] = all;
  const isBrief = onlyFor(job) !== undefined;
  const images = all.map((each) => each.result[layer] as Image);
  // It stays as it is from point to point, so that their colours can be compared.
  const automatic = async () =>
    (layer === quantity && records.robustRange) || (await spreadOf(images[0].data)).robustRange;
  const range =
    request.ranges[layer] ?? (await automaticRanges.get([job, files, layer], automatic));
  const maps = [];
  for (const [side, image] of images.entries()) {
    maps.push({
      image,
      picture: await paint(image, { colourMap, range }),
      smoothing: all[side].result.settings.smoothing,
    });
  }
  const region = options.regions?.find(({ name }) => name === request.region);
  return {
    quantity,
    stack: describeStack(acquisition),
    geometry,
    point,
    axes: mapAxes(geometry),
    pointAxis: pointAxisOf(geometry),
    layers,
    layer,
    colourMap,
    range,
    maps,
    field: result.field,
    rows: rowsOf(result),
    region: region && { name: region.name, veil: shadeAround(region, geometry) },
    pixel: isBrief ? undefined : await inspect(acquisition, frames, result, request.pixel),
    isBrief,
    ...(await distributions.get(
      [job, compared, files, point, layer, range, region?.name, isBrief],
      () => distributionsOf(images, range, result, region),
    )),
    findings: findingsOnMaps(
      acquisition,
      all.map((each) => each.records),
    ),
  };
}

/** The regions' rows at each point of a series; none at a refused one. Smoothing has no part in them. */
export async function followCourse({ job, files }: Work, { run }: Context): Promise<Row[][]> {
  const acquisition = await openAcquisition(job.inputs[0], valuesOf(job), openerOf(files), run);
  const byPoint = [];
  for await (const result of unsmoothedPoints(acquisition, run)) {
    byPoint.push("refusal" in result ? [] : rowsOf(result));
  }
  return byPoint;
}
