import type { Image, NumericArray, PixelPoint } from "../../core/images.js";
import { subBlock } from "../../wasm/arena.js";
import { colourValues, type PixelBox, type Raster } from "../../wasm/raster.js";
import { copy } from "../../wasm/vector.js";
import type { Workspace } from "../../wasm/workspace.js";
import { colourTable, packColour, type ColourMapName } from "../colour-maps.js";
import type { Range } from "../figure.js";
import { Resampler } from "./resample.js";
import { rectangle, type Polygon } from "./shapes.js";
import type { TextStyle } from "./text.js";

export const PAPER = "#ffffff";
export const INK = "#22262b";
export const QUIET_INK = "#5c6570";
export const FLAG_COLOUR = "#f6cf94";
export const GRID_COLOUR = "#e9ebee";

/** How a map's values are painted. */
export interface Paint {
  colourMap: ColourMapName;
  range: Range;
  noValueColour: string;
  yUp?: boolean;
}

/** What a panel is drawn on: a PNG, or the app's page. Positions are in CSS pixels. */
export interface DrawingSurface {
  /** Fills the polygons as one shape, inside `clip` if it is given. */
  fill(polygons: readonly Polygon[], colour: string, clip?: PixelBox): void;
  /** A level or upright line. */
  rule(from: PixelPoint, to: PixelPoint, colour: string): void;
  text(text: string, position: PixelPoint, style: TextStyle, colour?: string): void;
  map(image: Image<NumericArray>, area: PixelBox, paint: Paint): void;
}

/** A level or upright line, moved onto whole pixels so that it stays sharp. */
export function sharpRule(from: PixelPoint, to: PixelPoint, scale: number): Polygon {
  const span = (a: number, b: number) => {
    const start = Math.round((Math.min(a, b) - 0.5) * scale);
    const length = Math.max(1, Math.round((Math.abs(b - a) + 1) * scale));
    return [start / scale, (start + length) / scale];
  };
  const [[left, right], [top, bottom]] = [span(from[0], to[0]), span(from[1], to[1])];
  return rectangle({ left, top, width: right - left, height: bottom - top });
}

/** Paints a map into a box of the raster. Its blocks last as long as the caller's scope. */
export function paintMap(
  workspace: Workspace,
  raster: Raster,
  box: PixelBox,
  image: Image<NumericArray>,
  paint: Paint,
): void {
  const colours = [...colourTable(paint.colourMap), packColour(paint.noValueColour)];
  const table = workspace.copyIn(Uint32Array.from(colours));
  const pixels = workspace.allocate(Uint32Array, box.width);
  const resampler = new Resampler(workspace, image, box);
  for (let row = 0; row < box.height; row++) {
    colourValues(workspace, pixels, resampler.row(row), paint.range, table);
    const y = box.top + (paint.yUp ? box.height - 1 - row : row);
    copy(workspace, subBlock(raster.pixels, y * raster.width + box.left), pixels);
  }
}
