// Slips of acquisition, each as an alternative to the phases that were declared.
import { greatest, least, mean, range, sum } from "d3-array";
import type { CatalogueEntry } from "../../core/findings.js";
import { fitLeastSquares, separable } from "../../fitting/least-squares.js";
import { Basis, type Values } from "../../fitting/linear.js";
import { chanceLimit } from "../../fitting/misfit.js";
import type { GroupedFrames } from "../results.js";
import { fitCandidates, type Posterior } from "./candidates.js";
import type { PHASE_MESSAGES } from "./messages.js";
import type { ObservedStacks } from "./model.js";
import { DEGREE, harmonicBasis, sinusoidOf } from "./steps.js";
import type { Waveform } from "./waveforms.js";

/** What the user said of the frames. */
export interface Declared {
  frames: number;
  used: readonly number[];
  /** Where the phases came from. */
  source: "default" | "phasesDegrees" | "delaySeconds";
}

type Named = CatalogueEntry<typeof PHASE_MESSAGES>;

interface Slip extends Pick<ObservedStacks, "radians" | "outlier"> {
  /** Before the data are seen. */
  probability: number;
  finding: Named;
}

/** The whole field's mean in each frame. */
interface Field extends Pick<GroupedFrames, "radians" | "times"> {
  means: number[];
  variances: number[];
}

/** How common each slip is, among all stacks. */
const PROBABILITIES = { bothEnds: 0.02, lostFrame: 0.003, otherSteps: 0.01, outlier: 0.01 };
/** How often the steps are changed between a reference, which is checked itself, and its subject. */
const CHANGED_STEPS = 0.01;
/** Other steps are sought between these numbers of periods in the stack. */
const PERIODS = { fewest: 0.25, most: 64 };
/** A frame that is off by less than this share is flicker, which the model corrects. */
const MIN_OUTLIER_SHARE = 0.1;
/** A series must leave less than this share of the misfit, and chance must do so less often than that. Points of fewer frames would each fit anything. */
const SERIES = { leftover: 0.15, chance: 1e-4, minFrames: 6 };

function fieldOf({ radians, times, groups }: GroupedFrames): Field {
  const pixels = sum(groups, (group) => group.pixels);
  const total = (valueOf: (group: (typeof groups)[0], share: number, frame: number) => number) =>
    radians.map((_, frame) => sum(groups, (group) => valueOf(group, group.pixels / pixels, frame)));
  return {
    radians,
    times,
    means: total((group, share, frame) => share * group.means[frame]),
    variances: total((group, share, frame) => share ** 2 * group.variances[frame]),
  };
}

const misfitBy = ({ means, variances }: Field, columns: readonly Values[]) =>
  new Basis(columns, variances).chiSquare(means);

/** The χ² that a linear fit leaves, which ranks the slips cheaply. With harmonics, it allows for fading too. */
function linearMisfit(
  field: Field,
  { radians = field.radians, outlier }: Partial<Slip>,
  order = 1,
) {
  const lone = radians.map((_, frame) => Number(frame === outlier));
  const faded = field.means.map((y, frame) => (order > 1 ? y * field.times[frame] : 0));
  return misfitBy(field, [...harmonicBasis(radians, order), lone, faded]);
}

function bothEnds({ radians }: Field, { frames, source }: Declared): Slip[] {
  if (source !== "default") return [];
  const stretched = radians.map((angle) => (angle * frames) / (frames - 1));
  const finding: Named = ["phases-include-360", { frames, stepDegrees: 360 / (frames - 1) }];
  return [{ radians: stretched, probability: PROBABILITIES.bothEnds, finding }];
}

function lostFrame({ radians }: Field, { frames, used, source }: Declared): Slip[] {
  if (source !== "default" || frames > PERIODS.most) return [];
  const step = (Math.sign(radians[1] - radians[0]) * 2 * Math.PI) / (frames + 1);
  return used.slice(1).map((gap) => ({
    radians: used.map((frame) => step * (frame + Number(frame >= gap))),
    probability: PROBABILITIES.lostFrame / frames,
    finding: ["frame-lost", { frames, afterFrame: gap }],
  }));
}

function otherSteps(
  field: Field,
  { frames, source }: Declared,
  { reference }: ObservedStacks,
): Slip[] {
  const stretched = (by: number) => field.radians.map((angle) => by * angle);
  const periods = (Math.max(...field.radians) - Math.min(...field.radians)) / (2 * Math.PI);
  // Beyond half a period a frame, steps look like smaller ones.
  const [lower, upper] = [PERIODS.fewest, Math.min((field.radians.length - 1) / 2, PERIODS.most)];
  const tried = range(lower, upper, 0.2).map((count) => count / periods);
  const start = least(tried, (by) => linearMisfit(field, { radians: stretched(by) })) ?? 1;
  const model = {
    nonlinear: [{ start, lower: lower / periods, upper: upper / periods }],
    basis: ([by]: Float64Array) => harmonicBasis(stretched(by), 1),
  };
  const { values, errors } = fitLeastSquares(separable(model, field.means, field.variances));
  const [factor] = values;
  // The factor was fitted, so it holds only the share of its prior that its error spans.
  const span = Math.sqrt(2 * Math.PI) * Math.abs(errors()?.[0][0] ?? 0);
  const isShared = reference?.radians.join() === field.radians.join();
  const probability = PROBABILITIES.otherSteps * (isShared ? CHANGED_STEPS : 1) * Math.min(1, span);
  const finding: Named = ["other-phase-steps", { frames, factor, source }];
  return [{ radians: stretched(factor), probability, finding }];
}

function outlier({ radians, means }: Field, { used }: Declared): Slip[] {
  const basis = new Basis(harmonicBasis(radians, 1));
  const residuals = basis.residual(means);
  const free = (frame: number) => 1 - sum(basis.components, ({ shape }) => shape[frame] ** 2);
  const frame = greatest(used.keys(), (index) => residuals[index] ** 2 / free(index)) ?? 0;
  const share = Math.abs(residuals[frame] / free(frame) / (mean(means) ?? NaN));
  if (!(share > MIN_OUTLIER_SHARE)) return [];
  const finding: Named = ["frame-is-outlier", { frame: used[frame] + 1 }];
  return [{ outlier: frame, probability: PROBABILITIES.outlier / used.length, finding }];
}

/**
 * Whether each `length` frames' phases repeat the last ones', or go round a period of their own.
 * Otherwise they are arcs of one period, to which separate sinusoids would fit any waveform.
 */
function listsAcquisitions(radians: readonly number[], used: readonly number[], length: number) {
  const phases = new Map(used.map((frame, index) => [frame, radians[index]]));
  const turns = used.flatMap((frame, index) => {
    const later = phases.get(frame + length);
    return later === undefined ? [] : [later - radians[index]];
  });
  return turns.every((turn) => Math.abs(turn) > 2 * Math.PI || Math.cos(turn) > Math.cos(DEGREE));
}

/** Several acquisitions in one stack, which explain most of what one cannot. */
export function findSeries(subject: GroupedFrames, declared: Declared): Named | undefined {
  const { frames, used, source } = declared;
  const field = fieldOf(subject);
  const faded = [1, 2].map((power) => field.means.map((y, i) => y * field.times[i] ** power));
  const asDeclared = misfitBy(field, [...harmonicBasis(field.radians, 1), ...faded]);
  if (!(asDeclared > chanceLimit(used.length - 3, 4))) return undefined;
  const spread = misfitBy(field, harmonicBasis(field.radians, 0));
  const step = (field.radians[1] - field.radians[0]) / (used[1] - used[0]);
  const length = range(3, frames).find((each) => {
    if (frames % each !== 0) return false;
    const ownStep = source === "delaySeconds" ? step : (step * frames) / each;
    const restarted = used.map((frame) => ownStep * (frame % each));
    const isListed = source === "phasesDegrees" && listsAcquisitions(field.radians, used, each);
    const alike = harmonicBasis(isListed ? field.radians : restarted, 1);
    const isPlain = misfitBy(field, [...alike, ...faded]) < SERIES.leftover * spread;
    const apart = () =>
      range(frames / each).flatMap((point) =>
        alike.map((row) => row.map((x, i) => (Math.floor(used[i] / each) === point ? x : 0))),
      );
    const explains = (columns: number[][]) => {
      const left = misfitBy(field, columns) / asDeclared;
      return left < SERIES.leftover && left ** ((used.length - columns.length) / 2) < SERIES.chance;
    };
    return (
      isPlain &&
      (explains(alike) ||
        (each >= SERIES.minFrames && frames / each <= PERIODS.most && explains(apart())))
    );
  });
  return length ? ["frames-are-series", { frames, framesPerPoint: length }] : undefined;
}

/** The evidence, with the noise raised to the misfit, so that two poor fits do not differ by chance. */
function robustEvidence({ logEvidence, fits: [{ chiSquare, residuals }] }: Posterior): number {
  const ratio = Math.max(chiSquare / residuals.length, 1);
  return logEvidence + (residuals.length * (ratio - 1 - Math.log(ratio))) / 2;
}

/** The slip that is most probable beside the declared phases, and how far it would turn the field. */
export function findSlip(
  observed: ObservedStacks,
  waveforms: readonly Waveform[],
  asDeclared: Posterior,
  declared: Declared,
): { finding: Named; probability: number; turnRadians: number } | undefined {
  const field = fieldOf(observed.subject);
  const orders = [...new Set([1, Math.min(Math.max((field.means.length - 4) >> 1, 1), 3)])];
  const before = orders.map((order) => linearMisfit(field, {}, order));
  // Only a slip that removes most of the misfit is worth a full fit.
  const odds = (slip: Slip) =>
    Math.log(slip.probability) +
    Math.max(
      ...orders.map((order, index) => {
        const left = linearMisfit(field, slip, order);
        return left < before[index] / 2 ? (before[index] - left) / 2 : 0;
      }),
    );
  // A slip cannot remove more misfit than there is.
  const canWin = (slip: keyof typeof PROBABILITIES) =>
    Math.log(PROBABILITIES[slip]) + before[0] / 2 > 0;
  const proposals = { bothEnds, lostFrame, otherSteps, outlier };
  const weighed = (Object.keys(proposals) as (keyof typeof proposals)[])
    .filter(canWin)
    .flatMap((slip) => greatest(proposals[slip](field, declared, observed), odds) ?? [])
    .filter((slip) => odds(slip) > 0)
    .map((slip) => {
      const needed = robustEvidence(asDeclared) - Math.log(slip.probability);
      const toBeat = {
        logEvidence: asDeclared.logEvidence - Math.log(slip.probability),
        choices: asDeclared.fits[0].choices,
      };
      const posterior = fitCandidates({ ...observed, ...slip }, waveforms, { toBeat });
      return { slip, logOdds: robustEvidence(posterior) - needed };
    });
  const best = greatest(weighed, ({ logOdds }) => logOdds);
  if (!best) return undefined;
  const [seen, meant] = [field.radians, best.slip.radians ?? field.radians].map(
    (radians) => sinusoidOf(radians, field.means).phase,
  );
  return {
    finding: best.slip.finding,
    probability: 1 / (1 + Math.exp(-best.logOdds)),
    turnRadians: Math.atan2(Math.sin(meant - seen), Math.cos(meant - seen)),
  };
}
