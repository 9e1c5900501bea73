// The figures of the report on maps.
import type { Image, Region } from "../../core/images.js";
import {
  phasorPanel,
  type Figure,
  type MapPanel,
  type Marker,
  type DensityPanel,
  type HistogramPanel,
  formatNumber,
  SERIES_COLOURS,
} from "../../figures/index.js";
import { openingTimes } from "../../lifetime/decays/timing.js";
import { shareMaps } from "../../lifetime/maps.js";
import { phasorMarker } from "./components.js";
import { coursePanel, type SeriesRows } from "./course-figure.js";
import { displayOfRecords, rowName } from "./describe.js";
import { phaseAxis, timeAxis, type FrameAxis, type ShownFit } from "./fit-figure.js";
import { pointAxisOf, pointPosition } from "./geometry.js";
import { mapAxes, type FigureRecord } from "./main-figure.js";
import { displayFor } from "./quantity.js";
import {
  type MapSource,
  type MapRecords,
  regionRows,
  mainMap,
  type PointResult,
} from "./results.js";

const MAX_FITS = 6;
const MAX_MARKED_REGIONS = 16;
const MAX_PHASOR_PIXELS = 2 ** 20;

/** What a report is about. */
export interface ReportSubject {
  acquisition: MapSource;
  records: MapRecords;
  figure: FigureRecord;
}

/** Each region's name, on one of its own pixels. */
function regionMarkers({ options, geometry }: MapSource): Marker[] {
  const { regions = [] } = options;
  if (regions.length > MAX_MARKED_REGIONS) return [];
  const { x, y } = mapAxes(geometry);
  return regions
    .filter(({ pixels }) => pixels.length > 0)
    .map(({ name, pixels }) => {
      const pixel = pixels[pixels.length >> 1];
      const [column, row] = [pixel % geometry.width, Math.floor(pixel / geometry.width)];
      return { x: column * (x?.spacing ?? 1), y: row * (y?.spacing ?? 1), label: name };
    });
}

type Shown = [Image | undefined, Omit<MapPanel, "kind" | "image">];

export function furtherMaps({ acquisition, records }: ReportSubject): Figure {
  const { result } = records.shown;
  const { unit, unitFactor } = displayOfRecords(acquisition, records);
  const lifetime = displayFor("lifetime", [result.field]);
  const maps: Shown[] = [
    [
      result.intensity,
      {
        title: "Intensity",
        label: "Counts",
        colourMap: "grey",
        markers: regionMarkers(acquisition),
      },
    ],
    [
      result.po2Sd ?? result.lifetimeSd,
      { title: "Standard deviation", label: unit, unitFactor, colourMap: "magma" },
    ],
    [
      result.po2 && result.lifetime,
      {
        title: "Lifetime",
        label: lifetime.unit,
        unitFactor: lifetime.unitFactor,
        colourMap: "cividis",
      },
    ],
    ...shareMaps(result.components?.length)
      .filter((name) => !name.endsWith("Sd"))
      .map((name, index): Shown => [
        result[name],
        { title: `Component ${index + 1}`, label: "Share of the photons", range: [0, 1] },
      ]),
    [
      result.settings.decay ? undefined : result.modulation,
      { title: "Modulation", label: "Amplitude over mean", colourMap: "cividis" },
    ],
    [
      result.po2 || result.settings.decay ? undefined : result.phase,
      { title: "Phase", label: "Degrees", colourMap: "cividis" },
    ],
  ];
  const axes = mapAxes(acquisition.geometry);
  const panels = maps.flatMap(([image, look]): MapPanel[] =>
    image ? [{ kind: "map", image, ...look, ...axes }] : [],
  );
  // Noisy maps do not compress, so at the main map's size these would be most of the report.
  return { panelWidth: 220, panels };
}

function histograms({ acquisition, records }: ReportSubject): HistogramPanel[] {
  const { label, unitFactor } = displayOfRecords(acquisition, records);
  const values = mainMap(records.shown.result).data;
  const common = { kind: "histogram", label, unitFactor } as const;
  const regions = acquisition.options.regions ?? [];
  const sets = regions
    .slice(0, SERIES_COLOURS.length)
    .map(({ name, pixels }) => ({ values, pixels, name: rowName({ name, kind: "region" }) }));
  const title = sets.length < regions.length ? `The first ${sets.length} regions` : "Regions";
  return [
    { ...common, title: "All pixels", sets: [{ values }] },
    ...(sets.length > 0 ? [{ ...common, title, sets }] : []),
  ];
}

/** A region's pixels, or evenly spaced rows of a large map, whose values are spread as the whole map's are. */
function sampleOf(image: Image, region?: Region): Image {
  if (region) {
    const data = Float32Array.from(region.pixels, (pixel) => image.data[pixel]);
    return { data, width: data.length, height: 1 };
  }
  const { width } = image;
  const step = Math.ceil(image.data.length / MAX_PHASOR_PIXELS);
  if (step === 1) return image;
  const height = Math.ceil(image.height / step);
  const data = new Float32Array(width * height);
  for (let row = 0; row < height; row++) {
    data.set(image.data.subarray(row * step * width, (row * step + 1) * width), row * width);
  }
  return { data, width, height };
}

/** The phasors of all pixels, or of one region's, with the summed signals as dots. */
export async function phasorPlot(
  { phase, modulation, field, regions }: PointResult,
  region?: Region,
): Promise<DensityPanel | undefined> {
  if (!phase || !modulation) return undefined;
  const rows = regions.filter(({ name }) => !region || name === region.name);
  const marked = rows.length > 0 ? rows.slice(0, SERIES_COLOURS.length) : [field];
  const known = marked.map(phasorMarker).filter(({ x }) => Number.isFinite(x));
  return phasorPanel(sampleOf(phase, region), sampleOf(modulation, region), known);
}

export function frameAxisOf({ settings, frameMeans }: PointResult): FrameAxis {
  const { decay, phasesDegrees = [] } = settings;
  return decay ? timeAxis(openingTimes(decay, frameMeans.length)) : phaseAxis(phasesDegrees);
}

/** The fits of the field and of the first regions. */
export function shownFits(
  { curves, field, regions, frameMeans, settings }: PointResult,
  count = MAX_FITS,
): ShownFit[] {
  const rows = [field, ...regions];
  return curves.slice(0, count).map((curve, index) => ({
    ...curve,
    // A decay's means also cover the bins outside a range that the user chose.
    values: index === 0 && settings.decay ? frameMeans : curve.values,
    name: rowName(rows[index]),
    reducedChi2: rows[index].reducedChi2,
  }));
}

export async function distributions(subject: ReportSubject): Promise<Figure> {
  const { result } = subject.records.shown;
  const phasor = await phasorPlot(result);
  const panels = [...histograms(subject), ...(phasor ? [phasor] : [])];
  const size =
    panels.length > 2
      ? { panelWidth: 220, panelHeight: 180 }
      : { panelWidth: 340, panelHeight: 238 };
  return { ...size, panels };
}

export function seriesRowsOf(acquisition: MapSource, records: MapRecords): SeriesRows {
  const axis = pointAxisOf(acquisition.geometry);
  const x = records.all.map((_, point) => (axis ? pointPosition(axis, point) : point + 1));
  const byPoint = records.all.map((record) => ("refusal" in record ? [] : regionRows(record)));
  const label = axis ? `${axis.label} (${axis.unit})` : "Point";
  return { x, label, byPoint, warnedPoints: records.warnedPoints };
}

export function timeCourse({ acquisition, records }: ReportSubject): Figure {
  const panel = coursePanel(
    displayOfRecords(acquisition, records),
    seriesRowsOf(acquisition, records),
  );
  return { panelWidth: 760, panelHeight: 280, panels: [panel] };
}

export function previews({ acquisition, records, figure }: ReportSubject): Figure {
  const { label, unitFactor } = displayOfRecords(acquisition, records);
  const axis = pointAxisOf(acquisition.geometry);
  const columns = Math.min(records.previews.length, 4);
  const panels = records.previews.map(({ point, image }, index): MapPanel => ({
    kind: "map",
    title: `Point ${point + 1}${axis ? `, ${formatNumber(pointPosition(axis, point))} ${axis.unit}` : ""}`,
    image,
    range: figure.range,
    colourMap: figure.colourMap,
    ...mapAxes(acquisition.geometry, image),
    ...(index === columns - 1 && { label, unitFactor }),
  }));
  return { columns, panelWidth: Math.round(620 / Math.max(columns, 2)), panels };
}
