// The imperfections that an instrument may have, each fitted and weighed by its evidence.
import { max, mean, range, sum } from "d3-array";
import { explore, weigh, type ModelSpace, type Weighted } from "../../fitting/evidence.js";
import {
  effectiveParameters,
  fitLeastSquares,
  type LeastSquaresProblem,
  type Solution,
} from "../../fitting/least-squares.js";
import { measureMisfit, type MisfitMeasure } from "../../fitting/misfit.js";
import type { GroupedFrames } from "../results.js";
import { InstrumentModel, type Imperfections, type ObservedStacks } from "./model.js";
import type { Waveform } from "./waveforms.js";

export type InstrumentFit = Imperfections &
  Solution & { problem: LeastSquaresProblem; choices: readonly number[] };

/** The probable candidates for one set of observations. */
export interface Posterior {
  model: InstrumentModel;
  /** Best first. */
  fits: Weighted<InstrumentFit>[];
  /** That of all candidates together. */
  logEvidence: number;
  /** That of the best. */
  misfit: MisfitMeasure;
}

const CHANGING_RATE = [0.12, 0.04, 0.012, 0.005, 0.002, 0.001];

/** None, at a nearly steady rate, at one that changes, or at one that also differs across the field. */
const FADINGS = [
  { probability: 0.6, fading: [], unevenFading: 0 },
  { probability: 0.2, fading: [0.08, 0.001], unevenFading: 0 },
  { probability: 0.15, fading: CHANGING_RATE, unevenFading: 0 },
  { probability: 0.05, fading: CHANGING_RATE, unevenFading: 0.03 },
];

/** Flicker is tried at this share of the light, at half of it, and so on down to the noise. */
const FLICKER = { largest: 0.032, probabilityEach: 0.04 };

/** In χ²: a last step that moves the evidence by a tenth, and leaves far less. */
const SETTLED = 0.2;
/** A waveform that trails another by this much log evidence is not tried with other flicker. */
const HOPELESS = 20;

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

export interface SearchOptions {
  /** Multiplies every variance. */
  noiseScale?: number;
  /** Stops early unless these observations may beat that log evidence, which those `choices` gave. */
  toBeat?: { logEvidence: number; choices: readonly number[] };
}

/** Fits the candidates. Three frames can show no change of the light, so it is taken to be steady. */
export function fitCandidates(
  observed: ObservedStacks,
  waveforms: readonly Waveform[],
  { noiseScale = 1, toBeat }: SearchOptions = {},
): Posterior {
  const model = new InstrumentModel(observed, noiseScale);
  const showsGain = observed.subject.radians.length > 3;
  const fadings = FADINGS.slice(0, showsGain ? undefined : 1);
  const flickers = flickerLevels(observed.subject).slice(0, showsGain ? undefined : 1);
  const flexible = [waveforms.length - 1, fadings.length - 1, Math.max(flickers.length - 3, 0)];
  const hopeful = new Set(waveforms.keys());
  // Fading, flicker and harmonics resemble each other, so each waveform is also tried with less of the others.
  const otherWaveforms = ([waveform, fading, flicker]: readonly number[]) => {
    const alike = [...hopeful].map((other) => [other, fading, flicker]);
    if (waveform + fading + flicker === 0 || !showsGain) return alike;
    const steadier = [0, 1, fading].flatMap((each) =>
      waveforms.map((_, other) => [other, each, 0]),
    );
    const flickerAlone = flickers.map((_, level) => [0, 0, level]);
    return [...steadier, ...flickerAlone, ...alike, [0, fadings.length - 1, flicker]];
  };
  const space: ModelSpace<InstrumentFit> = {
    starts: [[0, 0, 0], toBeat?.choices ?? flexible],
    neighbours: ([waveform, fading, flicker], isBest) => [
      ...[flicker - 1, flicker + 1]
        .filter((other) => other in flickers)
        .map((other) => [waveform, fading, other]),
      ...fadings.map((_, other) => [waveform, other, flicker]),
      ...(isBest ? otherWaveforms([waveform, fading, flicker]) : []),
    ],
    fit(choices, minLogEvidence, near) {
      const [waveform, fading, flicker] = [
        waveforms[choices[0]],
        fadings[choices[1]],
        flickers[choices[2]],
      ];
      const allowed = { waveform, ...fading, flicker: flicker.sd };
      const logPrior = Math.log(waveform.probability * fading.probability * flicker.probability);
      // Another waveform's fit can lead to a local minimum, and a simple candidate is quick to fit afresh.
      const isSimple = choices[1] <= 1 && flicker.sd === 0 && near?.waveform !== waveform;
      const problem = model.problem(allowed, isSimple ? undefined : near);
      const limits = { tolerance: SETTLED, minLogEvidence: minLogEvidence - logPrior };
      const solution = fitLeastSquares(problem, limits);
      const logEvidence = solution.logEvidence + logPrior;
      const isComparable = near && flicker.sd > 0 && near.waveform !== waveform;
      if (isComparable && logEvidence < near.logEvidence - HOPELESS) hopeful.delete(choices[0]);
      return { ...allowed, ...solution, choices, problem, logEvidence };
    },
  };
  const all = explore(space, toBeat?.logEvidence);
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
