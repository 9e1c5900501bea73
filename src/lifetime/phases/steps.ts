// Phase steps: where each frame lies on the sinusoid, and the least-squares weights that follow.
import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { Basis, dot, pseudoInverse, type Values } from "../../fitting/linear.js";
import { badOption } from "../bad-option.js";
import { requirePositive } from "../check.js";
import { noiseGain, type FrameWeights } from "../frames/weights.js";
import type { AcquisitionOptions } from "../options.js";

export const DEGREE = Math.PI / 180;
const MAX_FRAMES = 1024;
/** Phases that make a1 or b1 this much noisier than equal steps do cannot determine the fit. */
const MAX_NOISE_GAIN = 50;

/** Each frame's phase in degrees, after `delaySeconds` and `reverse`. */
export function framePhases(options: AcquisitionOptions, frames: number): number[] {
  const { phasesDegrees, delaySeconds, frequencyHz = NaN, reverse } = options;
  if (frames > MAX_FRAMES) {
    const fault = `The stack has ${frames} frames, and the limit is ${MAX_FRAMES} phases.`;
    const remedy = words`If it is a series, give ${option("framesPerPoint")}.`;
    throw new LumitauError("too-large", words`${fault} ${remedy}`);
  }
  const step =
    delaySeconds === undefined
      ? 360 / frames
      : 360 * frequencyHz * requirePositive("delaySeconds", delaySeconds);
  const phases = phasesDegrees ?? Array.from({ length: frames }, (_, frame) => frame * step);
  if (typeof phases !== "object" || !phases.every?.(Number.isFinite)) {
    throw badOption("phasesDegrees", phases, "List each frame's phase as a number of degrees.");
  }
  if (phases.length !== frames) {
    const fault = words`${option("phasesDegrees")} lists ${phases.length} phases, but the stack has ${frames} frames.`;
    const series =
      frames % phases.length === 0 ? words`, or ${option("framesPerPoint")} if it is a series` : "";
    throw new LumitauError(
      "invalid-input",
      words`${fault} Give one phase for each frame${series}.`,
    );
  }
  return Array.from(phases, (degrees) => (reverse ? 0 - degrees : degrees));
}

/** 1, cos θ, sin θ, cos 2θ, ... at each phase. */
export function harmonicBasis(radians: readonly number[], harmonics: number): number[][] {
  const basis = [radians.map(() => 1)];
  for (let order = 1; order <= harmonics; order++) {
    basis.push(
      radians.map((phase) => Math.cos(order * phase)),
      radians.map((phase) => Math.sin(order * phase)),
    );
  }
  return basis;
}

/** mean + amplitude cos(θ − phase). */
export type Sinusoid = Record<"mean" | "amplitude" | "phase", number>;

/** The least-squares sinusoid through some values. */
export function sinusoidOf(radians: readonly number[], values: Values): Sinusoid {
  const rows = pseudoInverse(harmonicBasis(radians, 1)) ?? [];
  const [mean = 0, a1 = 0, b1 = 0] = rows.map((row) => dot(row, values));
  return { mean, amplitude: Math.hypot(a1, b1), phase: Math.atan2(b1, a1) };
}

/** The columns' span. Their values are about 1, so one that is nearly 0 at these phases adds nothing. */
export function spanOf(columns: readonly Values[]): Basis {
  const basis = new Basis();
  for (const column of columns) basis.add(column, 1e4 * Math.sqrt(column.length));
  return basis;
}

/** Up to `count` unit rows that cancel any sinusoid. The first cancel its harmonics too. */
function noiseRows(radians: readonly number[], count: number): Float64Array[] {
  const { length } = radians;
  const spanned = spanOf(harmonicBasis(radians, 3)).components.length;
  // The fastest changes from frame to frame hold the least drift, and these heed all frames alike.
  const waves = Array.from({ length: Math.min(length, spanned + count) }, (_, index) => {
    const cycles = Math.floor((length - index) / 2);
    const part = (length - index) % 2 === 0 ? Math.cos : Math.sin;
    return radians.map((_, frame) => part((2 * Math.PI * cycles * frame) / length));
  });
  const rows = spanOf([...harmonicBasis(radians, 3), ...waves]).components.map(
    ({ shape }) => shape,
  );
  return [...rows.slice(spanned), ...rows.slice(3, spanned).reverse()].slice(0, count);
}

/** How many different phases there are, to a degree. */
export function distinctPhases(radians: readonly number[]): number {
  return new Set(radians.map((phase) => ((Math.round(phase / DEGREE) % 360) + 360) % 360)).size;
}

function undetermined(radians: readonly number[], frames: number): LumitauError {
  const size = distinctPhases(radians);
  const used = radians.length < frames ? `${radians.length} used of ${frames}` : frames;
  const fault = `The stack's frames (${used}) have ${size} distinct ${size === 1 ? "phase" : "phases"}`;
  const remedy =
    radians.length < 3
      ? "Give a stack of 3 or more frames."
      : words`Check ${option("phasesDegrees")} (in degrees), or ${option("delaySeconds")} and ${option("frequencyHz")}.`;
  const need = "but the fit needs at least 3, well apart";
  return new LumitauError("invalid-input", words`${fault}, ${need}. ${remedy}`);
}

/** Least squares for the `used` frames' phases, with up to `noiseCount` noise rows. */
export function phaseWeights(
  radians: readonly number[],
  { frames, used }: { frames: number; used: readonly number[] },
  noiseCount: number,
): FrameWeights {
  const [a0, a1, b1] = pseudoInverse(harmonicBasis(radians, 1)) ?? [];
  const variance = a1 && noiseGain({ a1, b1 });
  if (!(variance * (used.length / 2) < MAX_NOISE_GAIN ** 2)) throw undetermined(radians, frames);
  const byFrame = (row: Values, scale = 1) => {
    const weights = Array<number>(frames).fill(0);
    for (const [index, frame] of used.entries()) weights[frame] = scale * row[index];
    return weights;
  };
  const noise = noiseRows(radians, noiseCount).map((row) => byFrame(row, Math.sqrt(variance)));
  return { a0: byFrame(a0), a1: byFrame(a1), b1: byFrame(b1), noise };
}
