// Regions from the curves over a reference, with free amplitudes and a clock that drifts.
import { sum } from "d3-array";
import type { Curves } from "../curves/types.js";
import { bulkOf, describeFittedCurves, describeSettings } from "../fit/describe.js";
import { pairFitsOf } from "../fit/fit-bulk.js";
import { fitEachPair } from "../fit/pairs.js";
import { findBaseline } from "../image/baseline.js";
import { outcomesOf } from "../image/outcomes.js";
import { requireEnoughGates } from "../image/observations.js";
import { distrustedRows, reverseRows } from "../image/trust.js";
import { rowOf } from "../measurements/gates.js";
import { regionsModel, type RegionsContext, type Found } from "./context.js";
import { fitRatios } from "./ratios.js";

export async function fitReferenced(context: RegionsContext, curves: Curves): Promise<Found> {
  const { compute, declared, partition, options, findings } = context;
  const {
    experiment,
    subject,
    baseline: first,
  } = await findBaseline(compute, declared, curves, options, findings);
  const { trial, own } = first;
  const { problem, pairs } = experiment;
  requireEnoughGates(first.exact.variances.filter(Number.isFinite).length, pairs.length, "curves");
  const { parts, errors, shiftNs, baseline, data, comparison, misfit, isSettled } = await fitRatios(
    first,
    regionsModel(context, problem, subject),
    { count: partition.parts.length, reverses: reverseRows(problem, pairs) },
  );
  if (!isSettled) findings.warn("regions-unsettled");

  const leftOut = distrustedRows(data);
  const weights = data.weights.slice();
  for (const row of leftOut) rowOf(weights, data.observations.gateCount, row).fill(0);
  const { fit: standard = own.fit, trial: medium = trial } = baseline.reference ?? {};
  const driftNs = shiftNs - medium.shiftNs;
  const { jitterNs } = data.trust;
  if (leftOut.length > 0)
    findings.warn("outlying-pairs-left-out", {
      measurement: "curves",
      pairs: leftOut.map((row) => pairs[row]),
    });
  if (Math.abs(driftNs) >= 0.001) findings.note("drift-fitted", { driftNs });
  if (jitterNs > 0) findings.note("jitter-fitted", { jitterNs });

  // An error of the reference's medium moves every region: μa by as much, and μs′ in proportion.
  const level = options.referenceMedium ? { mua: 0, musp: 0 } : standard.errors.parts[0];
  const { lengthUnitMm } = problem;
  const described = describeFittedCurves(
    compute.workspace,
    subject.recording,
    { traces: baseline.traces, shiftNs: trial.shiftNs },
    outcomesOf(baseline, weights, comparison.residuals),
  );
  const rows = data.rows.filter((row) => !leftOut.includes(row));
  const [chiSquare, gates] = [comparison.chiSquares, data.gates].map((all) =>
    sum(rows, (row) => all[row]),
  );
  const alone = await fitEachPair(subject, own.fit, true);
  return {
    parts,
    errors: errors.map(({ mua, musp }, index) => ({
      mua: Math.hypot(mua, level.mua),
      musp: Math.hypot(musp, (level.musp * parts[index].musp) / medium.musp),
    })),
    misfit,
    described: {
      ...described,
      bulk: bulkOf(own.fit.state.parts[0], own.fit.errors.parts[0], lengthUnitMm),
      referenceBulk: bulkOf(medium, level, lengthUnitMm),
      shiftNs: medium.shiftNs,
      driftNs,
      pairFits: pairFitsOf(subject, { uniform: own.fit, own: alone }, lengthUnitMm),
      misfit: {
        reducedChiSquare: chiSquare / gates,
        relativeRms: Math.sqrt(chiSquare / sum(weights)),
        gates,
      },
      settings: {
        ...describeSettings(
          { ...options, fitRange: baseline.range },
          subject.recording,
          described.pairs,
          findings,
        ),
        walls: problem.setup.domain.walls,
      },
    },
  };
}
