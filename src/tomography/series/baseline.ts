// The medium that changes are measured from: fitted if there is a response, and otherwise assumed.
import { bisectCenter } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import type { Compute } from "../../workers/compute.js";
import { pairName, type Pair } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import { TomographyFindings } from "../findings.js";
import { MIN_TRUST } from "../fit/diagnose.js";
import { describeFits, fitCurves } from "../fit/fit-bulk.js";
import type { MediumGeometry } from "../fit/geometry.js";
import type { FitOptions } from "../fit/options.js";
import type { BulkFit } from "../fit/results.js";
import { leakAt } from "../fit/terms.js";
import { LayerModel } from "../models/layers.js";
import { basisFor } from "../models/model.js";
import type { SeriesFindings } from "./messages.js";
import { UNTIMED_HORIZON_NS, type SeriesBaseline } from "./model-moments.js";
import type { SteadyLight } from "./moments.js";
import { sumBaseline } from "./reduce.js";
import type { GatedSeries } from "./types.js";

/** A head or a muscle in the near infrared, per mm. */
export const TYPICAL_TISSUE: Coefficients = { mua: 0.01, musp: 1 };

export interface FoundBaseline extends SeriesBaseline {
  /** Undefined for a pair that is of no use. */
  steadyLightOf(pair: Pair): SteadyLight | undefined;
  fit?: BulkFit;
}

/** Fits the sum of the baseline's acquisitions. */
export async function fitBaseline(
  compute: Compute,
  geometry: MediumGeometry,
  { series, inBaseline }: { series: GatedSeries; inBaseline: readonly number[] },
  options: FitOptions,
): Promise<FoundBaseline> {
  const findings = new TomographyFindings(options.force);
  const { curves, counts } = sumBaseline(series, inBaseline);
  const fits = await fitCurves(compute, geometry, curves, options, findings);
  const { pairs, response, gates } = fits.subject.recording;
  const { model, state, errors, fitted, weights } = fits.final;
  const { parts, shiftNs } = state;
  const gateOfBin = Array.from(series.timesNs, (ns) => bisectCenter(gates.centresNs, ns));
  const steadyLightOf = (pair: Pair) => {
    const row = pairs.findIndex((each) => pairName(each) === pairName(pair));
    if (row < 0 || weights[row].trust < MIN_TRUST) return undefined;
    const count = counts[series.pairs.indexOf(pair)];
    const leak = doublesFrom(gateOfBin, (gate) => leakAt(fitted[row], gate) / count);
    return { level: fitted[row].background / count, leak };
  };
  const fit = describeFits(compute, geometry, fits, options, findings);
  return { model, pairs, parts, errors: errors.parts, response, shiftNs, steadyLightOf, fit };
}

/** Takes the medium as given, in every layer. */
export async function assumeBaseline(
  { workspace }: Compute,
  geometry: MediumGeometry,
  { pairs, medium, layersMm }: { pairs: Pair[]; medium: Coefficients; layersMm?: number },
  findings: SeriesFindings,
): Promise<FoundBaseline> {
  const paths = geometry.paths(pairs);
  const basis = basisFor(paths, UNTIMED_HORIZON_NS);
  const common = { pairs, steadyLightOf: () => ({}) };
  if (layersMm !== undefined) {
    const { surface } = geometry;
    if (!surface || layersMm >= surface.highMm[2] - surface.lowMm[2]) {
      throw new TomographyFindings().error("invalid-option", "layers-unsuited");
    }
    const model = new LayerModel(workspace, { ...surface, topThicknessMm: layersMm }, paths, basis);
    return { ...common, model, parts: [medium, medium] };
  }
  const variants = geometry.variants({ pairs, basis });
  const { model } = variants.find(({ walls }) => walls === "open") ?? variants[0];
  if (variants.length > 1) findings.warn("series-walls-assumed");
  while (await model.adapt?.([medium]));
  return { ...common, model, parts: [medium] };
}
