import { median, range, sort, sum } from "d3-array";
import { DataTerm, type Comparison } from "../measurements/data-term.js";
import type { Experiment } from "../measurements/experiment.js";
import { rowOf } from "../measurements/gates.js";
import type { GatedCurve } from "../measurements/measurement.js";
import { withoutRows } from "../measurements/observations.js";
import type { MeasurementName } from "../messages/measurements.js";
import { separationMm } from "../domain/problem.js";
import type { BulkFitter, Estimate } from "./least-squares.js";

/** An inclusion of four times the contrast, right under a pair, leaves its logarithm less than 1 off. */
const PROOF_OF_FAULT = 1.2;
/** Where one pair proves a fault, these are enough to suspect another. */
const SUSPECT = { misfit: 0.4, overPeers: 4 };
/** A pair's peers are this many on each side of it, in the order of their fibres' distance. */
const PEERS = 5;
/** With more strays than this share, it is the setup that is wrong. */
const MOST_STRAYS = 1 / 3;
const MOST_ROUNDS = 4;

/**
 * The rows of curves that cannot be their own pair's, such as those of swapped cables. A few of them
 * would pull a whole fit astray. It warns that they are left out.
 */
export async function findStrays(
  fitter: BulkFitter,
  estimate: Estimate,
  subject: MeasurementName,
): Promise<number[]> {
  const { experiment, model } = fitter;
  const { data, jacobian } = estimate;
  let { trial } = estimate;
  let rows = standingOut(experiment, data, estimate.comparison);
  // The worst hide the rest, until the fit is free of them.
  for (let round = 0, known = 0; round < MOST_ROUNDS && rows.length > known; round++) {
    known = rows.length;
    const others = new DataTerm(withoutRows(data.observations, rows));
    ({ trial } = await fitter.descend(others, trial, jacobian.length > 2));
    rows = standingOut(experiment, data, data.compare(model.curves(trial)));
  }
  if (rows.length === 0 || rows.length > MOST_STRAYS * experiment.pairs.length) return [];
  experiment.findings.warn("outlying-pairs-left-out", {
    measurement: subject,
    pairs: rows.map((row) => experiment.pairs[row]),
  });
  return rows;
}

/** A wrong clock or response harms near pairs most, so each is set against those at its own distance. */
function standingOut(
  { problem, pairs }: Experiment,
  data: DataTerm,
  { residuals }: Comparison,
): number[] {
  const misfits = data.innerByCurve(residuals, residuals).map((chiSquare, row) => {
    const weights = rowOf(data.weights, data.observations.gateCount, row);
    return Math.sqrt(chiSquare / sum(weights));
  });
  const order = sort(range(pairs.length), (row) => separationMm(problem, pairs[row]));
  const strays = order.filter((row, rank) => {
    if (!(misfits[row] > SUSPECT.misfit)) return false;
    const peers = order.slice(Math.max(rank - PEERS, 0), rank + PEERS + 1);
    return misfits[row] > SUSPECT.overPeers * (median(peers, (peer) => misfits[peer]) ?? Infinity);
  });
  return strays.some((row) => misfits[row] > PROOF_OF_FAULT) ? sort(strays) : [];
}

/** The curves, with nothing to fit in some rows. */
export function emptied(curves: readonly GatedCurve[], rows: readonly number[]): GatedCurve[] {
  return curves.map((curve, row) =>
    rows.includes(row) ? { ...curve, values: curve.values.map(() => NaN) } : curve,
  );
}
