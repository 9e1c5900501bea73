// The imperfections that an instrument may have, each fitted and weighed by its evidence.
import { max, mean, range, sum } from "d3-array";
import { explore, weigh, type Weighted } from "../../fitting/evidence.js";
import {
  effectiveParameters,
  fitLeastSquares,
  type Problem,
  type Solution,
} from "../../fitting/least-squares.js";
import { measureMisfit, type Misfit } from "../../fitting/misfit.js";
import type { GroupedFrames } from "../results.js";
import { InstrumentModel, type Imperfections, type Observations } from "./model.js";
import type { Waveform } from "./waveforms.js";

export type InstrumentFit = Imperfections & Solution & { problem: Problem };

/** The probable candidates for one set of observations. */
export interface Posterior {
  model: InstrumentModel;
  /** Best first. */
  fits: Weighted<InstrumentFit>[];
  /** That of all candidates together. */
  logEvidence: number;
  /** That of the best. */
  misfit: Misfit;
}

/** None, at a steady rate, or at one that changes. */
const FADINGS = [
  { probability: 0.6, sds: [] },
  { probability: 0.2, sds: [0.08] },
  { probability: 0.2, sds: [0.12, 0.04, 0.015, 0.004] },
];

/** Flicker is tried at this share of the light, at half of it, and so on down to the noise. */
const FLICKER = { largest: 0.032, probabilityEach: 0.04 };

/** The noise of a frame's mean over the field, as a share of it. */
export function relativeNoise({ groups }: GroupedFrames): number {
  const power = sum(
    groups,
    ({ means, variances }) => (mean(means) ?? 0) ** 2 / (mean(variances) ?? 1),
  );
  return 1 / Math.sqrt(power);
}

function flickerLevels(subject: GroupedFrames) {
  const count = Math.max(0, Math.floor(Math.log2(FLICKER.largest / relativeNoise(subject))) + 1);
  const levels = range(count).map((level) => ({
    sd: FLICKER.largest / 2 ** (count - 1 - level),
    probability: FLICKER.probabilityEach,
  }));
  return [{ sd: 0, probability: 1 - count * FLICKER.probabilityEach }, ...levels];
}

/** Fits the candidates. Three frames can show no change of the light, so it is taken to be steady. */
export function fitCandidates(
  observed: Observations,
  waveforms: readonly Waveform[],
  { noiseScale = 1, window }: { noiseScale?: number; window?: number } = {},
): Posterior {
  const model = new InstrumentModel(observed, noiseScale);
  const showsGain = observed.subject.radians.length > 3;
  const fadings = FADINGS.slice(0, showsGain ? undefined : 1);
  const flickers = flickerLevels(observed.subject).slice(0, showsGain ? undefined : 1);
  const all = explore<InstrumentFit>({
    starts: [
      [0, 0, 0],
      [waveforms.length - 1, fadings.length - 1, Math.max(flickers.length - 3, 0)],
    ],
    neighbours: ([waveform, fading, flicker]) => [
      ...[flicker - 1, flicker + 1]
        .filter((other) => other in flickers)
        .map((other) => [waveform, fading, other]),
      ...fadings.map((_, other) => [waveform, other, flicker]),
      ...waveforms.map((_, other) => [other, fading, flicker]),
    ],
    fit([i, j, k], minLogEvidence, near) {
      const allowed = { waveform: waveforms[i], fading: fadings[j].sds, flicker: flickers[k].sd };
      const logPrior = Math.log(
        waveforms[i].probability * fadings[j].probability * flickers[k].probability,
      );
      const problem = model.problem(allowed, near);
      const solution = fitLeastSquares(problem, { minLogEvidence: minLogEvidence - logPrior });
      return { ...allowed, ...solution, problem, logEvidence: solution.logEvidence + logPrior };
    },
  }, window);
  const fits = weigh(all);
  const [{ residuals, values, problem, errors }] = fits;
  const best = max(all, (fit) => fit.logEvidence) ?? NaN;
  return {
    model,
    fits,
    logEvidence: best + Math.log(sum(all, (fit) => Math.exp(fit.logEvidence - best))),
    misfit: measureMisfit({
      residuals,
      signalPower: model.signalPower(values),
      freedom: residuals.length - effectiveParameters(problem, errors() ?? []),
    }),
  };
}
