// Planes of a map, with the fibres.
import type { Image, Volume } from "../../core/images.js";
import type { ColourMapName } from "../../figures/colour-maps.js";
import type { Figure, MapAxis, MapPanel, Range } from "../../figures/figure.js";
import { formatNumber } from "../../figures/format.js";
import { printed, type MapGeometry } from "./geometry.js";
import { axesOf, blindOutlines, cut, fibreMarkers, isBlind, type Plane } from "./planes.js";
import { AXIS_NAMES, samplePosition } from "./slices.js";

const MAX_LAYERS = 8;
const LAYER_COLUMNS = 4;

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

/** A map that has a figure. */
export interface ShownMap {
  /** That of its files, without their endings. */
  name: string;
  /** A short title, such as `μa`. */
  symbol: string;
  volume: Volume;
  look: SliceLook;
}

export function planePanel(
  volume: Volume,
  geometry: MapGeometry,
  look: SliceLook,
  plane: Plane,
): MapPanel & { image: Image; x: Required<MapAxis>; y: Required<MapAxis> } {
  const { origin, spacing } = geometry.grid;
  const unit = printed(geometry.units.length);
  const [x, y] = axesOf(plane).map((axis) => ({
    label: `${AXIS_NAMES[axis]} (${unit})`,
    origin: origin[axis],
    spacing,
  }));
  const level = samplePosition(geometry, Array<number>(3).fill(plane.index)).at(plane.normal);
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

/** A 2D map, or three slices of a volume, with the fibres. */
export function sliceFigure(volume: Volume, geometry: MapGeometry, look: SliceLook): Figure {
  const { shape } = geometry.grid;
  const { title, subtitle, label, through = shape.map((count) => count >> 1) } = look;
  const normals = shape.length === 3 ? [2, 1, 0] : [2];
  const panels = normals.map((normal) =>
    planePanel(volume, geometry, look, { normal, index: through[normal] ?? 0 }),
  );
  // The bar goes beside the first slice, which is usually the tallest.
  panels[0].label = label;
  return { title, subtitle, panels, panelWidth: panels.length > 1 ? 270 : 360 };
}

/** Evenly spaced layers of a volume. */
export function layersFigure(volume: Volume, geometry: MapGeometry, look: SliceLook): Figure {
  const step = Math.ceil(volume.depth / MAX_LAYERS);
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
  return { title: look.title, panels, columns: LAYER_COLUMNS, panelWidth: 190 };
}
