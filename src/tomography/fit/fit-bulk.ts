import { withCompute, type Compute } from "../../workers/compute.js";
import type { Curves } from "../curves/types.js";
import { hasBareFace } from "../domain/body.js";
import { warnOfCoarseGrid } from "../domain/plausibility.js";
import { prepareProblem } from "../domain/prepare.js";
import { TomographyFindings } from "../findings.js";
import { LayerModel } from "../models/layers.js";
import { uniformModel } from "../models/uniform.js";
import type { Setup, Walls } from "../setup/types.js";
import { checkFitOptions } from "./check-options.js";
import {
  bulkOf,
  describeFittedCurves,
  describeSettings,
  curvesMisfit,
  outcomeOf,
} from "./describe.js";
import {
  explain,
  judgeClock,
  judgeErrors,
  judgeMedium,
  judgeMisfit,
  judgePairs,
  leakShareOf,
  MIN_TRUST,
  noteTerms,
  report,
  type AlternativeModel,
} from "./diagnose.js";
import { fitParts, fitUniform, type MediumFit } from "./fit-medium.js";
import { geometryOfSetup, geometryOfSurface, withWalls, type MediumGeometry } from "./geometry.js";
import type { FitOptions, FlatGeometry } from "./options.js";
import { fitEachPair, type PairSolution } from "./pairs.js";
import { prepareFit, type Prepared } from "./prepare.js";
import type { BulkFit, PairFit } from "./results.js";
import { gateStepNs, type FitSubject } from "./subject.js";
import { chooseWalls } from "./walls.js";

/** The top layers by which a misfit is tried. */
const TRIED_LAYERS_MM = [4, 10];

/**
 * Fits μa and μs′ to time-of-flight curves, with error bars: for one medium, for each pair by itself
 * and, if asked, for two layers. Each curve's amplitude, background and leaked light are fitted too.
 * The result does not depend on the coefficients in a setup.
 *
 * @example
 * const { bulk, warnings } = await fitBulk({ distancesMm: [30], index: 1.4 }, curves, { irf });
 * console.log(`μa = ${bulk.mua} ± ${bulk.muaError} per mm`);
 */
export async function fitBulk(
  setup: Setup | FlatGeometry,
  curves: Curves,
  options: FitOptions = {},
): Promise<BulkFit> {
  checkFitOptions(options);
  return withCompute(options, async (compute) => {
    const findings = new TomographyFindings(options.force);
    const geometry = mediumGeometryOf(compute, setup, curves, findings);
    const fits = await fitCurves(compute, geometry, curves, options, findings);
    return describeFits(compute, geometry, fits, options, findings);
  });
}

export function mediumGeometryOf(
  compute: Compute,
  setup: Setup | FlatGeometry,
  curves: Pick<Curves, "pairs">,
  findings: TomographyFindings,
): MediumGeometry {
  const isFlat = (it: Setup | FlatGeometry): it is FlatGeometry =>
    "distancesMm" in Object(it) || "index" in Object(it);
  return isFlat(setup)
    ? geometryOfSurface(compute, setup, curves, findings)
    : geometryOfSetup(compute, prepareProblem(compute.workspace, setup, findings));
}

export interface Fits extends Prepared {
  uniform: MediumFit;
  /** The layers' if they were asked for, and otherwise `uniform`. */
  final: MediumFit;
  own: PairSolution[];
  walls?: Walls;
}

/** Prepares, fits and diagnoses. */
export async function fitCurves(
  compute: Compute,
  geometry: MediumGeometry,
  curves: Curves,
  options: FitOptions,
  findings: TomographyFindings,
): Promise<Fits> {
  const { layersMm, layerScattering } = options;
  const prepared = prepareFit(
    compute,
    geometry,
    curves,
    { ...options, reference: undefined },
    findings,
  );
  const { subject } = prepared;
  const layers =
    layersMm === undefined ? undefined : layerModel(compute, geometry, prepared, layersMm);
  if (layersMm !== undefined && !layers) throw findings.error("invalid-option", "layers-unsuited");
  // Layers have no walls.
  const variants = prepared.variants.filter(({ walls }) => !layers || walls !== "closed");
  const uniform = await fitUniform(
    subject,
    variants.map(({ model }) => model),
  );
  const parts = { count: 2, sharesScattering: layerScattering !== "each" };
  const final = layers ? await fitParts(subject, layers, uniform, parts) : uniform;
  const own = await fitEachPair(subject, uniform, true);

  report(findings, [...judgeMedium(subject, final, geometry.unit), ...judgeClock(subject, final)]);
  if (final.leftover.excess > 0) {
    const alternatives = layers ? [] : alternativesTo(compute, geometry, prepared);
    const byPair = layers ? [] : own.map(({ fitted }) => fitted[0]);
    const explanations = await explain(subject, final, alternatives, byPair);
    report(findings, judgeMisfit(subject, final, explanations));
  }
  const walls = chooseWalls(variants, uniform, findings);
  report(
    findings,
    [judgePairs, judgeErrors, noteTerms].flatMap((each) => each(subject, final)),
  );
  const { problem } = geometry;
  if (!problem && !options.irf && options.shiftNs === undefined) findings.warn("response-assumed");
  if (problem && final.model.adapt) {
    warnOfCoarseGrid(problem, subject.recording.pairs, final.state.parts[0], findings);
  }
  return { ...prepared, uniform, final, own, walls };
}

function layerModel(
  { workspace }: Compute,
  geometry: MediumGeometry,
  { subject }: Prepared,
  topThicknessMm: number,
) {
  const { surface } = geometry;
  if (!surface || topThicknessMm >= surface.highMm[2] - surface.lowMm[2]) return undefined;
  return new LayerModel(
    workspace,
    { ...surface, topThicknessMm },
    geometry.paths(subject.recording.pairs),
    subject.basis,
  );
}

function alternativesTo(
  compute: Compute,
  geometry: MediumGeometry,
  prepared: Prepared,
): AlternativeModel[] {
  const alternatives = TRIED_LAYERS_MM.flatMap((mm): AlternativeModel[] => {
    const model = layerModel(compute, geometry, prepared, mm);
    return model ? [{ cause: "layers", model, parts: 2 }] : [];
  });
  const { problem } = geometry;
  const given = problem?.setup.domain.walls;
  if (!problem || !given || !hasBareFace(problem)) return alternatives;
  const other = withWalls(problem, given === "open" ? "closed" : "open");
  const plan = { pairs: prepared.subject.recording.pairs, basis: prepared.subject.basis };
  return [...alternatives, { cause: "walls", model: uniformModel(compute, other, plan), parts: 1 }];
}

export function pairFitsOf(
  subject: FitSubject,
  { uniform, own }: Pick<Fits, "uniform" | "own">,
  lengthUnitMm: number,
): PairFit[] {
  return subject.measurement.curves.map((curve, row) => {
    const { state, errors, fitted } = own.length > 1 ? own[row] : uniform;
    const weights = own.length > 1 ? [own[row].weights] : uniform.weights;
    return {
      ...curve.pair,
      ...bulkOf(state.parts[0], errors.parts[0], lengthUnitMm),
      misfit: curvesMisfit([curve], fitted, weights),
      leakShare: leakShareOf(fitted[0], gateStepNs(subject)),
    };
  });
}

export function describeFits(
  { workspace }: Compute,
  { unit: { lengthUnitMm } }: MediumGeometry,
  fits: Fits,
  options: FitOptions,
  findings: TomographyFindings,
): BulkFit {
  const { subject, uniform, final, walls } = fits;
  const { recording, measurement, range: fitRange } = subject;
  const { layersMm, layerScattering = "shared" } = options;
  const { fitted, weights } = final;
  const isUsed = (_: unknown, row: number) => weights[row].trust >= MIN_TRUST;
  const outcomes = measurement.curves.map((curve, row) => {
    const outcome = outcomeOf(curve, fitted[row], weights[row]);
    if (!isUsed(curve, row)) outcome.residuals.fill(NaN);
    return outcome;
  });
  const { model, state } = final.candidates[0];
  const described = describeFittedCurves(
    workspace,
    recording,
    { traces: model.traces(state.parts), shiftNs: state.shiftNs },
    outcomes,
  );
  const partsOf = (fit: MediumFit) =>
    fit.state.parts.map((part, index) => bulkOf(part, fit.errors.parts[index], lengthUnitMm));
  return {
    bulk: partsOf(uniform)[0],
    ...(layersMm !== undefined && { layers: partsOf(final) }),
    shiftNs: final.state.shiftNs,
    ...described,
    pairFits: pairFitsOf(subject, fits, lengthUnitMm),
    misfit: curvesMisfit(
      measurement.curves.filter(isUsed),
      fitted.filter(isUsed),
      weights.filter(isUsed),
    ),
    settings: {
      ...describeSettings({ ...options, fitRange }, recording, described.pairs, findings),
      ...(walls && { walls }),
      ...(layersMm !== undefined && { layersMm, layerScattering }),
    },
    ...findings.remarks(),
  };
}
