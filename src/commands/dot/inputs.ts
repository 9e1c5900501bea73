// From a command's paths and option values to the library's arguments.
import { concerning, LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { relativeToFile } from "../../core/paths.js";
import { readCurves, readResponse } from "../../io/curves/read.js";
import type { CurveFile, CurveReadingOptions } from "../../io/curves/types.js";
import { readDomainMap, readWrittenSetup, resolveMaps } from "../../io/setup.js";
import { fibresOf, type ReportedGeometry } from "../../reports/dot/geometry.js";
import {
  ANY_FIBRES,
  checkCurves,
  checkResponse,
  type FibreLists,
} from "../../tomography/curves/check.js";
import type { Pair } from "../../tomography/curves/types.js";
import { prepareProblem } from "../../tomography/domain/prepare.js";
import type { Problem } from "../../tomography/domain/problem.js";
import { TomographyFindings } from "../../tomography/findings.js";
import type { FitOptions, FlatGeometry } from "../../tomography/fit/options.js";
import type { ReconstructOptions } from "../../tomography/image/options.js";
import type { Setup } from "../../tomography/setup/types.js";
import { timeUnitNs } from "../../tomography/setup/units.js";
import { withWorkspace } from "../../wasm/workspace.js";
import { openFile } from "../open-file.js";
import type { Open } from "../open.js";
import type { OptionValues } from "../options.js";
import { readAnatomy } from "./anatomy.js";
import { withFibres } from "./file-fibres.js";
import {
  checkFlatValues,
  flatGeometryOf,
  isFlat,
  layoutOfSetup,
  layoutOfSurface,
} from "./layout.js";
import { DotFindings } from "./messages.js";
import type { FIT_OPTIONS, RECONSTRUCT_OPTIONS } from "./options.js";

export type MeasurementValues = OptionValues<typeof RECONSTRUCT_OPTIONS & typeof FIT_OPTIONS>;

/** A setup file, read. */
export interface LoadedSetup {
  setup: Setup;
  /** With paths for its maps, for the record. */
  written: Setup<string>;
  /** What reading had to say. */
  findings: DotFindings;
}

/** What `fitBulk` and `reconstructMedium` take, and what their outputs record of it. */
export interface LoadedCurves {
  /** The curves' path. */
  name: string;
  curves: CurveFile;
  layout: ReportedGeometry;
  options: ReconstructOptions & FitOptions;
  values: MeasurementValues;
  /** What reading had to say. */
  findings: DotFindings;
}

export interface LoadedMeasurement extends LoadedCurves, LoadedSetup {
  regionNames: Record<number, string>;
}

/** Reads a setup and its maps. `mask` is the path of a mask to use in place of its own. */
export async function loadSetup(path: string, open: Open, mask?: string): Promise<LoadedSetup> {
  const findings = new DotFindings();
  const asSaved = await readWrittenSetup(await openFile(open, path));
  const written = { ...asSaved, domain: { ...asSaved.domain, mask: mask ?? asSaved.domain.mask } };
  const unmasked = { ...asSaved, domain: { ...asSaved.domain, mask: undefined } };
  const openMap = (inside: string) => open(relativeToFile(path, inside));
  const setup = await concerning(path, () =>
    resolveMaps(mask === undefined ? asSaved : unmasked, openMap, findings),
  );
  if (mask !== undefined) setup.domain.mask = await readDomainMap(mask, open, written, findings);
  return { setup, written, findings };
}

/** Checks a setup ahead of the library, so that a fault carries its file's name. */
export function checkSetupFile(path: string, setup: Setup): Promise<Problem> {
  return concerning(path, () =>
    withWorkspace((workspace) => prepareProblem(workspace, setup, new TomographyFindings())),
  );
}

/** The pair that a lone curve must be from, if the setup leaves no choice. */
export function onlyPair(setup: Setup): Pair | undefined {
  if (setup.optodes?.length === 2) return { source: 1, detector: 2 };
  const { sources, detectors } = fibresOf(setup);
  return sources.length === 1 && detectors.length === 1 ? { source: 1, detector: 1 } : undefined;
}

function requireCompanions(values: MeasurementValues): void {
  const needs = { referenceFrames: "reference", regionNames: "regions" } as const;
  for (const [name, companion] of Object.entries(needs)) {
    if (name in values && values[companion] === undefined) {
      throw new LumitauError("invalid-option", words`${option(name)} needs ${option(companion)}.`);
    }
  }
}

/** The library's options that are values, not files. */
export function plainOptions(values: MeasurementValues): LoadedCurves["options"] {
  const { solver, substeps, fitRange, background, shiftNs, force, layersMm, layerScattering } =
    values;
  const { referenceMedium, unknowns, prior, sharpness, scale, optimizer, iterations, start } =
    values;
  const image = {
    referenceMedium,
    unknowns,
    prior,
    sharpness,
    scale,
    optimizer,
    iterations,
    start,
  };
  return {
    solver,
    substeps,
    fitRange,
    background,
    shiftNs,
    force,
    layersMm,
    layerScattering,
    ...image,
  };
}

/** A far detector's curve is faint too, so several distances keep every channel. */
export function channelChoice({ channel, distancesMm = [] }: MeasurementValues) {
  return { channel, keepsFaintChannels: distancesMm.length > 1 };
}

export async function loadResponse(
  values: MeasurementValues,
  fibres: FibreLists,
  {
    wavelengthNm,
    nominalWavelengthNm,
    pairs,
  }: Pick<CurveFile, "wavelengthNm" | "nominalWavelengthNm" | "pairs">,
  open: Open,
  findings: DotFindings,
  signal?: AbortSignal,
) {
  const { irf: path, binTimes, binWidthNs, channel } = values;
  if (path === undefined) return undefined;
  const reading = {
    binTimes,
    binWidthNs,
    wavelengthNm,
    nominalWavelengthNm,
    namesPairsInOrder: isFlat(values),
    signal,
  };
  const irf = await readResponse(await open(path), {
    ...reading,
    channel,
    onFindings: (found) => findings.add(found, path),
  });
  // Which pairs need a response of their own is known only once the dead ones are found.
  return concerning(path, () => checkResponse(fibres, irf, irf.pairs ? [] : pairs));
}

/** Reads the setup, the curves and the files that the options name, and checks that they match. */
export async function loadMeasurement(
  [setupPath, name]: readonly string[],
  values: MeasurementValues,
  open: Open,
  signal?: AbortSignal,
): Promise<LoadedMeasurement> {
  requireCompanions(values);
  const { written, findings, ...loaded } = await loadSetup(setupPath, open, values.mask);
  const gate = written.time?.gate;
  const reading: CurveReadingOptions = {
    binTimes: values.binTimes,
    binWidthNs: values.binWidthNs,
    channel: values.channel,
    gateNs: gate === undefined ? undefined : gate * timeUnitNs(written),
    wavelengthNm: values.wavelengthNm,
    pair: onlyPair(loaded.setup),
    signal,
  };
  const curves = await readCurves(await open(name), { ...reading, frames: values.frames });
  findings.add(curves.findings);
  const setup = withFibres(loaded.setup, curves, findings);
  const problem = await checkSetupFile(setupPath, setup);
  await concerning(name, () => checkCurves(problem, curves));

  const { wavelengthNm, nominalWavelengthNm } = curves;
  const options = plainOptions(values);
  options.irf = await loadResponse(values, problem, curves, open, findings, signal);
  if (values.reference !== undefined) {
    const chosen = {
      ...reading,
      wavelengthNm,
      nominalWavelengthNm,
      frames: values.referenceFrames,
    };
    const reference = await readCurves(await open(values.reference), chosen);
    findings.add(reference.findings, "The reference");
    options.reference = await concerning(values.reference, () =>
      checkCurves(problem, reference, "the reference"),
    );
  }
  const anatomy =
    values.regions === undefined
      ? undefined
      : await readAnatomy(values.regions, open, problem, findings);
  options.regions = anatomy?.labels;
  const regionNames = { ...anatomy?.names, ...values.regionNames };
  const layout = layoutOfSetup(setup, written);
  return { setup, written, layout, findings, name, curves, options, values, regionNames };
}

/** The same for a fit with no setup. */
export async function loadByDistances(
  inputs: readonly string[],
  values: MeasurementValues,
  open: Open,
  signal?: AbortSignal,
): Promise<LoadedCurves & { setup: FlatGeometry }> {
  const index = checkFlatValues(inputs, values);
  const [name] = inputs;
  const { binTimes, binWidthNs, wavelengthNm, frames } = values;
  const reading = { binTimes, binWidthNs, wavelengthNm, frames, namesPairsInOrder: true, signal };
  const curves = await readCurves(await open(name), { ...reading, ...channelChoice(values) });
  const findings = new DotFindings();
  findings.add(curves.findings);
  const setup = flatGeometryOf(curves, { ...values, index }, findings);
  await concerning(name, () => checkCurves(ANY_FIBRES, curves));
  const irf = await loadResponse(values, ANY_FIBRES, curves, open, findings, signal);
  const options = { ...plainOptions(values), irf };
  return { setup, layout: layoutOfSurface(setup, curves), findings, name, curves, options, values };
}
