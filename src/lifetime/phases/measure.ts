// A phase stack as a measurement: corrected, calibrated, and ready to give regions and maps.
import type { Stack } from "../../core/images.js";
import { dot } from "../../fitting/linear.js";
import type { Floats } from "../../wasm/arena.js";
import { turnPhasors } from "../../wasm/lifetime/calibration.js";
import {
  addPromptVariance,
  addVariance,
  correctPhasors,
  lifetimeFromPhase,
} from "../../wasm/lifetime/maps.js";
import { addScaledPlane } from "../../wasm/lifetime/resample.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Compute } from "../../workers/compute.js";
import { requireSameSize } from "../check.js";
import { byFrame } from "../frames/frames.js";
import { meansOf } from "../frames/groups.js";
import type { LifetimeFindings } from "../messages.js";
import type { MeasuredStack, MeasureOptions } from "../model.js";
import { poolField } from "../regions/pooled.js";
import type { Calibration, CalibrationSummary } from "../results.js";
import { correctPhaseStack, type PhaseStack } from "./correct.js";
import { checkDirection, KNOWN_SHORTFALL } from "./modulation.js";
import { PhaseFitter, type InstrumentMaps } from "./pooled-fit.js";
import { DEGREE } from "./steps.js";

/** An angle between −180° and 180°. */
const wrapDegrees = (degrees: number) => degrees - 360 * Math.round(degrees / 360);

/** The instrument's phase and depth over the field, as a reference shows them. */
export function summaryOf({ instrument }: PhaseStack, hasMaps: boolean): CalibrationSummary {
  const errors = instrument.errors.map(({ phase }) => phase[0]);
  return {
    kind: hasMaps ? "pixels" : "field",
    phaseDegrees: wrapDegrees(instrument.phaseRadians / DEGREE),
    phaseSeDegrees: Math.sqrt(dot(errors, errors)) / DEGREE,
    modulation: instrument.depth,
  };
}

function scaledCopy(workspace: Workspace, values: Float32Array, scale: number): Floats {
  const plane = workspace.copyIn(values);
  addScaledPlane(workspace, plane, plane, scale - 1);
  return plane;
}

/** Turns each pixel by its own angle, where the reference has one. The weights took out the field's. */
function applyMaps(
  { projection: { compute, planes, survey } }: PhaseStack,
  fitter: PhaseFitter,
  { summary, frames, phaseMaps, modulationMap }: Calibration,
): InstrumentMaps {
  const { workspace } = compute;
  const isOfSize = modulationMap?.width === planes.width && modulationMap.height === planes.height;
  const maps = isOfSize
    ? { relativeDepth: scaledCopy(workspace, modulationMap.data, 1 / summary.modulation) }
    : {};
  if (!phaseMaps) return maps;
  const { cosine, sine, variance, sharedPixels } = phaseMaps;
  requireSameSize(cosine, planes, "The reference, which varies across the field,");
  // Through aliased harmonics, one turn of the instrument turns the two samples' sums differently.
  const [own, theirs] = [fitter.sampleOf(meansOf(survey.field)).phase, frames.phase].map(
    (phase) => fitter.response.sensitivity(phase).byPhase,
  );
  workspace.scope(() => {
    const sines = scaledCopy(workspace, sine.data, own / theirs || 1);
    turnPhasors(workspace, planes.a1, planes.b1, workspace.copyIn(cosine.data), sines);
  });
  return { ...maps, phaseVariance: { values: workspace.copyIn(variance.data), sharedPixels } };
}

export async function measurePhases(
  compute: Compute,
  stack: Stack,
  options: MeasureOptions,
  calibration: Calibration | undefined,
  findings: LifetimeFindings,
): Promise<MeasuredStack> {
  const { workspace } = compute;
  const { frequencyHz = NaN, phaseOffsetDegrees: offsetDegrees = 0, reverse } = options;
  const known = calibration ?? { offsetDegrees };
  const corrected = await correctPhaseStack(compute, stack, options, known, findings);
  const { projection, phasesDegrees, instrument, misfit } = corrected;
  const fitter = new PhaseFitter(corrected, frequencyHz, calibration !== undefined);
  const summary: CalibrationSummary = calibration
    ? summaryOf(corrected, calibration.phaseMaps !== undefined)
    : { kind: "offset", phaseDegrees: offsetDegrees, phaseSeDegrees: 0, modulation: 1 };
  if (calibration) {
    fitter.maps = applyMaps(corrected, fitter, calibration);
    findings.note("calibrated", { phaseDegrees: summary.phaseDegrees, kind: summary.kind });
  }
  // The groups were fitted with every frame's gain free, so theirs is the field's misfit.
  const field = { ...fitter.fit(poolField(projection)), misfit };
  if (field.longestLifetimeSeconds) fitter.shortfall = KNOWN_SHORTFALL;
  if (field.phasor) {
    const measured = { ...field.phasor, phaseSeDegrees: field.measuredPhaseSeDegrees ?? 0 };
    checkDirection(measured, projection, { reverse, calibration }, findings);
  }

  const means = meansOf(projection.survey.field);
  const { relativeDepth, phaseVariance } = fitter.maps;
  const fillDepth = (plane: Floats) => {
    workspace.view(plane).fill(relativeDepth ? 0 : instrument.depth);
    if (relativeDepth) addScaledPlane(workspace, plane, relativeDepth, instrument.depth);
  };
  const { waveform = "auto", duty } = options;
  return {
    projection,
    corrections: { ...corrected.corrections, calibration: summary },
    timing: { frequencyHz, phasesDegrees, waveform, ...(duty !== undefined && { duty }) },
    frameMeans: byFrame(projection.frames, means),
    field,
    fit: (pooled) => fitter.fit(pooled),
    errorsNeedMean: calibration !== undefined,
    fillDepth,
    finishPhasors(smoothed, [variance, depth]) {
      const table = fitter.response.table();
      if (table) correctPhasors(workspace, smoothed, table);
      const { a0, phaseSd } = smoothed;
      if (!phaseSd) return;
      const shared = field.phasor ? fitter.sharedErrors(fitter.sampleOf(means)) : [];
      workspace.view(variance).fill(dot(shared, shared));
      if (phaseVariance) addScaledPlane(workspace, variance, phaseVariance.values, 1);
      addVariance(workspace, phaseSd, variance);
      if (!calibration || !a0) return;
      fillDepth(depth);
      workspace.view(variance).fill(0);
      addPromptVariance(workspace, { ...smoothed, a0, phaseSd, depth, variance }, fitter.shortfall);
      addVariance(workspace, phaseSd, variance);
    },
    toLifetimes: ({ a1, b1, phaseSd }, out) =>
      lifetimeFromPhase(workspace, [a1, b1, out, phaseSd], 1e6 / (2 * Math.PI * frequencyHz)),
  };
}
