import { range } from "d3-array";
import type { Remarks } from "../../core/finding.js";
import { withCompute } from "../../workers/compute.js";
import { ANY_FIBRES, checkCurves, checkPairs } from "../curves/check.js";
import type { Pair } from "../curves/types.js";
import type { Coefficients } from "../domain/problem.js";
import { TomographyFindings } from "../findings.js";
import { check, checkFitOptions } from "../fit/check-options.js";
import { mediumGeometryOf } from "../fit/fit-bulk.js";
import type { FitOptions, FlatGeometry } from "../fit/options.js";
import type { BulkFit } from "../fit/results.js";
import type { Setup } from "../setup/types.js";
import { assumeBaseline, fitBaseline, TYPICAL_TISSUE } from "./baseline.js";
import { fitChanges, type Courses } from "./changes.js";
import { SeriesFindings } from "./messages.js";
import { chooseBaseline, reduceSeries } from "./reduce.js";
import type { CurveSeries, FrameRange } from "./types.js";
import { matchWidths } from "./widths.js";

/** The settings of `fitTimeCourse`. Those of `fitBulk` apply to the baseline's fit. */
export interface TimeCourseOptions extends FitOptions {
  /** The acquisitions that changes are measured from. Default: the first tenth. */
  baseline?: FrameRange;
  /**
   * The baseline's medium, per unit of the setup's length, or per mm with no setup. By default it is
   * fitted if there is a response, and is otherwise the setup's, or typical tissue of the curves' width.
   */
  baselineMedium?: Coefficients;
}

/** What `fitTimeCourse` returns. Its coefficients are per mm, whatever the setup's unit. */
export interface TimeCourse extends Courses, Remarks {
  /** The number of the first acquisition. */
  firstFrame: number;
  baseline: FrameRange;
  /** The baseline's medium, as fitted or assumed, top layer first. */
  baselineLayers: { muaPerMm: number; muspPerMm: number }[];
  /** The fit of the baseline's summed curves. Absent if its medium was assumed. */
  baselineFit?: BulkFit;
  /** Pairs that were left out. */
  deadPairs: Pair[];
}

/** Tissues differ from an assumed medium by about these shares, which the errors of the changes carry. */
const ASSUMED_ERROR = { mua: 0.4, musp: 0.25 };

/** Untyped callers may give plain arrays. */
function checkSeries(given: CurveSeries): CurveSeries {
  const doubles = (values: ArrayLike<number> = []) =>
    values instanceof Float64Array ? values : Float64Array.from(values);
  const pairs = checkPairs(ANY_FIBRES, given?.pairs, "the series");
  const { firstFrame } = given;
  check(
    "firstFrame",
    firstFrame,
    (frame) => Number.isInteger(frame) && frame >= 1,
    "a whole number from 1",
  );
  if ("moments" in given) return { pairs, firstFrame, moments: doubles(given.moments) };
  const values = doubles(given.values);
  const first = values.subarray(0, pairs.length * (given.timesNs?.length ?? 0));
  const { timesNs, gateNs } = checkCurves(ANY_FIBRES, { ...given, values: first }, "the series");
  return { pairs, firstFrame, timesNs, gateNs, values };
}

/**
 * Follows μa through a series of acquisitions at one wavelength, as changes from a baseline: for all
 * pairs together and for each by itself, in one medium or in two layers. μs′ is taken to be constant.
 * The error bars allow for drift of the amplitudes and the clock.
 *
 * @example
 * const { joint } = await fitTimeCourse({ distancesMm: [15, 30], index: 1.4 }, series, { irf, layersMm: 10 });
 * const { changePerMm, errorPerMm } = joint.layers[1];
 */
export async function fitTimeCourse(
  setup: Setup | FlatGeometry,
  acquisitions: CurveSeries,
  options: TimeCourseOptions = {},
): Promise<TimeCourse> {
  const { baselineMedium, irf, layersMm, background } = options;
  checkFitOptions(options);
  check(
    "baselineMedium",
    baselineMedium,
    ({ mua, musp }) => mua > 0 && musp > mua && musp < Infinity,
    "a μa above 0, and then a larger μs′",
  );
  const series = checkSeries(acquisitions);
  const findings = new SeriesFindings(options.force);
  const { baseline, inBaseline } = chooseBaseline(series, options.baseline, findings);
  return withCompute(options, async (compute) => {
    const { pairs } = series;
    const ofSetup = new TomographyFindings(options.force);
    const geometry = mediumGeometryOf(compute, setup, series, ofSetup);
    checkPairs(geometry.fibres, pairs, "the series");
    findings.add(ofSetup.list);
    const gated = "moments" in series ? undefined : series;
    if (gated) gated.gateNs ??= geometry.problem?.time.gateNs;

    const assume = () => {
      const { lengthUnitMm } = geometry.unit;
      const medium = baselineMedium
        ? { mua: baselineMedium.mua / lengthUnitMm, musp: baselineMedium.musp / lengthUnitMm }
        : (geometry.problem?.background ?? TYPICAL_TISSUE);
      return assumeBaseline(compute, geometry, { pairs, medium, layersMm }, findings);
    };
    const found = await (gated && irf && !baselineMedium
      ? fitBaseline(compute, geometry, { series: gated, inBaseline }, options)
      : assume());
    findings.add(found.fit?.findings ?? [], "The baseline");

    const darkGates =
      gated &&
      background &&
      range(gated.timesNs.length).filter(
        (gate) =>
          gated.timesNs[gate] >= background.fromNs && gated.timesNs[gate] <= background.toNs,
      );
    check(
      "background",
      background,
      () => !darkGates || darkGates.length > 1,
      "a window that holds two or more of the curves' bins",
    );
    const context = { findings, pacer: compute.pacer };
    const steadyLightOf = (row: number) => {
      const light = found.steadyLightOf(pairs[row]);
      return light && { ...light, darkGates };
    };
    const reduced = await reduceSeries(series, inBaseline, steadyLightOf, context);
    const isTypical = found.parts[0] === TYPICAL_TISSUE;
    const parts = isTypical ? matchWidths(compute.workspace, reduced, found) : found.parts;
    const baselineLayers = parts.map(({ mua, musp }) => ({ muaPerMm: mua, muspPerMm: musp }));
    if (baselineMedium) findings.note("baseline-given", baselineLayers[0]);
    else if (!found.fit)
      findings.warn("baseline-assumed", { ...baselineLayers[0], hasMoments: !gated });
    const isAssumed = !found.fit && !baselineMedium;
    const errors = isAssumed
      ? parts.map(({ mua, musp }) => ({
          mua: ASSUMED_ERROR.mua * mua,
          musp: ASSUMED_ERROR.musp * musp,
        }))
      : found.errors;
    if (irf && !found.fit) findings.note("response-unused");
    return {
      ...(await fitChanges(compute.workspace, reduced, { ...found, parts, errors }, context)),
      firstFrame: series.firstFrame ?? 1,
      baseline,
      baselineLayers,
      baselineFit: found.fit,
      deadPairs: pairs.filter((_, row) => !reduced.pairs.some((used) => used.row === row)),
      ...findings.remarks(),
    };
  });
}
