import type { Size, PixelPoint } from "../../core/images.js";
import type { PixelBox } from "../../wasm/raster.js";
import { SERIES_COLOURS, type ColourMapName } from "../colour-maps.js";
import type { DrawingSurface } from "../drawing/surface.js";
import type { Colour, PlotSeries } from "../figure.js";
import { shareOf, type AxisScale } from "./scale.js";

export interface ColourScale {
  scale: AxisScale;
  colourMap: ColourMapName;
  /** Whether values lie beyond each end, which is then drawn pointed. */
  below: boolean;
  above: boolean;
}

export interface LegendEntry {
  name: string;
  colour: string;
  style: PlotSeries["style"];
}

/** A panel of any kind, ready to be framed. Its size is that of its data area. */
export interface Chart extends Size {
  title?: string;
  x: AxisScale;
  y: AxisScale;
  /** A plot has grid lines and two sides of a frame; an image has all four. */
  look: "plot" | "image";
  colourBar?: ColourScale;
  legend?: readonly LegendEntry[];
  /** Draws what lies under the frame, and what lies over it. */
  draw(view: View): void;
  drawOver?(view: View): void;
}

/** A chart's place on a canvas. */
export interface View {
  canvas: DrawingSurface;
  area: PixelBox;
  /** From the axes' units to the canvas. */
  place: (x: number, y: number) => PixelPoint;
}

export function chartView(canvas: DrawingSurface, chart: Chart, left: number, top: number): View {
  const { width, height } = chart;
  return {
    canvas,
    area: { left, top, width, height },
    place: (x, y) => [left + width * shareOf(chart.x, x), top + height * (1 - shareOf(chart.y, y))],
  };
}

export function placeAll(view: View, xs: ArrayLike<number>, ys: ArrayLike<number>): PixelPoint[] {
  return Array.from(xs, (x, index) => view.place(x, ys[index]));
}

export function resolveColour(colour: Colour): string {
  return typeof colour === "string" ? colour : SERIES_COLOURS[colour % SERIES_COLOURS.length];
}

// A thinner strip would show nothing, so it is stretched, and its axes say so.
const THINNEST = 24;

/** The largest size with the shape of `extent` that fits into `room`. */
export function fitShape(extent: Size, room: Size): Size {
  const zoom = Math.min(room.width / extent.width, room.height / extent.height);
  const fit = (length: number) => Math.max(THINNEST, Math.round(zoom * length));
  return { width: fit(extent.width), height: fit(extent.height) };
}
