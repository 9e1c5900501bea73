import type { Image, NumericArray, PixelPoint } from "../../core/images.js";
import type { Block } from "../../wasm/arena.js";
import { colourValues, type PixelBox } from "../../wasm/raster.js";
import type { Workspace } from "../../wasm/workspace.js";
import { colourTable, packColour, type ColourMapName } from "../colour-maps.js";
import type { Range } from "../figure.js";
import { resampleRows } from "./resample.js";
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

/** Hands `use` each row of the image in false colour at another size, counted from the top. */
export function paintRows(
  workspace: Workspace,
  image: Image<NumericArray>,
  size: { width: number; height: number },
  paint: Paint,
  use: (pixels: Block<Uint32Array>, row: number) => void,
): void {
  workspace.scope(() => {
    const colours = [...colourTable(paint.colourMap), packColour(paint.noValueColour)];
    const table = workspace.copyIn(Uint32Array.from(colours));
    const pixels = workspace.allocate(Uint32Array, size.width);
    resampleRows(workspace, image, size, (values, row) => {
      colourValues(workspace, pixels, values, paint.range, table);
      use(pixels, paint.yUp ? size.height - 1 - row : row);
    });
  });
}
