// From each pair's moments and the baseline's medium to the changes of μa.
import { mean, range, sum } from "d3-array";
import { doublesFrom } from "../../core/numbers.js";
import type { Pacer } from "../../core/run.js";
import { measureMisfit } from "../../fitting/misfit.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Pair } from "../curves/types.js";
import { rowOf } from "../measurements/gates.js";
import { added } from "./drift.js";
import { fitGroup, type FrameFit, type GroupFit, type PairChanges } from "./frames.js";
import { DRIFT_SD_NS } from "../fit/clocks.js";
import { Lattice } from "./lattice.js";
import type { SeriesFindings } from "./messages.js";
import { prepareModelMoments, slopeErrors, type SeriesBaseline } from "./model-moments.js";
import { covariance } from "./noise.js";
import { MOMENTS, type CurveSeries, type PairMoments } from "./types.js";

/** Diffusion theory misses the length of the light's paths, and so the size of a change, by about this share. */
const MODEL_ERROR = 0.01;
/** Drift is reported once it makes the data e to this power times as likely. */
const SURE_GAIN = 8;
/** Clocks seldom drift further within a recording. */
const MAX_USUAL_DRIFT_NS = 2 * DRIFT_SD_NS;
/** Misfit is reported once it is certain, and as large as the noise. */
const MAX_REDUCED_CHI2 = 2;

/** A layer's change of μa from the baseline in each acquisition, per mm. NaN where it was left out. */
export interface LayerCourse {
  changePerMm: Float64Array;
  /** One standard error of the change. */
  errorPerMm: Float64Array;
}

/** The time course of one pair, or of all together. */
export interface Course {
  /** Top first. A uniform medium has one. */
  layers: LayerCourse[];
  /** The drift that the errors allow for: one standard deviation of the log of the amplitude, and of the clock. */
  drift: { amplitude: number; clockNs: number };
  /** Over all acquisitions. NaN if the fit has no value to spare. */
  reducedChiSquare: number;
}

export interface Courses {
  joint: Course;
  pairs: (Pair & Course)[];
}

/** Takes each acquisition's moments as changes from their mean over the acquisitions `inBaseline`. */
function fromBaseline(pair: PairMoments, inBaseline: readonly number[]) {
  const members = new Set(inBaseline.flatMap((frame) => pair.frames[frame] ?? []));
  const centre = range(MOMENTS).map((i) => mean(members, ({ moments }) => moments[i]) ?? NaN);
  const baselineNoise = covariance(
    (i, j) => sum(members, ({ noise }) => noise[MOMENTS * i + j]) / members.size ** 2,
  );
  const frames = pair.frames.map(
    (frame) =>
      frame && {
        moments: frame.moments.map((value, i) => value - centre[i]),
        noise: frame.noise.map((entry, at) => entry + baselineNoise[at]),
      },
  );
  return { changes: { ...pair, frames, baselineNoise } satisfies PairChanges, meanNs: centre[1] };
}

function misfitOf({ frames }: GroupFit) {
  const residuals = frames.map((fit) => Math.sqrt(fit?.chiSquare ?? 0));
  return measureMisfit({ residuals, signalPower: 1, freedom: sum(frames, (fit) => fit?.freedom) });
}

/** `ofSlopes` are what the baseline's errors do to the derivatives of the fit's own moments. */
function courseOf(fit: GroupFit, parts: number, ofSlopes: readonly Float64Array[][]): Course {
  // For each of those errors and each layer's change, the share of it that each layer gets wrongly.
  const shares = ofSlopes.map((each) => each.map((slopes) => fit.equations.solve(slopes).steps));
  const layers = range(parts).map((part) => {
    const errorOf = ({ changesPerMm, variances }: FrameFit) => {
      const ofBaseline = sum(
        shares,
        (each) => sum(each, (share, by) => share[part] * changesPerMm[by]) ** 2,
      );
      return Math.sqrt(variances[part] + ofBaseline + (MODEL_ERROR * changesPerMm[part]) ** 2);
    };
    return {
      changePerMm: doublesFrom(fit.frames, (frame) => frame?.changesPerMm[part] ?? NaN),
      errorPerMm: doublesFrom(fit.frames, (frame) => (frame ? errorOf(frame) : NaN)),
    };
  });
  const { amplitude, clockNs2 } = added(fit.drift.shared, fit.drift.own);
  const drift = { amplitude: Math.sqrt(amplitude), clockNs: Math.sqrt(clockNs2) };
  return { layers, drift, reducedChiSquare: misfitOf(fit).reducedChi2 };
}

/** A series, with the moments of the pairs that are used and the indices of the baseline's acquisitions. */
export interface ReducedSeries {
  series: CurveSeries;
  pairs: PairMoments[];
  inBaseline: number[];
}

export async function fitChanges(
  workspace: Workspace,
  { series, pairs, inBaseline }: ReducedSeries,
  baseline: SeriesBaseline,
  { findings, pacer }: { findings: SeriesFindings; pacer: Pacer },
): Promise<Courses> {
  const referred = pairs.map((pair) => fromBaseline(pair, inBaseline));
  const meansNs = referred.map(({ meanNs }) => meanNs);
  const changes = referred.map((each) => each.changes);
  const momentsAt = prepareModelMoments(workspace, series, pairs, meansNs, baseline);
  const ofSlopes = slopeErrors(momentsAt, baseline);
  const lattice = new Lattice(
    momentsAt,
    baseline.parts.map(({ mua }) => mua),
  );
  const jointFit = await fitGroup({ lattice, first: 0, pairs: changes }, pacer);
  const joint = courseOf(jointFit, lattice.parts, ofSlopes);
  if (!joint.layers[0].changePerMm.some(Number.isFinite))
    throw findings.error("no-convergence", "series-unsolved");
  if (jointFit.gain > SURE_GAIN) {
    const isUsual = joint.drift.clockNs < MAX_USUAL_DRIFT_NS;
    if (isUsual) findings.note("series-drifts", joint.drift);
    else findings.warn("series-changes-shape", joint.drift);
  }
  const { excess, reducedChi2 } = misfitOf(jointFit);
  if (excess > 0 && reducedChi2 > MAX_REDUCED_CHI2) findings.warn("series-misfit", { reducedChi2 });

  const own = [];
  for (const [first, pair] of changes.entries()) {
    await pacer.checkpoint({
      stage: "fitting each pair's changes",
      done: first,
      total: pairs.length,
    });
    const fit =
      pairs.length > 1
        ? await fitGroup({ lattice, first, pairs: [pair] }, pacer, jointFit.drift.shared)
        : jointFit;
    const ofOwn = ofSlopes.map((each) => each.map((slopes) => rowOf(slopes, MOMENTS, first)));
    own.push({ ...series.pairs[pair.row], ...courseOf(fit, lattice.parts, ofOwn) });
  }
  return { joint, pairs: own };
}
