// Everything that `edge` decides before it looks at a tile: it follows from the noise and the pixels' shape.
import type { Brightness, Contrast, Ring, Scaling } from "../../../wasm/smoothing/edge.js";
import type { VarianceLine } from "../../../wasm/smoothing/pixels.js";
import type { Offset } from "../../../wasm/smoothing/tile.js";
import { inflationAlong, pixelLine } from "../noise-spot.js";
import type { Covariance, NoiseModel } from "../types.js";

/** A blur, and the wider one over which its residuals' energy is judged. */
export interface BlurScale {
  steps: Offset[];
  window: Offset[];
  /** The independent pixels that the blur pools. */
  pixels: number;
}

export interface EdgePlan {
  line: VarianceLine;
  brightness: Brightness;
  scaling: Scaling;
  toneScale: number;
  contrast: Contrast;
  brightnessRings: Ring[];
  rings: Ring[];
  scales: Record<"wide" | "middle" | "narrow", BlurScale>;
  /** The factor on every squared threshold. */
  tolerance: number;
  vetoScale: number;
  noiseScale: number;
  /** How far any one pass looks. */
  reach: Offset;
}

/** In pixels. The last ring takes whatever radius the strength asks for. */
const RING_RADII = [1.2, 2.3, 4.5, 9, 18, 36];
const USUAL_RADIUS = 18;
const MAX_RADIUS = 36;
const BRIGHTNESS_RINGS = 2;
/**
 * The squared difference at which neighbours stop pooling, in variances of one pixel: `pooled` over
 * the pixels pooled so far, but at most `max`, plus `min`. A pixel that the first ring
 * left alone is more likely noise than detail, and has the limit `lone`.
 */
const LIMIT = { pooled: 35, min: 0.4, max: 30, lone: 80 };
/** Neighbours also stop pooling where one is e to this power times as bright as the other. */
const TONE_RANGE = 1.5;
/**
 * Where the phase follows the brightness, by `significant` variances over steps of `lag` pixels, that
 * range narrows until it admits a squared bias of `bias` variances of one pixel, but not below `minRange`.
 */
const CONTRAST = { lag: 3, significant: 5, bias: 0.125, minRange: 0.15 };
/** Brightness counts as at least this many of its standard errors, so that dark pixels get equal weights. */
const DARKEST = 9;
/** The squared gap between the estimates, in variances of one pixel, that halves the blur's share. */
const VETO = 0.5;
/** The rings' count of independent pixels is cautious by this factor for white noise, and bold for correlated. */
const RING_NOISE = 0.55;

function ringTaps(level: number, radius: number, unit: Offset): Offset[] {
  const count = level === 0 ? 8 : 12;
  const taps = Array.from({ length: count }, (_, index) => {
    // Every other ring is turned by half a step, so that no direction is favoured.
    const angle = (2 * Math.PI * (index + (level % 2) / 2)) / count;
    const nearest = (value: number) => Math.sign(value) * Math.round(Math.abs(value) + 1e-9) || 0;
    return {
      x: nearest(radius * unit.x * Math.cos(angle)),
      y: nearest(radius * unit.y * Math.sin(angle)),
    };
  });
  const distinct = new Map(taps.map((tap) => [`${tap.x},${tap.y}`, tap]));
  distinct.delete("0,0");
  return [...distinct.values()];
}

/** The independent pixels under a bell-shaped window whose variances, in pixels², are `spread`. */
function independentPixels(spread: Offset, noise: NoiseModel): number {
  const along = (variance: number, correlation: number[]) =>
    Math.sqrt(1 + (4 * Math.PI * variance) / inflationAlong(correlation) ** 2);
  return along(spread.x, noise.correlationX) * along(spread.y, noise.correlationY);
}

function planRings(widest: number, unit: Offset, noise: NoiseModel, strength: number) {
  // The room for noise follows the strength slowly, since too little of it leaves speckle. Neighbours
  // that share their noise differ less, and need less room.
  const roomScale = Math.sqrt(strength) / noise.inflation ** 0.1;
  const spread = { x: 0, y: 0 };
  const radii = RING_RADII.filter(
    (_, level) => level === 0 || widest > Math.SQRT2 * RING_RADII[level - 1],
  );
  return radii.map((usual, level) => {
    const radius = level > 0 && level === radii.length - 1 ? Math.min(widest, MAX_RADIUS) : usual;
    const taps = ringTaps(level, radius, unit);
    const before = independentPixels(spread, noise);
    for (const { x, y } of taps) {
      spread.x += x ** 2 / (taps.length + 1);
      spread.y += y ** 2 / (taps.length + 1);
    }
    const pixels = independentPixels(spread, noise);
    const room = roomScale * Math.min(LIMIT.pooled / before, LIMIT.max);
    const limit = room + strength ** 2 * LIMIT.min * noise.inflation ** 0.4;
    const loneLimit = level === 0 ? 0 : roomScale * LIMIT.lone;
    const novelty = (pixels / before - 1) / taps.length;
    return { taps, limit, loneLimit, novelty, pixels };
  });
}

/** Steps that double, whose blurs together make a tent that reaches `2 ** octaves` pixels. */
function planScale(octaves: number, unit: Offset, noise: NoiseModel): BlurScale {
  const step = (octave: number) => ({
    x: Math.round(2 ** octave * unit.x),
    y: Math.round(2 ** octave * unit.y),
  });
  const steps = Array.from({ length: octaves }, (_, octave) => step(octave));
  const along = (axis: "x" | "y") => steps.reduce((sum, each) => sum + each[axis] ** 2 / 2, 0);
  return {
    steps,
    window: [octaves - 1, octaves, octaves + 1].map(step),
    pixels: independentPixels({ x: along("x"), y: along("y") }, noise),
  };
}

/**
 * With unequal steps a0 shares noise with the phasor, and as a weight it would bias dim pixels.
 * The brightness is what is left without that part, and has `share` of a noise image's variance.
 */
function independentBrightness({ a0, a1, b1, a1b1, a0a1 = 0, a0b1 = 0 }: Covariance) {
  const determinant = a1 * b1 - a1b1 ** 2;
  const ofA1 = (a0a1 * b1 - a0b1 * a1b1) / determinant;
  const ofB1 = (a0b1 * a1 - a0a1 * a1b1) / determinant;
  return { ofA1, ofB1, share: a0 - ofA1 * a0a1 - ofB1 * a0b1 };
}

export function planEdge(
  noise: NoiseModel,
  covariance: Covariance,
  pixelAspect: number,
  strength: number,
): EdgePlan {
  // Distances are in the finer pixels, and the coarser axis takes shorter steps.
  const unit = { x: Math.min(pixelAspect, 1), y: Math.min(1 / pixelAspect, 1) };
  const extraOctave = Number(unit.x * unit.y <= 0.5);
  const tolerance = strength ** 2;
  const rings = planRings(USUAL_RADIUS * strength * 2 ** extraOctave, unit, noise, strength);
  const brightnessRings = rings.slice(0, BRIGHTNESS_RINGS + extraOctave);
  const [wide, middle, narrow] = [4, 3, 2].map((octaves) =>
    planScale(octaves + extraOctave, unit, noise),
  );
  const offsets = [...rings.flatMap(({ taps }) => taps), ...wide.window];
  const farthest = (axis: "x" | "y") => Math.max(...offsets.map((offset) => offset[axis]));
  const { a1, b1, a1b1 } = covariance;
  const { share, ...weights } = independentBrightness(covariance);
  const yOfB1 = 1 / Math.sqrt(b1 - a1b1 ** 2 / a1);
  const line = pixelLine(noise);
  return {
    line,
    brightness: {
      floor: share * line.floor,
      slope: share * line.slope,
      least: share * line.least,
      ...weights,
    },
    scaling: {
      xOfA1: 1 / Math.sqrt(a1),
      yOfA1: (-yOfB1 * a1b1) / a1,
      yOfB1,
      darkShare: (DARKEST ** 2 * share) / brightnessRings[brightnessRings.length - 1].pixels,
    },
    toneScale: 1 / TONE_RANGE,
    contrast: {
      lag: { x: Math.round(CONTRAST.lag * unit.x), y: Math.round(CONTRAST.lag * unit.y) },
      limit: rings[0].limit,
      significant: CONTRAST.significant,
      scale: 1 / (CONTRAST.bias * tolerance),
      maxWeight: (TONE_RANGE / CONTRAST.minRange) ** 2,
    },
    brightnessRings,
    rings,
    scales: { wide, middle, narrow },
    tolerance,
    vetoScale: 1 / (VETO * tolerance),
    noiseScale: RING_NOISE * Math.sqrt(noise.inflation),
    reach: { x: farthest("x"), y: farthest("y") },
  };
}
