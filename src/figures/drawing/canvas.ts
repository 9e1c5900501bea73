import type { Image, NumericArray, PixelPoint } from "../../core/images.js";
import { fillEdges, type PixelBox, type Raster } from "../../wasm/raster.js";
import type { Workspace } from "../../wasm/workspace.js";
import { packColour } from "../colour-maps.js";
import { encodePng } from "./png.js";
import type { Polygon } from "./shapes.js";
import { INK, paintMap, PAPER, sharpRule, type Paint, type DrawingSurface } from "./surface.js";
import { textPolygons, type TextStyle } from "./text.js";

/** A white picture to draw on. Positions are in CSS pixels from its top left corner. */
export class Canvas implements DrawingSurface {
  readonly #workspace: Workspace;
  readonly #raster: Raster;
  readonly #scale: number;

  constructor(workspace: Workspace, size: { width: number; height: number }, scale: number) {
    const [width, height] = [size.width, size.height].map((length) => Math.ceil(length * scale));
    const pixels = workspace.allocate(Uint32Array, width * height);
    workspace.view(pixels).fill(packColour(PAPER));
    this.#workspace = workspace;
    this.#raster = { pixels, width, height };
    this.#scale = scale;
  }

  fill(polygons: readonly Polygon[], colour: string, clip?: PixelBox): void {
    const count = polygons.reduce((sum, polygon) => sum + polygon.length, 0);
    const edges = new Float64Array(4 * count);
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    let offset = 0;
    for (const polygon of polygons) {
      for (let corner = 0; corner < polygon.length; corner++, offset += 4) {
        const next = polygon[(corner + 1) % polygon.length];
        const x = (edges[offset] = polygon[corner][0] * this.#scale);
        const y = (edges[offset + 1] = polygon[corner][1] * this.#scale);
        edges[offset + 2] = next[0] * this.#scale;
        edges[offset + 3] = next[1] * this.#scale;
        left = Math.min(left, x);
        right = Math.max(right, x);
        top = Math.min(top, y);
        bottom = Math.max(bottom, y);
      }
    }
    const whole = { ...this.#raster, left: 0, top: 0 };
    const limit = clip ? this.#inPixels(clip) : whole;
    const box = intersect(limit, Math.floor(left), Math.floor(top), right, bottom);
    if (!(box.width > 0 && box.height > 0)) return;
    const workspace = this.#workspace;
    workspace.scope(() => {
      fillEdges(workspace, this.#raster, box, workspace.copyIn(edges), packColour(colour));
    });
  }

  rule(from: PixelPoint, to: PixelPoint, colour: string): void {
    this.fill([sharpRule(from, to, this.#scale)], colour);
  }

  text(text: string, position: PixelPoint, style: TextStyle, colour = INK): void {
    this.fill(textPolygons(text, position, style), colour);
  }

  map(image: Image<NumericArray>, area: PixelBox, paint: Paint): void {
    const workspace = this.#workspace;
    workspace.scope(() => paintMap(workspace, this.#raster, this.#inPixels(area), image, paint));
  }

  toPng(): Uint8Array {
    return encodePng(this.#workspace, this.#raster, this.#scale);
  }

  #inPixels({ left, top, width, height }: PixelBox): PixelBox {
    const round = (length: number) => Math.round(length * this.#scale);
    return { left: round(left), top: round(top), width: round(width), height: round(height) };
  }
}

function intersect(
  box: PixelBox,
  left: number,
  top: number,
  right: number,
  bottom: number,
): PixelBox {
  [left, top] = [Math.max(left, box.left), Math.max(top, box.top)];
  const width = Math.min(Math.ceil(right), box.left + box.width) - left;
  return { left, top, width, height: Math.min(Math.ceil(bottom), box.top + box.height) - top };
}
