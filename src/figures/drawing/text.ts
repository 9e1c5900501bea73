import type { PixelPoint } from "../../core/images.js";
import { GLYPHS_JSON } from "../generated/font.js";
import type { Polygon } from "./shapes.js";

export interface TextStyle {
  size: number;
  /** How much of the text lies before its position: 0, 0.5 or 1. Default 0. */
  anchor?: number;
  /** Anticlockwise, in degrees. */
  angle?: number;
  bold?: boolean;
}

/** In units of the font's size, with y upwards from the baseline. */
interface Glyph {
  advance: number;
  contours: Polygon[];
}

const UNITS_PER_SIZE = 1000;
const HALF_DIGIT_HEIGHT = 0.32;
const BOLD_SMEAR = 0.028;
const CURVE_STEPS = [1 / 3, 2 / 3, 1];
const MISSING = "\uFFFD";

let outlines: Partial<Record<string, string>> | undefined;
const glyphs = new Map<string, Glyph>();

/** Reads what scripts/generate/font.js writes. */
function parseGlyph(description: string): Glyph {
  const [advance, ...contours] = description.split(";");
  let pen: PixelPoint = [0, 0];
  const follow = (step: string): PixelPoint[] => {
    const offsets = step.split(" ").map((offset) => Number(offset) / UNITS_PER_SIZE);
    const [[x, y], [controlX, controlY], [endX, endY]] = [pen, offsets, offsets.slice(-2)];
    pen = [x + endX, y + endY];
    if (offsets.length === 2) return [pen];
    return CURVE_STEPS.map((t) => [
      x + 2 * t * (1 - t) * controlX + t * t * endX,
      y + 2 * t * (1 - t) * controlY + t * t * endY,
    ]);
  };
  return {
    advance: Number(advance) / UNITS_PER_SIZE,
    contours: contours.map((contour) => contour.split(",").flatMap(follow)),
  };
}

function glyphOf(character: string): Glyph {
  outlines ??= JSON.parse(GLYPHS_JSON) as Record<string, string>;
  // An accent that the font lacks is dropped, and its letter stays.
  const description = outlines[character] ?? outlines[character.normalize("NFKD")[0]];
  if (description === undefined) return glyphOf(MISSING);
  const glyph = glyphs.get(description) ?? parseGlyph(description);
  glyphs.set(description, glyph);
  return glyph;
}

function charactersOf(text: string): string[] {
  return Array.from(text.normalize("NFC").replace(/\s/g, " "));
}

function advanceOf(glyph: Glyph, { bold }: TextStyle): number {
  return glyph.advance + (bold ? BOLD_SMEAR / 2 : 0);
}

export function textWidth(text: string, style: TextStyle): number {
  const advances = charactersOf(text).map((character) => advanceOf(glyphOf(character), style));
  return style.size * advances.reduce((sum, advance) => sum + advance, 0);
}

/** The text, or its two ends around an ellipsis, since names often differ only at one end. */
export function fitText(text: string, style: TextStyle, width: number): string {
  if (textWidth(text, style) <= width) return text;
  const characters = charactersOf(text);
  const maxEachSide = Math.min(characters.length / 2, (2.5 * width) / style.size);
  for (let kept = Math.floor(maxEachSide); kept > 0; kept--) {
    const short = [...characters.slice(0, kept), "…", ...characters.slice(-kept)].join("");
    if (textWidth(short, style) <= width) return short;
  }
  return "…";
}

/** A contour whose origin is at (x, y), turned and scaled. */
function placed(contour: Polygon, x: number, y: number, cos: number, sin: number): Polygon {
  const points: PixelPoint[] = [];
  for (const point of contour) {
    points.push([x + cos * point[0] - sin * point[1], y - sin * point[0] - cos * point[1]]);
  }
  return points;
}

/** The outlines of one line of text, whose digits are centred on the height of `position`. */
export function textPolygons(text: string, position: PixelPoint, style: TextStyle): Polygon[] {
  const radians = ((style.angle ?? 0) * Math.PI) / 180;
  const [cos, sin] = [style.size * Math.cos(radians), style.size * Math.sin(radians)];
  let pen = (-(style.anchor ?? 0) * textWidth(text, style)) / style.size;
  const polygons: Polygon[] = [];
  for (const character of charactersOf(text)) {
    const glyph = glyphOf(character);
    for (const start of style.bold ? [pen, pen + BOLD_SMEAR] : [pen]) {
      const x = position[0] + cos * start + sin * HALF_DIGIT_HEIGHT;
      const y = position[1] - sin * start + cos * HALF_DIGIT_HEIGHT;
      for (const contour of glyph.contours) polygons.push(placed(contour, x, y, cos, sin));
    }
    pen += advanceOf(glyph, style);
  }
  return polygons;
}
