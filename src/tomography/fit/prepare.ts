import type { Compute } from "../../workers/compute.js";
import type { Curves } from "../curves/types.js";
import type { TomographyFindings } from "../findings.js";
import { binStepNs } from "../measurements/gates.js";
import { FlightInstrument } from "../measurements/instrument.js";
import { prepareRecording } from "../measurements/prepare.js";
import { basisFor } from "../models/model.js";
import type { MediumGeometry, UniformModel } from "./geometry.js";
import type { CurveOptions } from "./options.js";
import type { FitSubject } from "./subject.js";
import { BULK_RANGE } from "./weights.js";

/** Curves in gates, with their instrument and the models of a uniform medium. */
export interface Prepared {
  subject: FitSubject;
  variants: UniformModel[];
}

export function prepareFit(
  { workspace, pacer }: Compute,
  geometry: MediumGeometry,
  curves: Curves,
  options: CurveOptions & { reference?: Curves },
  findings: TomographyFindings,
): Prepared {
  const { irf, reference, background, shiftNs, solver, substeps, fitRange = BULK_RANGE } = options;
  const companions = { irf, reference, background, gateNs: geometry.problem?.time.gateNs };
  const recording = prepareRecording(geometry, curves, companions, findings);
  const { pairs, gates } = recording;
  const paths = geometry.paths(pairs);
  const instrument = new FlightInstrument(workspace, recording, shiftNs === "fit" ? 0 : shiftNs);
  const basis = basisFor(paths, instrument.horizonNs);
  const steps = solver === "implicit" ? { substeps, stepNs: binStepNs(gates) } : undefined;
  return {
    subject: {
      recording,
      measurement: recording.subject,
      instrument,
      basis,
      speedMmPerNs: geometry.speedMmPerNs,
      range: fitRange,
      shiftNs,
      pacer,
    },
    variants: geometry.variants({ pairs, basis, steps }),
  };
}
