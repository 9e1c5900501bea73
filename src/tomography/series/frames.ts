// The fit of every acquisition, for one pair or for all together.
import { mean, range, sum } from "d3-array";
import type { Pacer } from "../../core/run.js";
import { average, meanOver, weigh } from "../../fitting/evidence.js";
import { chanceLimit, measureMisfit } from "../../fitting/misfit.js";
import { added, estimateDrift, MAX_DRIFT, type DriftEstimate } from "./drift.js";
import { Equations, STEADY, type Drift, type Term } from "./equations.js";
import type { Lattice } from "./lattice.js";
import { covariance } from "./noise.js";
import { MOMENTS, type PairMoments } from "./types.js";

const MAX_STEPS = 12;
/** Gauss-Newton has settled when a step is below this share of its standard error. */
const SETTLED = 0.1;
/** The drift is estimated from at most this many acquisitions. */
const MAX_DRIFT_FRAMES = 96;
/** An acquisition that misfits by this many standard deviations may have been jolted. */
const JOLT = { sigmas: 2, logPrior: Math.log(1e-3) };

/** A pair whose moments are changes from the baseline's. Their noise includes the baseline's. */
export interface PairChanges extends PairMoments {
  baselineNoise: number[];
}

/** Pairs that are fitted together, and the place of the first among the lattice's. */
export interface PairGroup {
  lattice: Lattice;
  first: number;
  pairs: readonly PairChanges[];
}

/** One acquisition's changes of each part's μa. */
export interface FrameFit {
  changesPerMm: number[];
  variances: number[];
  chiSquare: number;
  freedom: number;
}

export interface GroupFit extends DriftEstimate {
  /** Undefined where no pair was measured. */
  frames: (FrameFit | undefined)[];
  /** Those of a typical acquisition with no change. */
  equations: Equations;
}

function solveFrame({ lattice, first, pairs }: PairGroup, frame: number, drift: Drift) {
  const terms = pairs.map(({ frames, byClock }) => ({ noise: frames[frame]?.noise, byClock }));
  const residuals = new Float64Array(MOMENTS * pairs.length);
  let changesPerMm = range(lattice.parts).fill(0);
  for (let step = 1; ; step++) {
    const { changes, slopes } = lattice.predict(changesPerMm, MOMENTS * first, residuals.length);
    for (let k = 0; k < residuals.length; k++) {
      const measured = pairs[Math.floor(k / MOMENTS)].frames[frame]?.moments[k % MOMENTS];
      residuals[k] = (measured ?? NaN) - changes[k] || 0;
    }
    const equations = new Equations(terms, slopes, drift);
    const { steps, chiSquare } = equations.solve(residuals);
    const variances = changesPerMm.map((_, part) => equations.varianceOf(part));
    // Halved steps end the swings of a layer that the pair hardly sees.
    const share = 2 * step > MAX_STEPS ? 0.5 : 1;
    changesPerMm = changesPerMm.map((change, part) => change + share * steps[part]);
    const isMoving = variances.some((variance, part) => steps[part] ** 2 > SETTLED ** 2 * variance);
    if (isMoving && step < MAX_STEPS) continue;
    const logEvidence = -(chiSquare + equations.logDeterminant) / 2;
    return { changesPerMm, variances, chiSquare, logEvidence, residuals };
  }
}

/** Averages over the series' own drift and, if that misfits, a jolt of the amplitudes, the clock or both. */
function fitFrame(group: PairGroup, frame: number, drift: Drift): FrameFit | undefined {
  const measured = sum(group.pairs, ({ frames, known }) => (frames[frame] ? known : 0));
  if (measured === 0) return undefined;
  const freedom = Math.max(measured - group.lattice.parts, 0);
  const usual = solveFrame(group, frame, drift);
  if (!(usual.chiSquare > chanceLimit(freedom, JOLT.sigmas))) return { ...usual, freedom };

  const jolts = [{ ...MAX_DRIFT, clockNs2: 0 }, { ...MAX_DRIFT, amplitude: 0 }, MAX_DRIFT];
  const jolted = jolts.flatMap((jolt) =>
    (["shared", "own"] as const).map((kind) => {
      const fit = solveFrame(group, frame, { ...drift, [kind]: added(drift[kind], jolt, 0.1) });
      return { ...fit, logEvidence: fit.logEvidence + JOLT.logPrior };
    }),
  );
  const fits = weigh([usual, ...jolted]);
  const chiSquare = meanOver(fits, (fit) => fit.chiSquare);
  const { inflation } = measureMisfit({
    residuals: [Math.sqrt(chiSquare)],
    signalPower: 1,
    freedom,
  });
  const parts = usual.changesPerMm.map((_, part) =>
    average(fits, (fit) => ({
      value: fit.changesPerMm[part],
      variance: inflation * fit.variances[part],
    })),
  );
  return {
    changesPerMm: parts.map(({ value }) => value),
    variances: parts.map(({ variance }) => variance),
    chiSquare,
    freedom,
  };
}

/** Couples of neighbouring acquisitions, spread evenly over those that were measured. */
function sampleFrames({ pairs }: PairGroup): number[] {
  const measured = range(pairs[0].frames.length).filter((frame) =>
    pairs.some(({ frames }) => frames[frame]),
  );
  if (measured.length <= MAX_DRIFT_FRAMES) return measured;
  const stride = (measured.length - 2) / (MAX_DRIFT_FRAMES / 2 - 1);
  return range(MAX_DRIFT_FRAMES).map((k) => measured[Math.round(stride * (k >> 1)) + (k % 2)]);
}

/** `known` is a drift that more pairs have shown, and that these may be too few to show. */
export async function fitGroup(group: PairGroup, pacer: Pacer, known = STEADY): Promise<GroupFit> {
  const { lattice, first, pairs } = group;
  const sample = sampleFrames(group);
  const terms = pairs.map(({ frames, byClock, baselineNoise }): Term => ({
    byClock,
    // The baseline's noise is the same in every acquisition, so it is not part of their scatter.
    noise: covariance(
      (i, j) =>
        (mean(sample, (frame) => frames[frame]?.noise[MOMENTS * i + j]) ?? NaN) -
        baselineNoise[MOMENTS * i + j],
    ),
  }));
  const { slopes } = lattice.predict(
    range(lattice.parts).fill(0),
    MOMENTS * first,
    MOMENTS * pairs.length,
  );
  let estimate: DriftEstimate = { drift: { shared: STEADY, own: STEADY }, gain: 0 };
  // Drift bends the first round's fits, so if there is any, a second round starts from better ones.
  for (let round = 0; round < 2 && (round === 0 || estimate.gain > 1); round++) {
    const { drift } = estimate;
    const residuals = sample.map((frame) => solveFrame(group, frame, drift).residuals);
    estimate = estimateDrift(residuals, terms, slopes);
    await pacer.checkpoint();
  }
  const { shared, own } = estimate.drift;
  const amplitude = Math.max(own.amplitude, known.amplitude);
  const drift = { shared, own: { amplitude, clockNs2: Math.max(own.clockNs2, known.clockNs2) } };
  const frames = [];
  for (let frame = 0; frame < pairs[0].frames.length; frame++) {
    frames.push(fitFrame(group, frame, drift));
    if (frame % 16 === 0) await pacer.checkpoint();
  }
  return { drift, gain: estimate.gain, frames, equations: new Equations(terms, slopes, drift) };
}
