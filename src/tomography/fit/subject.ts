import type { Pacer } from "../../core/run.js";
import type { FlightInstrument } from "../measurements/instrument.js";
import type { GatedCurves } from "../measurements/measurement.js";
import type { Recording } from "../measurements/prepare.js";
import type { LogTimeBasis } from "../models/log-time-basis.js";
import type { CurveOptions, FitRange } from "./options.js";

/** One measurement, with what every model of it shares. */
export interface FitSubject {
  recording: Recording;
  measurement: GatedCurves;
  instrument: FlightInstrument;
  /** The times at which every model gives its light. */
  basis: LogTimeBasis;
  speedMmPerNs: number;
  range: FitRange;
  /** As the user gave it. */
  shiftNs: CurveOptions["shiftNs"];
  pacer: Pacer;
}

/** The mean step from gate to gate. */
export function gateStepNs({ recording: { gates } }: FitSubject): number {
  return (
    (gates.centresNs[gates.centresNs.length - 1] - gates.centresNs[0]) /
    (gates.centresNs.length - 1)
  );
}
