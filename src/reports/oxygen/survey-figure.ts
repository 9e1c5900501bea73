// Point results on the image that shows where they were measured.
import { extent, nice } from "d3-array";
import type { ColourMapName, Figure, Range } from "../../figures/index.js";
import type { PointFit } from "../../lifetime/decays/index.js";
import { TITLES } from "./describe.js";
import { mapAxes } from "./main-figure.js";
import { valueOf, type Display } from "./quantity.js";
import type { SurveyImage } from "./results.js";

const MAX_LABELS = 24;
const PANEL_SIDE = 560;
/** Markers are this many times the usual size, and shrink as they crowd. */
const MAX_MARKER_SCALE = 1.8;
const CROWD = 600;
const RANGE_STEPS = 10;

export interface SurveyLook {
  subtitle: string;
  /** In mmHg or µs. */
  colourRange?: Range;
  colourMap?: ColourMapName;
}

export function surveyFigure(
  display: Display,
  points: readonly PointFit[],
  { image, pixelSize, places }: SurveyImage,
  { subtitle, colourRange, colourMap }: SurveyLook,
): Figure {
  const values = points.map((point) => valueOf(display, point)[0]);
  const [low = 0, high = 1] = extent(values);
  const range: Range = colourRange
    ? [colourRange[0] * display.unitFactor, colourRange[1] * display.unitFactor]
    : nice(low, high, RANGE_STEPS);
  const axes = mapAxes({ width: image.width, height: image.height, pixelSize });
  const scale = Math.min(Math.max(Math.sqrt(CROWD / points.length), 1), MAX_MARKER_SCALE);
  const markers = places.map(({ x, y }, index) => ({
    x: Math.min(x, image.width - 0.5) * (axes.x?.spacing ?? 1),
    y: Math.min(y, image.height - 0.5) * (axes.y?.spacing ?? 1),
    value: values[index],
    scale,
    // A grey could be one of the colour map's.
    shape: Number.isFinite(values[index]) ? ("circle" as const) : ("triangle" as const),
    label: points.length <= MAX_LABELS ? points[index].name : undefined,
  }));
  const markerColouring = { label: display.label, range, colourMap };
  return {
    title: TITLES[display.quantity],
    subtitle: values.every(Number.isFinite) ? subtitle : `${subtitle} · triangles have no estimate`,
    panelWidth: PANEL_SIDE,
    panels: [{ kind: "map", image, colourMap: "grey", markers, markerColouring, ...axes }],
  };
}
