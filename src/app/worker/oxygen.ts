// What the oxygen screen shows. Each step is kept, so that a change redoes only those after it.
import type { Acquisition } from "../../commands/oxygen/acquisition.js";
import { openAcquisition } from "../../commands/oxygen/open-acquisition.js";
import { withFileSettings } from "../../commands/oxygen/file-settings.js";
import { PointRecords } from "../../commands/oxygen/point-records.js";
import { estimatePoint, estimatePoints, mapNames } from "../../commands/oxygen/points.js";
import { optionsFromSettings } from "../../commands/oxygen/settings.js";
import type { Job } from "../../commands/run-command.js";
import { concerning } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import type { Image, Region, Stack } from "../../core/images.js";
import type { RunOptions } from "../../core/run.js";
import { packColour } from "../../figures/colour-maps.js";
import type { DensityPanel, HistogramPanel, PlotPanel } from "../../figures/figure.js";
import { spreadOf, type ColourMapName, type Range } from "../../figures/index.js";
import { inspectPixel, type Component } from "../../lifetime/index.js";
import type { SmoothingOptions } from "../../lifetime/smoothing/types.js";
import { pointAxisOf, type SeriesGeometry } from "../../reports/oxygen/geometry.js";
import { mapAxes } from "../../reports/oxygen/main-figure.js";
import type { Quantity } from "../../reports/oxygen/quantity.js";
import { frameAxisOf, phasorPlot, shownFits } from "../../reports/oxygen/report-figures.js";
import { regionRows, type RegionRow, type PointResult } from "../../reports/oxygen/results.js";
import type { TaskContext } from "../tasks/protocol.js";
import { shownAs, type ChosenUnits, type MapLayer } from "../oxygen/units.js";
import type { Work } from "../project/files.js";
import { withoutSmoothing } from "../project/jobs.js";
import { paint, type FixedColouring } from "../views/paint.js";
import { fitView, type FitView } from "./fit-view.js";
import { findingsOnMaps } from "./map-findings.js";
import { Memo } from "./memo.js";
import { openerOf } from "./outputs.js";
import { valuesOf } from "./oxygen-job.js";
import { pixelPanel } from "./pixel-figure.js";

const VEIL = (packColour("#000000") & 0x99ffffff) >>> 0;

export interface OxygenRequest extends Work {
  /** The same job with another method. */
  compared?: Job;
  /** Of a series, counted from 0. By default, the first that is not refused. */
  point?: number;
  /** The main map stands in for one that the result lacks. */
  layer: MapLayer;
  units: ChosenUnits;
  colourMap: ColourMapName;
  ranges: Partial<Record<string, Range>>;
  pixel?: { column: number; row: number };
  /** The name of the region that the fit, the histogram and the phasor plot describe. */
  region?: string;
  /** A slider is moving, so `rls` may leave out the fit, the pixel and the phasor plot. */
  isBrief: boolean;
}

export interface PaintedMap {
  image: Image;
  picture: ImageData;
  smoothing: SmoothingOptions;
}

interface InspectedPixel {
  column: number;
  row: number;
  panel: PlotPanel;
  /** The main map's value there, and its standard deviation. */
  estimate: [number, number];
}

export interface OxygenView extends FixedColouring {
  /** Those of this point. */
  findings: Finding[];
  mapFindings: Finding[];
  quantity: Quantity;
  /** What the file holds, in words. */
  stack: string;
  geometry: SeriesGeometry;
  point: number;
  axes: ReturnType<typeof mapAxes>;
  pointAxis: ReturnType<typeof pointAxisOf>;
  layers: MapLayer[];
  layer: MapLayer;
  maps: PaintedMap[];
  field: RegionRow;
  rows: RegionRow[];
  /** The chosen region's name, if there is one of that name, and a veil over all else. */
  region?: { name: string; veil: ImageData };
  components?: Component[];
  fit?: FitView;
  pixel?: InspectedPixel;
  histogram: HistogramPanel;
  phasor?: DensityPanel;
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
const phasors = new Memo<DensityPanel | undefined>();
const firstPoints = new Memo<number>();
const automaticRanges = new Memo<Range>();

async function estimate(
  acquisition: Acquisition,
  { stack, blank }: Frames,
  job: Job,
  run: RunOptions,
  only?: MapLayer[],
) {
  const { values } = withFileSettings(valuesOf(job), acquisition.series);
  const options = { ...acquisition.options, ...optionsFromSettings(values), blank, ...run };
  const result = await concerning(acquisition.path, () => estimatePoint(stack, options, only));
  const records = new PointRecords(acquisition);
  await records.add(result);
  return { result, records };
}

/** A blink at the start must not hide a whole series. */
async function firstSoundPoint(acquisition: Acquisition, run: RunOptions): Promise<number> {
  if (acquisition.geometry.points === 1) return 0;

  let point = 0;
  const options = { ...acquisition.options, method: "ls" as const };
  for await (const result of estimatePoints({ ...acquisition, options }, run)) {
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
  const frames = await inspectPixel(stack, result, { ...pixel, dark: options.dark, blank });
  const { po2, po2Sd, lifetime, lifetimeSd } = result;
  return {
    ...pixel,
    panel: pixelPanel(frames, options.decay !== undefined),
    estimate: [at(po2 ?? lifetime), at(po2Sd ?? lifetimeSd)],
  } satisfies InspectedPixel;
}

function describeStack({ series: { width, height, frames, points, pixelType } }: Acquisition) {
  return `${width}×${height} pixels, ${frames} frames${points > 1 ? ` at ${points} points` : ""}, ${pixelType}`;
}

function veilAround({ pixels }: Region, { width, height }: SeriesGeometry): ImageData {
  const veil = new ImageData(width, height);
  const colours = new Uint32Array(veil.data.buffer).fill(VEIL);
  for (const pixel of pixels) colours[pixel] = 0;
  return veil;
}

/** The fit of a region, or else that of the field. */
function regionFit(result: PointResult, region?: Region): FitView | undefined {
  const place = 1 + result.regions.findIndex(({ name }) => name === region?.name);
  const fits = shownFits(result, place + 1);
  const fit = fits.at(place);
  return fit && fitView(fit, frameAxisOf(result), [fits[0], fit], result.settings.decay);
}

export async function viewOxygen(
  request: OxygenRequest,
  { run }: TaskContext,
): Promise<OxygenView> {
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
  // It stays as it is from point to point, until the page has the whole series' range.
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
  const { label, unitFactor } = shownAs(layer, request.units, result.field);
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
    rows: regionRows(result),
    region: region && { name: region.name, veil: veilAround(region, geometry) },
    pixel: isBrief ? undefined : await inspect(acquisition, frames, result, request.pixel),
    isBrief,
    components: result.components,
    fit: isBrief ? undefined : regionFit(result, region),
    histogram: {
      kind: "histogram",
      label,
      unitFactor,
      sets: maps.map(({ image, smoothing }) => ({
        values: image.data,
        pixels: region?.pixels,
        name: compared && smoothing.method,
      })),
    },
    phasor: isBrief
      ? undefined
      : await phasors.get([job, files, point, region?.name], () => phasorPlot(result, region)),
    findings: records.findings,
    mapFindings: findingsOnMaps(
      acquisition,
      all.map((each) => each.records),
    ),
  };
}
