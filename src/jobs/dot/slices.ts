import type { Volume } from "../../core/images.js";
import { formatNumber, renderFigure, spreadOf } from "../../figures/index.js";
import type { ColourMapName, MapPanel, Range } from "../../figures/index.js";
import { printed, type MapGeometry } from "./geometry.js";
import { axesOf, blindOutlines, cut, fibreMarkers, isBlind, type Plane } from "./planes.js";

/** How a map is drawn. */
export interface SliceLook {
  title: string;
  subtitle?: string;
  /** The colour bar's label, with its unit. */
  label: string;
  colourMap: ColourMapName;
  range: Range;
  /** The indices of the sample that a volume's three slices share. Default: the middle one. */
  through?: readonly number[];
  /** Outlines where the data say next to nothing. */
  sensitivity?: Volume;
}

/** What stands out in a map. */
export interface Survey {
  minimum: number;
  maximum: number;
  /** A colour range that shows all of it. */
  range: Range;
  /** The indices along x, y and z of the sample that is farthest from the baseline. */
  focus: number[];
}

export const AXIS_NAMES = ["x", "y", "z"];

/** Colours span at least this share to each side of the baseline, so that a flat map looks flat. */
const LEAST_REACH = 0.05;
const MOST_LAYERS = 8;
const LAYER_COLUMNS = 4;

export async function surveyMap(volume: Volume, baseline: number): Promise<Survey> {
  const { data, width, height } = volume;
  const { minimum, maximum } = await spreadOf(data);
  const extreme = maximum - baseline >= baseline - minimum ? maximum : minimum;
  const at = Math.max(0, data.indexOf(extreme));
  const reach = LEAST_REACH * Math.abs(baseline);
  return {
    minimum,
    maximum,
    range: [Math.min(minimum, baseline - reach), Math.max(maximum, baseline + reach)],
    focus: [at % width, Math.floor(at / width) % height, Math.floor(at / (width * height))],
  };
}

export function sampleAt(
  { data, width, height }: Volume,
  [x, y, z = 0]: readonly number[],
): number {
  return data[x + width * (y + height * z)];
}

/** Colours for detection limits. Those above the coefficient's own level all mean out of reach. */
export async function limitsRange({ data }: Volume, level: number): Promise<Range> {
  return [0, Math.min((await spreadOf(data)).maximum, level)];
}

/** A sample's position, from its indices. */
export function positionOf({ grid }: MapGeometry, indices: readonly number[]): number[] {
  return grid.origin.map((start, axis) =>
    Number((start + indices[axis] * grid.spacing).toFixed(9)),
  );
}

function planePanel(
  volume: Volume,
  geometry: MapGeometry,
  look: SliceLook,
  plane: Plane,
): MapPanel {
  const { origin, spacing } = geometry.grid;
  const unit = printed(geometry.units.length);
  const [x, y] = axesOf(plane).map((axis) => ({
    label: `${AXIS_NAMES[axis]} (${unit})`,
    origin: origin[axis],
    spacing,
  }));
  const level = positionOf(geometry, Array<number>(3).fill(plane.index)).at(plane.normal);
  const name = AXIS_NAMES[plane.normal];
  const remark = look.sensitivity && isBlind(look.sensitivity, plane) ? ", out of reach" : "";
  return {
    kind: "map",
    title: level === undefined ? level : `${name} = ${formatNumber(level)} ${unit}${remark}`,
    image: cut(volume, plane),
    colourMap: look.colourMap,
    range: look.range,
    x,
    y,
    // z is depth, which runs down the page.
    yUp: plane.normal === 2,
    markers: fibreMarkers(geometry, plane),
    outlines: look.sensitivity && blindOutlines(look.sensitivity, geometry, plane),
  };
}

/** Draws a 2D map, or three slices of a volume, with the fibres, as a PNG file. */
export function sliceFigure(
  volume: Volume,
  geometry: MapGeometry,
  look: SliceLook,
): Promise<Uint8Array> {
  const { shape } = geometry.grid;
  const { title, subtitle, label, through = shape.map((count) => count >> 1) } = look;
  const normals = shape.length === 3 ? [2, 1, 0] : [2];
  const panels = normals.map((normal) =>
    planePanel(volume, geometry, look, { normal, index: through[normal] ?? 0 }),
  );
  // The bar goes beside the first slice, which is usually the tallest.
  panels[0].label = label;
  return renderFigure({ title, subtitle, panels, panelWidth: panels.length > 1 ? 270 : 360 });
}

/** Draws evenly spaced layers of a volume, as a PNG file. */
export function layersFigure(
  volume: Volume,
  geometry: MapGeometry,
  look: SliceLook,
): Promise<Uint8Array> {
  const step = Math.ceil(volume.depth / MOST_LAYERS);
  const first = (look.through?.[2] ?? 0) % step;
  const count = Math.ceil((volume.depth - first) / step);
  const panels = Array.from({ length: count }, (_, layer) => {
    const panel = planePanel(volume, geometry, look, { normal: 2, index: first + layer * step });
    const markers = panel.markers?.map((marker) => ({ ...marker, label: undefined }));
    return {
      ...panel,
      markers,
      label: layer === Math.min(count, LAYER_COLUMNS) - 1 ? look.label : undefined,
    };
  });
  return renderFigure({ title: look.title, panels, columns: LAYER_COLUMNS, panelWidth: 190 });
}
