import { LumitauError } from "../../core/errors.js";
import { option, words } from "../../core/message.js";
import { significant } from "../../core/numbers.js";
import { pairName, type Curves } from "../curves/types.js";
import type { TomographyFindings } from "../findings.js";
import { rowOf } from "./gates.js";
import type { GatedCurves } from "./measurement.js";
import { listPairs } from "../setup/wording.js";

/** Bins this close, as a share of their step, are the same, since files round their times. */
const SAME_BIN = 0.05;

/** The curves and their reference, cut to the bins that both have. */
export function onCommonBins(curves: Curves, reference: Curves): [Curves, Curves] {
  const [own, other] = [curves.timesNs, reference.timesNs];
  const slack = SAME_BIN * ((own[1] ?? Infinity) - own[0]);
  const from = Math.max(own[0], other[0]) - slack;
  const to = Math.min(own[own.length - 1], other[other.length - 1]) + slack;
  const [a, b] = [curves, reference].map((set) => between(set, from, to));
  const isSame = (time: number, bin: number) => Math.abs(time - b.timesNs[bin]) <= slack;
  if (a.timesNs.length > 0 && a.timesNs.length === b.timesNs.length && a.timesNs.every(isSame)) {
    return [a, b];
  }
  const describe = (times: Float64Array) =>
    `${times.length} bins from ${significant(times[0], 4)} to ${significant(times[times.length - 1], 4)} ns`;
  throw new LumitauError(
    "invalid-input",
    words`The ${option("reference")} has ${describe(other)}, but the curves have ${describe(own)}. Record both on the same time bins.`,
  );
}

function between({ timesNs, gateNs, pairs, values }: Curves, fromNs: number, toNs: number): Curves {
  const isInside = (_: number, bin: number) => timesNs[bin] >= fromNs && timesNs[bin] <= toNs;
  const kept = timesNs.filter(isInside);
  const cut = new Float64Array(pairs.length * kept.length);
  for (const p of pairs.keys())
    cut.set(rowOf(values, timesNs.length, p).filter(isInside), p * kept.length);
  return {
    timesNs: kept,
    gateNs: typeof gateNs === "object" ? gateNs.filter(isInside) : gateNs,
    pairs,
    values: cut,
  };
}

/** Keeps the pairs that are live in both measurements, in the order of the first. */
export function onCommonPairs(
  own: GatedCurves,
  reference: GatedCurves,
  findings: TomographyFindings,
): [GatedCurves, GatedCurves] {
  const byName = new Map(reference.curves.map((curve) => [pairName(curve.pair), curve]));
  const matches = own.curves.flatMap(({ pair }) => byName.get(pairName(pair)) ?? []);
  if (matches.length === 0) {
    throw new LumitauError(
      "invalid-input",
      words`The ${option("reference")} has no live pair in common with the curves, which hold ${listPairs(own.curves.map(({ pair }) => pair))}. Measure both with the same probe.`,
    );
  }
  const unmatched = own.curves
    .map(({ pair }) => pair)
    .filter((pair) => !byName.has(pairName(pair)));
  if (unmatched.length > 0) findings.note("unreferenced-pairs-left-out", { pairs: unmatched });
  return [
    {
      ...own,
      curves: own.curves.filter(({ pair }) => !unmatched.includes(pair)),
      deadPairs: [...own.deadPairs, ...unmatched],
    },
    { ...reference, curves: matches },
  ];
}
