// What is believed of the curves' clock before they are fitted.
import type { FitSubject } from "./subject.js";
import type { Clock } from "./unknowns.js";

/** A clock drifts by about this much between a response and its curves. Now and then it is plainly wrong. */
export const DRIFT_SD_NS = 0.015;
/** Pairs whose responses were measured apart are most likely channels that drift apart. */
const OWN_CLOCKS = { oneResponse: 0.1, ownResponses: 0.9 };
const WRONG_CLOCK = { withResponse: 0.01, without: 0.2, sdNs: 0.3 };

export type Belief = Clock & { probability: number };

/** The chance that each pair's clock has a drift of its own too, as those of two detectors do. */
export function ownClocksProbability({ recording: { response, pairs } }: FitSubject): number {
  if (!response || pairs.length < 2) return 0;
  return response.pairs ? OWN_CLOCKS.ownResponses : OWN_CLOCKS.oneResponse;
}

export function clocksOf({
  instrument,
  recording,
  shiftNs,
}: FitSubject): Record<"drifting" | "free", Belief> {
  const { givenShiftNs: meanNs, reachNs } = instrument;
  const limitsNs = [meanNs - 0.99 * reachNs, meanNs + 0.99 * reachNs] as const;
  // Curves with no response and no offset are ideal ones, whose pulse is at time 0.
  const drifts = recording.response !== undefined || shiftNs !== undefined;
  const { sdNs, ...chances } = WRONG_CLOCK;
  const probability = recording.response ? chances.withResponse : chances.without;
  return {
    drifting: { meanNs, limitsNs, sdNs: drifts ? DRIFT_SD_NS : 0, probability: 1 - probability },
    free: {
      meanNs,
      limitsNs,
      sdNs: Math.max(sdNs, reachNs / 2),
      probability,
      // With no response, the pulse may be a real one all the same.
      ...(!recording.response && { broadening: "wider" }),
    },
  };
}
