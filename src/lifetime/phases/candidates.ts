// The imperfections that an instrument may have, each fitted and weighed by its evidence.
import { mean, range, sum } from "d3-array";
import {
  explore,
  totalLogEvidence,
  weigh,
  type ModelSpace,
  type Weighted,
} from "../../fitting/evidence.js";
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

/** None, at a nearly steady rate, slight or strong at one that changes, or also uneven across the field. */
const FADINGS = [
  { probability: 0.6, fading: [], unevenFading: 0 },
  { probability: 0.17, fading: [0.08, 0.001], unevenFading: 0 },
  { probability: 0.08, fading: CHANGING_RATE.map((sd) => sd / 6), unevenFading: 0 },
  { probability: 0.1, fading: CHANGING_RATE, unevenFading: 0 },
  { probability: 0.05, fading: CHANGING_RATE, unevenFading: 0.03 },
];

/** Flicker is tried at this share of the light, at half of it, and so on down to the noise. */
const FLICKER = { largest: 0.032, probabilityEach: 0.04 };
/** Jitter is tried likewise, from this many radians. */
const JITTER = { largest: 0.032, probabilityEach: 0.015 };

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

function levelsOf({ largest, probabilityEach }: typeof FLICKER, noise: number) {
  const count = Math.max(0, Math.floor(Math.log2(largest / noise)) + 1);
  const levels = range(count).map((level) => ({
    sd: largest / 2 ** (count - 1 - level),
    probability: probabilityEach,
  }));
  return [{ sd: 0, probability: 1 - count * probabilityEach }, ...levels];
}

/** The choices with one of them a level lower, or a level higher. */
const adjacent = (choices: readonly number[], index: number, levels: readonly unknown[]) =>
  [choices[index] - 1, choices[index] + 1]
    .filter((level) => level in levels)
    .map((level) => choices.with(index, level));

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
  const noise = showsGain ? relativeNoise(observed.subject) : Infinity;
  // A frame changes by about a quarter of its light for each radian.
  const [flickers, jitters] = [levelsOf(FLICKER, noise), levelsOf(JITTER, 4 * noise)];
  const flexible = [waveforms.length - 1, fadings.length - 1, Math.max(flickers.length - 3, 0), 0];
  const hopeful = new Set(waveforms.keys());
  // Fading, flicker and harmonics resemble each other, so each waveform is also tried with less of the others.
  const otherWaveforms = ([waveform, fading, flicker, jitter]: readonly number[]) => {
    const alike = [...hopeful].map((other) => [other, fading, flicker, jitter]);
    if (waveform + fading + flicker + jitter === 0 || !showsGain) return alike;
    const steadier = [0, 1, fading].flatMap((each) =>
      waveforms.map((_, other) => [other, each, 0, 0]),
    );
    const flickerAlone = flickers.map((_, level) => [0, 0, level, 0]);
    const jitterAlone = [0, waveform].flatMap((each) =>
      jitters.map((_, level) => [each, fading, 0, level]),
    );
    return [
      ...steadier,
      ...flickerAlone,
      ...jitterAlone,
      ...alike,
      [0, fadings.length - 1, flicker, jitter],
    ];
  };
  const space: ModelSpace<InstrumentFit> = {
    starts: [[0, 0, 0, 0], toBeat?.choices ?? flexible],
    neighbours: (choices, isBest) => [
      ...adjacent(choices, 2, flickers),
      ...(isBest || choices[3] > 0 ? adjacent(choices, 3, jitters) : []),
      ...fadings.map((_, other) => choices.with(1, other)),
      ...(isBest ? otherWaveforms(choices) : []),
    ],
    fit(choices, minLogEvidence, near) {
      const [waveform, fading, flicker, jitter] = [
        waveforms[choices[0]],
        fadings[choices[1]],
        flickers[choices[2]],
        jitters[choices[3]],
      ];
      const allowed = { waveform, ...fading, flicker: flicker.sd, jitter: jitter.sd };
      const logPrior = Math.log(
        waveform.probability * fading.probability * flicker.probability * jitter.probability,
      );
      // Another waveform's fit can lead to a local minimum, and a simple candidate is quick to fit afresh.
      const isSimple =
        choices[1] <= 1 && flicker.sd + jitter.sd === 0 && near?.waveform !== waveform;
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
  return {
    model,
    fits,
    logEvidence: totalLogEvidence(all),
    misfit: measureMisfit({
      residuals,
      signalPower: model.signalPower(values),
      freedom: residuals.length - effectiveParameters(problem, errors() ?? []),
    }),
  };
}
