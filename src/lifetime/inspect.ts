import { range } from "d3-array";
import { LumitauError } from "../core/errors.js";
import type { Stack } from "../core/images.js";
import { dot, pseudoInverse } from "../fitting/linear.js";
import { withWorkspace } from "../wasm/workspace.js";
import { badOption } from "./bad-option.js";
import { checkStack, usedFrames } from "./check.js";
import { decayView, shapesView } from "./decays/view.js";
import { darkLevel, readWindow } from "./frames/frames.js";
import type { AcquisitionOptions } from "./options.js";
import { PhaseResponse } from "./phases/response.js";
import { DEGREE, harmonicBasis } from "./phases/steps.js";
import type { Analysis, EnFaceStack, PixelView } from "./results.js";

const CURVE_POINTS = 145;

function phaseView(
  values: number[],
  { settings, corrections }: Analysis,
  used: number[],
): PixelView {
  const { phasesDegrees = [] } = settings;
  const { harmonics = [1, 0], phaseDegrees = 0 } = corrections.waveform ?? {};
  const radiansOf = (degrees: number) => (degrees - phaseDegrees) * DEGREE;
  const radians = used.map((frame) => radiansOf(phasesDegrees[frame]));
  const known = used.map((frame) => values[frame]);
  const [a0 = [], a1 = [], b1 = []] = pseudoInverse(harmonicBasis(radians, 1)) ?? [];
  const instrument = { harmonics: Float64Array.from(harmonics), phaseRadians: 0 };
  const response = new PhaseResponse(instrument, radians, { a0, a1, b1 });
  const sample = response.invert({ a0: dot(a0, known), a1: dot(a1, known), b1: dot(b1, known) });
  const residuals = response.framesOf(sample).map((fitted, index) => known[index] - fitted);
  const first = Math.min(...phasesDegrees);
  const step = (Math.max(...phasesDegrees) - first) / (CURVE_POINTS - 1);
  const positions = range(CURVE_POINTS).map((point) => first + point * step);
  return {
    positions: [...phasesDegrees],
    values,
    curve: { positions, values: response.framesOf(sample, positions.map(radiansOf)) },
    noiseSd: used.length > 3 ? Math.sqrt(dot(residuals, residuals) / (used.length - 3)) : NaN,
  };
}

/**
 * One pixel's frames, with the corrections of an earlier estimate, beside its own fit. Columns and
 * rows count from 0. If that estimate had a dark frame or a blank, give it again.
 *
 * @example
 * const result = await estimateOxygen(stack, options);
 * const { positions, values, curve, noiseSd } = await inspectPixel(stack, result, { column: 10, row: 20 });
 */
export async function inspectPixel(
  stack: Stack | EnFaceStack,
  analysis: Analysis,
  place: { column: number; row: number } & Pick<AcquisitionOptions, "dark" | "blank">,
): Promise<PixelView> {
  const { settings, corrections } = analysis;
  const { column, row, dark, blank } = place;
  checkStack(stack, "The stack");
  const within = (index: number, length: number) =>
    Number.isInteger(index) && index >= 0 && index < length;
  if (!within(column, stack.width) || !within(row, stack.height)) {
    const fault = `Column ${column}, row ${row} is outside the stack of ${stack.width}×${stack.height} pixels.`;
    throw new LumitauError("invalid-input", fault);
  }
  const hasBlank = settings.blank && !("enFace" in stack);
  if (hasBlank && !blank) throw badOption("blank", blank, "Give the blank that the estimate had.");
  const level =
    "enFace" in stack || hasBlank ? 0 : settings.dark === "frame" ? dark : settings.dark;
  if (level === undefined)
    throw badOption("dark", dark, "Give the dark frame that the estimate had.");
  const used = usedFrames(stack.frames, settings.skipFrames);
  return withWorkspace((workspace) => {
    const common = { ...corrections, stack, used, ceiling: Infinity };
    const darkAt = darkLevel(workspace, stack, level);
    const count = stack.width * stack.height;
    const values = Array<number>(stack.frames).fill(NaN);
    for (const frame of used) {
      const under = hasBlank && blank?.data.subarray(frame * count, (frame + 1) * count);
      const pixel = { column, row, width: 1, height: 1 };
      const patch = readWindow(workspace, { ...common, dark: under || darkAt }, frame, pixel);
      [values[frame]] = workspace.view(patch.values);
    }
    const { decay } = settings;
    if (decay && analysis.decayShapes) return shapesView(values, analysis.decayShapes, decay);
    return decay ? decayView(workspace, values, decay) : phaseView(values, analysis, used);
  });
}
