// Where a camera clips below the largest value of its file's type.
import type { LifetimeFindings } from "../messages.js";
import type { Corrections } from "../results.js";
import { restoreFloor } from "./floor.js";
import { holdsIntegers, type Frames } from "./frames.js";
import type { Projection } from "./projection.js";

/** Fewer pixels than this may share the highest value by chance. */
const MIN_PILE = 8;
/** Rounding alone gives a frame a twelfth of this variance. */
const ROUNDING_VARIANCE = 1;
const FLOAT_PRECISION = 1e-4;
const MANY_CLIPPED = 0.1;

/** The largest readings of converters of 10 to 16 bits, some of them stored in a word's high bits. */
export const FULL_SCALES = [1023, 4095, 16383, 65535, 65472, 65520, 65532];

/** Lowers the frames' ceiling to a value at which the pixels pile up, if there is one. */
export async function findCeiling(projection: Projection): Promise<void> {
  const { top, pixelsAtTop } = projection.survey;
  const { stack, ceiling } = projection.frames;
  const { data } = stack;
  const isFullScale = FULL_SCALES.includes(top);
  if (!isFullScale && pixelsAtTop < MIN_PILE) return;
  const variance = projection.frameVariance(top);
  // Without noise, equal pixels have equal values, clipped or not.
  const isNoisy =
    variance > (holdsIntegers(data) ? ROUNDING_VARIANCE : (FLOAT_PRECISION * top) ** 2);
  if (!isFullScale && !isNoisy) return;

  await projection.correct({ ceiling: top });
  const below = projection.survey;
  const piled = pixelsAtTop >= MIN_PILE && pixelsAtTop > 3 * below.pixelsAtTop;
  const repeated = isFullScale && data.indexOf(top) !== data.lastIndexOf(top);
  const standsOut = isFullScale && top - below.top > 3 * Math.sqrt(variance);
  if (!piled && !repeated && !standsOut) await projection.correct({ ceiling });
}

/** Undoes the bias of a camera that cuts its noise off at 0. */
export function withFloorRestored(frames: Frames, findings: LifetimeFindings): Frames {
  const stack = restoreFloor(frames.stack);
  if (stack) findings.note("floor-restored");
  return stack ? { ...frames, stack } : frames;
}

export function reportClipping(
  { frames, survey: { clipped, usable } }: Projection,
  findings: LifetimeFindings,
): Pick<Corrections, "clippedPixels" | "saturation"> {
  if (clipped > 0) findings.note("pixels-clipped", { pixels: clipped, counts: frames.ceiling });
  const share = clipped / (clipped + usable);
  if (share > MANY_CLIPPED) findings.warn("many-pixels-clipped", { share });
  const saturation = Number.isFinite(frames.ceiling) ? { saturation: frames.ceiling } : {};
  return { clippedPixels: clipped, ...saturation };
}
