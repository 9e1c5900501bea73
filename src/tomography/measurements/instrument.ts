// What the instrument would record of a model's light, on a clock that may be offset.
import { median } from "d3-array";
import type { Workspace } from "../../wasm/workspace.js";
import type { Traces } from "../solvers/solver.js";
import { rowOf } from "./gates.js";
import { leakShapes } from "./leak.js";
import type { GatedCurve } from "./measurement.js";
import type { Recording } from "./prepare.js";
import { pulseTimesOf } from "./response.js";
import { CurveMap } from "./sampling/curve-map.js";
import { ShiftCache } from "./sampling/route.js";

/** The shapes of one pair's curve, in its gates. */
export interface Shapes {
  /** The light that has crossed the medium. */
  light: Float64Array;
  /** Light that has not, per ns, by each path. None without a response. */
  leaks: Float64Array[];
}

/** A diffuse curve starts about this many of its rise times before its peak. */
const RISES_FROM_START_TO_PEAK = 1.35;

/** How long a curve takes from its foot to its peak, and how long after the pulse that peak comes. */
export function riseTimesOf({ pair, values, floor, peakGate }: GatedCurve, recording: Recording) {
  const { centresNs } = recording.gates;
  const foot = values.findLastIndex(
    (value, gate) => gate < peakGate && value - floor < 0.03 * (values[peakGate] - floor),
  );
  const footNs = centresNs[foot] ?? 2 * centresNs[0] - centresNs[1];
  const { peakNs } = pulseTimesOf(recording.response, pair);
  return {
    lengthNs: centresNs[peakGate] - footNs,
    delayNs: centresNs[peakGate] - peakNs,
  };
}

/** The curves' typical rise time, and the offset of their clock that their rise suggests. */
export function roughClock(curves: readonly GatedCurve[], recording: Recording) {
  const rises = curves.map((curve) => riseTimesOf(curve, recording));
  return {
    riseNs: median(rises, (rise) => rise.lengthNs) ?? 0,
    shiftNs: median(rises, (rise) => rise.delayNs - RISES_FROM_START_TO_PEAK * rise.lengthNs) ?? 0,
  };
}

/** The map from traces to the first `gateCount` gates, for shifts within `reachNs` of `shiftNs`. */
export function gateMap(
  workspace: Workspace,
  { pairs, gates, response }: Pick<Recording, "pairs" | "gates" | "response">,
  { shiftNs, reachNs = 0, gateCount }: { shiftNs: number; reachNs?: number; gateCount?: number },
): CurveMap {
  return new CurveMap(workspace, {
    pairs,
    centresNs: gates.centresNs.slice(0, gateCount).map((time) => time - shiftNs),
    widthsNs: gates.widthsNs.slice(0, gateCount),
    response,
    largestShiftNs: reachNs,
  });
}

export class FlightInstrument {
  /** The latest time after the pulse that the gates depend on. */
  readonly horizonNs: number;
  /** The clock's offset as the user gave it, or 0. */
  readonly givenShiftNs: number;
  /** The most by which a fit may move the clock from that. */
  readonly reachNs: number;
  readonly #map: CurveMap;
  readonly #gateCount: number;
  readonly #leaksAt: ReturnType<typeof leakShapes>;
  readonly #leaks = new ShiftCache<Float64Array[][]>();

  constructor(workspace: Workspace, recording: Recording, givenShiftNs = 0) {
    const { subject, reference = subject, gates } = recording;
    const reaches = [subject, reference].map(({ curves }) => {
      const { shiftNs, riseNs } = roughClock(curves, recording);
      return Math.abs(shiftNs - givenShiftNs) + riseNs;
    });
    this.givenShiftNs = givenShiftNs;
    this.reachNs = Math.max(...reaches);
    this.#map = gateMap(workspace, recording, { shiftNs: givenShiftNs, reachNs: this.reachNs });
    this.#gateCount = gates.centresNs.length;
    const inGates = { timesNs: gates.centresNs, gateNs: gates.widthsNs };
    this.#leaksAt = leakShapes(recording, inGates);
    this.horizonNs = this.#map.horizonNs;
  }

  /** The light in each gate, pair after pair. The traces may start at the pair `firstRow`. */
  light(traces: Traces, shiftNs: number, firstRow = 0): Float64Array {
    return this.#map.apply(traces, shiftNs - this.givenShiftNs, firstRow);
  }

  shapes(traces: Traces, shiftNs: number, firstRow = 0): Shapes[] {
    const light = this.light(traces, shiftNs, firstRow);
    const leaks = this.#leaks.get(shiftNs, () => []);
    return Array.from({ length: light.length / this.#gateCount }, (_, row) => ({
      light: rowOf(light, this.#gateCount, row),
      leaks: (leaks[firstRow + row] ??= this.#leaksAt(shiftNs, firstRow + row)),
    }));
  }
}
