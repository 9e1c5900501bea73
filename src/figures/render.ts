import type { Image, NumericArray, Size } from "../core/images.js";
import { withWorkspace } from "../wasm/workspace.js";
import { NO_VALUE_COLOUR } from "./colour-maps.js";
import { Canvas } from "./drawing/canvas.js";
import { INK, QUIET_INK } from "./drawing/surface.js";
import { fitText, textWidth } from "./drawing/text.js";
import type { Colouring, Figure, Panel } from "./figure.js";
import { fitShape } from "./panels/chart.js";
import type { Frame } from "./panels/frame.js";
import { chartOf, frameOf, keepsShape } from "./panels/panel.js";
import { colourRange } from "./statistics.js";

const PADDING = 16;
const COLUMN_GAP = 22;
const ROW_GAP = 16;
const HEADING_HEIGHT = 22;
const WIDTH_FOR_HEADINGS = 480;
/** By the number of columns. */
const PANEL_WIDTHS = [520, 380, 260, 200];

function roomOf(panel: Panel, figure: Figure, columns: number): Size {
  const width = figure.panelWidth ?? PANEL_WIDTHS[Math.min(columns, PANEL_WIDTHS.length) - 1];
  return { width, height: figure.panelHeight ?? Math.round(width * (keepsShape(panel) ? 1 : 0.7)) };
}

/** Lines up the data areas of each column or row. Gives where each starts, and where the last ends. */
function lineUp(
  lines: Frame[][],
  start: number,
  gap: number,
  reach: (frame: Frame) => [before: number, after: number],
): { starts: number[]; end: number } {
  let end = start - gap;
  const starts = lines.map((frames) => {
    const [before, after] = [0, 1].map((side) =>
      Math.ceil(Math.max(0, ...frames.map((frame) => reach(frame)[side]))),
    );
    end += gap + before + after;
    return end - after;
  });
  return { starts, end };
}

function arrange(frames: Frame[], columns: number, top: number) {
  const group = (count: number, lineOf: (index: number) => number) =>
    Array.from({ length: count }, (_, line) => frames.filter((_, index) => lineOf(index) === line));
  const byColumn = group(columns, (index) => index % columns);
  const byRow = group(Math.ceil(frames.length / columns), (index) => Math.floor(index / columns));
  return {
    x: lineUp(byColumn, PADDING, COLUMN_GAP, (frame) => [frame.left, frame.width + frame.right]),
    y: lineUp(byRow, top, ROW_GAP, (frame) => [frame.top, frame.height + frame.bottom]),
  };
}

/**
 * Draws a figure as a PNG file.
 *
 * @example
 * const png = await renderFigure({ panels: [{ kind: "map", image: po2, label: "pO₂ (mmHg)" }] });
 */
export function renderFigure(figure: Figure): Promise<Uint8Array> {
  return withWorkspace((workspace) => {
    const count = figure.panels.length;
    const columns = Math.max(1, Math.min(count, figure.columns ?? (count === 4 ? 2 : 3)));
    const frames = figure.panels.map((panel) =>
      frameOf(panel, chartOf(workspace, panel, roomOf(panel, figure, columns))),
    );
    const headings = [
      { text: figure.title ?? "", style: { size: 17, bold: true }, colour: INK },
      { text: figure.subtitle ?? "", style: { size: 13 }, colour: QUIET_INK },
    ].filter(({ text }) => text !== "");
    const top = PADDING + headings.length * HEADING_HEIGHT + (headings.length > 0 ? 4 : 0);
    const { x, y } = arrange(frames, columns, top);
    const headingWidth = Math.max(0, ...headings.map(({ text, style }) => textWidth(text, style)));
    const width = Math.max(x.end - PADDING, Math.min(headingWidth, WIDTH_FOR_HEADINGS));
    const size = { width: width + 2 * PADDING, height: y.end + PADDING };
    const canvas = new Canvas(workspace, size, figure.scale ?? 2);
    headings.forEach(({ text, style, colour }, line) => {
      const position = [PADDING, PADDING + 8 + line * HEADING_HEIGHT] as const;
      canvas.text(fitText(text, style, width), position, style, colour);
    });
    frames.forEach((frame, index) => {
      frame.draw(canvas, x.starts[index % columns], y.starts[Math.floor(index / columns)]);
    });
    return canvas.toPng();
  });
}

interface ThumbnailOptions extends Colouring {
  /** The longer side, in the PNG's pixels. Default 400. */
  size?: number;
  /** A pixel's height over its width. Default 1. */
  pixelAspect?: number;
  yUp?: boolean;
}

/** Draws a bare map, with no axes or colour bar, as a PNG file. */
export function renderThumbnail(
  image: Image<NumericArray>,
  options: ThumbnailOptions = {},
): Promise<Uint8Array> {
  const { size = 400, pixelAspect = 1, colourMap = "viridis", yUp } = options;
  const extent: Size = { width: image.width, height: image.height * pixelAspect };
  const area = { left: 0, top: 0, ...fitShape(extent, { width: size, height: size }) };
  return withWorkspace((workspace) => {
    const range = colourRange(workspace, options, image.data);
    const canvas = new Canvas(workspace, area, 1);
    canvas.map(image, area, { colourMap, range, yUp, noValueColour: NO_VALUE_COLOUR });
    return canvas.toPng();
  });
}
