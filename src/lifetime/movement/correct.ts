import type { Projection } from "../frames/projection.js";
import type { LifetimeEntry, LifetimeFindings } from "../messages.js";
import type { AcquisitionOptions } from "../options.js";
import { inspectEdges } from "./detect.js";
import { registerFrames } from "./register.js";

/** Mismatches, as shares of the amplitude, that earn a search for a jump, a warning and a refusal. */
const MISMATCH = { suspect: 0.08, notable: 0.15, grave: 0.4 };
/** The right shifts leave less than this share of a mismatch. */
const CONVINCING = 0.5;

/** Movement that is left. A grave one is refused, and another earns a warning. */
interface Fault {
  finding: LifetimeEntry;
  isGrave: boolean;
}

function mismatchFault(mismatch: number): Fault | undefined {
  if (!(mismatch > MISMATCH.notable)) return undefined;
  return { finding: ["edges-disagree", { share: mismatch }], isGrave: mismatch > MISMATCH.grave };
}

/** Aligns the frames if they have moved. Returns what this does not mend. */
export async function correctMovement(
  projection: Projection,
  radians: readonly number[],
  { align }: AcquisitionOptions,
  findings: LifetimeFindings,
): Promise<Fault | undefined> {
  const edges = inspectEdges(projection, radians);
  if (!edges) return undefined;
  const { shifted, mismatch } = edges;
  if (!shifted && mismatch < MISMATCH.suspect) return undefined;
  if (align === "off") {
    if (shifted || mismatch > MISMATCH.notable) findings.warn("movement-left-in");
    return undefined;
  }
  const { shifts, softening, lost } = await registerFrames(projection, edges);
  if (lost !== undefined)
    return { finding: ["frame-moved-too-far", { frame: lost + 1 }], isGrave: true };
  const largest = Math.max(...shifts.map(({ x, y }) => Math.hypot(x, y)));
  if (largest === 0) return mismatchFault(mismatch);

  await projection.correct({ shifts, softening });
  const left = inspectEdges(projection, radians)?.mismatch ?? 0;
  const isMended = left < CONVINCING * mismatch;
  const isWorse = left > mismatch + MISMATCH.suspect;
  if (shifted ? isWorse : !isMended) {
    await projection.correct({ shifts: undefined, softening: undefined });
    return mismatchFault(mismatch);
  }
  findings.note("frames-aligned", { distancePixels: largest });
  if (softening) findings.note("frames-softened");
  return mismatchFault(isMended ? left : Math.max(left, mismatch));
}
