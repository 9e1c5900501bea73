// What is believed of the curves' clock before they are fitted.
import type { Subject } from "./subject.js";
import type { Clock } from "./unknowns.js";

/** A clock drifts by about this much between a response and its curves. Now and then it is plainly wrong. */
export const DRIFT_SD_NS = 0.015;
const WRONG_CLOCK = { probability: 0.01, sdNs: 0.3 };

export type Belief = Clock & { probability: number };

export function clocksOf({
  instrument,
  recording,
  shiftNs,
}: Subject): Record<"drifting" | "free", Belief> {
  const { givenShiftNs: meanNs, reachNs } = instrument;
  const limitsNs = [meanNs - 0.99 * reachNs, meanNs + 0.99 * reachNs] as const;
  // Curves with no response and no offset are ideal ones, whose pulse is at time 0.
  const drifts = recording.response !== undefined || shiftNs !== undefined;
  const { probability, sdNs } = WRONG_CLOCK;
  return {
    drifting: { meanNs, limitsNs, sdNs: drifts ? DRIFT_SD_NS : 0, probability: 1 - probability },
    free: { meanNs, limitsNs, sdNs: Math.max(sdNs, reachNs / 2), probability },
  };
}
