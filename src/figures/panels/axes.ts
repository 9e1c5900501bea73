import type { PixelBox } from "../../wasm/raster.js";
import { GRID_COLOUR, QUIET_INK, type DrawingSurface } from "../drawing/surface.js";
import { fitText, textWidth } from "../drawing/text.js";
import { shareOf, ticksOf, type AxisScale, type Tick } from "./scale.js";

export const TICK_TEXT = { size: 12 };
const LABEL_TEXT = { size: 13.5, anchor: 0.5 };
const TICK_LENGTH = 4;
const TEXT_OFFSET = 8;
const LABEL_DEPTH = 22;
const LONGEST_CATEGORY = 130;
const SLANT_DEGREES = 40;
const SLANTED_PITCH = 20;

/** An axis with its ticks chosen. */
interface AxisLayout {
  /** How far it reaches out from the data area. */
  depth: number;
  /** How far its text may pass the axis's two ends. */
  overhang: number;
  drawGrid(canvas: DrawingSurface, area: PixelBox): void;
  draw(canvas: DrawingSurface, area: PixelBox): void;
}

function widest(ticks: readonly Tick[]): number {
  return ticks.reduce((width, { text }) => Math.max(width, textWidth(text, TICK_TEXT)), 0);
}

function tickLength({ text }: Tick): number {
  return text === "" ? TICK_LENGTH / 2 : TICK_LENGTH;
}

function labelOverhang({ label }: AxisScale, length: number): number {
  return (textWidth(label, LABEL_TEXT) - length) / 2;
}

/** Numbers thin out until they have room. Categories slant, and only then thin out. */
function levelTicks(scale: AxisScale, length: number): { ticks: Tick[]; slanted: boolean } {
  const fits = (ticks: Tick[]) =>
    (widest(ticks) + 10) * ticks.filter(({ text }) => text !== "").length <= length;
  let count = Math.round(length / 70);
  while (count > 2 && !fits(ticksOf(scale, count))) count--;
  const ticks = ticksOf(scale, count);
  if (!scale.categories || fits(ticks)) return { ticks, slanted: false };
  const stride = Math.ceil((ticks.length * SLANTED_PITCH) / length);
  const shown = ticks.map(({ value, text }, index) => ({
    value,
    text: index % stride === 0 ? fitText(text, TICK_TEXT, LONGEST_CATEGORY) : "",
  }));
  return { ticks: shown, slanted: true };
}

/** The axis under a data area of this width. */
export function levelAxis(scale: AxisScale, width: number): AxisLayout {
  const { ticks, slanted } = levelTicks(scale, width);
  const textDepth = 13 + (slanted ? widest(ticks) * Math.sin((SLANT_DEGREES * Math.PI) / 180) : 0);
  const depth = TEXT_OFFSET + textDepth + (scale.label ? LABEL_DEPTH : 0);
  const style = { ...TICK_TEXT, anchor: slanted ? 1 : 0.5, angle: slanted ? SLANT_DEGREES : 0 };
  const across = (area: PixelBox, tick: Tick) =>
    area.left + area.width * shareOf(scale, tick.value);
  return {
    depth,
    overhang: Math.max(widest(ticks) * (slanted ? 0.7 : 0.5), labelOverhang(scale, width)),
    drawGrid(canvas, area) {
      for (const tick of scale.categories ? [] : ticks.filter(({ text }) => text !== "")) {
        const x = across(area, tick);
        canvas.rule([x, area.top], [x, area.top + area.height], GRID_COLOUR);
      }
    },
    draw(canvas, area) {
      const bottom = area.top + area.height + 0.5;
      for (const tick of ticks) {
        const x = across(area, tick);
        canvas.rule([x, bottom], [x, bottom + tickLength(tick)], QUIET_INK);
        canvas.text(tick.text, [x, bottom + TEXT_OFFSET + 5], style);
      }
      canvas.text(scale.label, [area.left + area.width / 2, bottom + depth - 9], LABEL_TEXT);
    },
  };
}

/** The axis on one side of a data area of this height. */
export function uprightAxis(scale: AxisScale, height: number, side: "left" | "right"): AxisLayout {
  const ticks = ticksOf(scale, Math.round(height / 52));
  const depth = TEXT_OFFSET + widest(ticks) + (scale.label ? LABEL_DEPTH : 0);
  const style = { ...TICK_TEXT, anchor: side === "left" ? 1 : 0 };
  const down = (area: PixelBox, tick: Tick) =>
    area.top + area.height * (1 - shareOf(scale, tick.value));
  return {
    depth,
    overhang: Math.max(TICK_TEXT.size / 2, labelOverhang(scale, height)),
    drawGrid(canvas, area) {
      for (const tick of ticks.filter(({ text }) => text !== "")) {
        const y = down(area, tick);
        canvas.rule([area.left, y], [area.left + area.width, y], GRID_COLOUR);
      }
    },
    draw(canvas, area) {
      const out = (distance: number) =>
        side === "left" ? area.left - 0.5 - distance : area.left + area.width + 0.5 + distance;
      for (const tick of ticks) {
        const y = down(area, tick);
        canvas.rule([out(0), y], [out(tickLength(tick)), y], QUIET_INK);
        canvas.text(tick.text, [out(TEXT_OFFSET), y], style);
      }
      const middle = area.top + area.height / 2;
      canvas.text(scale.label, [out(depth - 7), middle], { ...LABEL_TEXT, angle: 90 });
    },
  };
}

/** Lines just outside an area: on the left and below it, or all round. */
export function drawBorder(canvas: DrawingSurface, area: PixelBox, allRound: boolean): void {
  const [left, right] = [area.left - 0.5, area.left + area.width + 0.5];
  const [top, bottom] = [area.top - 0.5, area.top + area.height + 0.5];
  for (const x of allRound ? [left, right] : [left]) canvas.rule([x, top], [x, bottom], QUIET_INK);
  for (const y of allRound ? [bottom, top] : [bottom]) {
    canvas.rule([left, y], [right, y], QUIET_INK);
  }
}
