// What explains a panel's colours: its colour bar or its legend.
import type { PixelPoint } from "../../core/images.js";
import type { PixelBox } from "../../wasm/raster.js";
import { colourAt } from "../colour-maps.js";
import { PAPER, QUIET_INK, type DrawingSurface } from "../drawing/surface.js";
import { stroke } from "../drawing/shapes.js";
import { fitText, textWidth } from "../drawing/text.js";
import { drawBorder, TICK_TEXT, uprightAxis } from "./axes.js";
import type { ColourScale, LegendEntry } from "./chart.js";
import { seriesPolygons } from "./marks.js";

const BAR_GAP = 14;
const BAR_WIDTH = 13;
const TIP_LENGTH = 10;
const SWATCH_WIDTH = 18;
const ENTRY_GAP = 14;
const ROW_HEIGHT = 17;
const MAX_ENTRIES = 20;

/** Something that stands beside a data area, and reaches `depth` out from it. */
interface Key {
  depth: number;
  draw(canvas: DrawingSurface, area: PixelBox): void;
}

/** A bar to the right of a data area, `height` tall with its tips. */
export function colourBarKey(bar: ColourScale, height: number): Key {
  const [topTip, bottomTip] = [bar.above, bar.below].map((pointed) => (pointed ? TIP_LENGTH : 0));
  const length = height - topTip - bottomTip;
  const axis = uprightAxis(bar.scale, length, "right");
  return {
    depth: BAR_GAP + BAR_WIDTH + axis.depth,
    draw(canvas, area) {
      const left = area.left + area.width + BAR_GAP;
      const box = { left, top: area.top + topTip, width: BAR_WIDTH, height: length };
      const ramp = Float32Array.from({ length: 256 }, (_, level) => level + 0.5);
      canvas.map({ data: ramp, width: 1, height: ramp.length }, box, {
        colourMap: bar.colourMap,
        range: [0, ramp.length],
        noValueColour: PAPER,
        yUp: true,
      });
      drawBorder(canvas, box, true);
      const drawTip = (base: number, reach: number, level: number) => {
        const tip: PixelPoint[] = [
          [left - 0.5, base],
          [left + BAR_WIDTH / 2, base + reach],
          [left + BAR_WIDTH + 0.5, base],
        ];
        canvas.fill([tip], colourAt(bar.colourMap, level));
        canvas.fill(stroke(tip, 1), QUIET_INK);
      };
      if (bar.above) drawTip(box.top, -TIP_LENGTH, ramp.length - 1);
      if (bar.below) drawTip(box.top + length, TIP_LENGTH, 0);
      axis.draw(canvas, box);
    },
  };
}

/** Rows of entries above a data area of this width, where they can hide no data. */
export function legendKey(entries: readonly LegendEntry[], width: number): Key {
  const shown = entries.slice(0, MAX_ENTRIES);
  if (entries.length > shown.length) {
    shown.push({ name: `and ${entries.length - shown.length} more`, colour: PAPER, style: "line" });
  }
  let [pen, rows] = [Infinity, 0];
  const placed = shown.map((entry) => {
    const name = fitText(entry.name, TICK_TEXT, width - SWATCH_WIDTH - 5);
    const entryWidth = SWATCH_WIDTH + 5 + textWidth(name, TICK_TEXT);
    if (pen + entryWidth > width) [pen, rows] = [0, rows + 1];
    const offset = pen;
    pen += entryWidth + ENTRY_GAP;
    return { ...entry, name, offset, row: rows };
  });
  return {
    depth: rows * ROW_HEIGHT,
    draw(canvas, area) {
      for (const { name, colour, style = "line", offset, row } of placed) {
        const [x, y] = [area.left + offset, area.top - 13 - (rows - row) * ROW_HEIGHT];
        const line = seriesPolygons(
          [
            [x, y],
            [x + SWATCH_WIDTH, y],
          ],
          style === "dashed" ? style : "line",
        );
        const dot = seriesPolygons([[x + SWATCH_WIDTH / 2, y]], "points");
        const swatch = { line, dashed: line, points: dot, "line-points": [...line, ...dot] }[style];
        canvas.fill(swatch, colour);
        canvas.text(name, [x + SWATCH_WIDTH + 5, y], TICK_TEXT);
      }
    },
  };
}
