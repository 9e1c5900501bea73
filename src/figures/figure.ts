import type { Image, NumericArray } from "../core/images.js";
import type { ColourMapName } from "./colour-maps.js";

/** A low and a high value. */
export type Range = readonly [number, number];

/** A grid of panels. Sizes are in CSS pixels, and the PNG has `scale` times as many. */
export interface Figure {
  title?: string;
  /** A quieter line under the title. */
  subtitle?: string;
  /** Row after row. */
  panels: readonly Panel[];
  /** Default: up to three. */
  columns?: number;
  /** The data area of each panel. A map keeps its shape inside it. Default: by the panels' count. */
  panelWidth?: number;
  panelHeight?: number;
  /** Default 2. */
  scale?: number;
}

export type Panel = MapPanel | PlotPanel | HistogramPanel | DensityPanel;

/** How values become colours. */
export interface Colouring {
  /** Default `viridis`. */
  colourMap?: ColourMapName;
  /** The values at the two ends of the colour map. Default: the 1st to the 99th percentile. */
  range?: Range;
  /** Centres an automatic range on this value, as a diverging colour map needs. */
  centre?: number;
}

/** Where a map's columns or rows lie. */
export interface MapAxis {
  /** With its unit, such as `x (mm)`. */
  label: string;
  /** The centre of the first column or row. Default 0. */
  origin?: number;
  /** The distance between columns or rows. Default 1. */
  spacing?: number;
}

/** A point of note, such as a fibre, in the axes' units. */
export interface Marker {
  x: number;
  y: number;
  /** Default `circle`. */
  shape?: "circle" | "square" | "triangle";
  colour?: Colour;
  /** What a map's `markerColouring` turns into its colour. */
  value?: number;
  /** Multiplies its size. Default 1. */
  scale?: number;
  label?: string;
}

/** A line through points in the axes' units. Repeat the first point to close it. */
export interface Outline {
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  colour?: Colour;
  dashed?: boolean;
}

/** An image in false colour, with NaN in grey. */
export interface MapPanel extends Colouring {
  kind: "map";
  title?: string;
  image: Image<NumericArray>;
  /** The colour bar's label, with its unit. Without one there is no bar. */
  label?: string;
  /** Multiplies the colour bar's numbers, to show them in another unit than the image's. */
  unitFactor?: number;
  /** Default: pixels, counted from 0. */
  x?: MapAxis;
  y?: MapAxis;
  /** Puts the first row at the bottom, as for a grid. Default: at the top, as for a camera. */
  yUp?: boolean;
  /** Fills the data area, for axes whose units differ. Default: the true shape. */
  stretch?: boolean;
  /** Colours the markers by their values. The colour bar is then theirs, and not the image's. */
  markerColouring?: { label: string; range: Range; colourMap?: ColourMapName };
  markers?: readonly Marker[];
  outlines?: readonly Outline[];
}

export interface PlotAxis {
  /** With its unit, such as `Time (ns)`. */
  label: string;
  /** Default: the data's, with a margin. */
  range?: Range;
  /** Values of 0 and below are left out. */
  log?: boolean;
  /** Names for the positions 0, 1, 2 and so on, in place of numbers. */
  categories?: readonly string[];
}

/** `#rrggbb`, or a place in `SERIES_COLOURS`, which repeats. */
export type Colour = string | number;

/** Points of a plot. A NaN leaves a gap. */
export interface PlotSeries {
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  /** Half the height of each point's error bar. */
  error?: ArrayLike<number>;
  /** Its entry in the legend, if it has one. */
  name?: string;
  /** Default `line`. */
  style?: "line" | "dashed" | "points" | "line-points";
  /** Default: by its place among the series. */
  colour?: Colour;
}

export interface PlotPanel {
  kind: "plot";
  title?: string;
  x: PlotAxis;
  y: PlotAxis;
  series: readonly PlotSeries[];
  /** Places on the x axis to be wary of, such as points with a warning. */
  flagged?: { x: readonly number[]; name: string };
  /** A low plot under this one, on the same x axis, as for residuals. */
  strip?: { y: PlotAxis; series: readonly PlotSeries[] };
}

export interface HistogramSet {
  values: NumericArray;
  /** The indices of the values to count. Default: all. */
  pixels?: Uint32Array;
  name?: string;
  colour?: Colour;
}

/** How often each value occurs. NaN is left out. */
export interface HistogramPanel {
  kind: "histogram";
  title?: string;
  /** The values' name, with its unit. */
  label: string;
  /** Multiplies the axis's numbers, to show them in another unit than the values'. */
  unitFactor?: number;
  /** Default `Pixels`. */
  countLabel?: string;
  /** One set is drawn filled, and several as outlines. */
  sets: readonly HistogramSet[];
  /** Default: a little wider than the sets' robust ranges. */
  range?: Range;
  /** Default 60. */
  bins?: number;
}

/** How often each pair of values occurs, with equal scales on both axes. */
export interface DensityPanel {
  kind: "density";
  title?: string;
  /** Default `Pixels`. */
  countLabel?: string;
  x: { label: string; values: NumericArray; range: Range };
  y: { label: string; values: NumericArray; range: Range };
  markers?: readonly Marker[];
  outlines?: readonly Outline[];
}
