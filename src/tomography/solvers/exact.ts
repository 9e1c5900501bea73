import { max, sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import { advanceSeries, reverseSeries, type Recurrence } from "../../wasm/diffusion/series.js";
import { copyTapsIn } from "../../wasm/diffusion/taps.js";
import { allocateField, LANES } from "../../wasm/stencil.js";
import { separationMm, type Problem } from "../domain/problem.js";
import { brief } from "../setup/wording.js";
import { correlatePulse, injectPulse, type Batch } from "./batches.js";
import { ChebyshevBasis, NEGLIGIBLE_EXPONENT, type SeriesRange } from "./chebyshev.js";
import type { Piece, Scheme, OperatorSpectrum } from "./scheme.js";
import type { SolverPlan } from "./solver.js";

const MAX_TERMS = 50_000;
/** A basis serves later media until it has this many times the terms that they need. */
const MAX_WASTE = 1.15;
/** Past this, the adjoint runs the series again instead of keeping its last two terms. */
const MAX_KEPT_BYTES = 256 * 2 ** 20;

/** Chebyshev series for one medium after another. */
export function exactSchemes(
  problem: Problem,
  plan: SolverPlan & { tolerance: number },
  batchCount: number,
): (spectrum: OperatorSpectrum) => Scheme {
  const pathMm = problem.speedMmPerNs * plan.horizonNs;
  const faintness = faintnessAtHorizon(problem, plan);
  const keptBytes = batchCount * 2 * LANES * 8 * problem.grid.nodeCount;
  const keeps = (plan.expectsAdjoint ?? true) && keptBytes <= MAX_KEPT_BYTES;
  const basisFor = (range: SeriesRange) =>
    new ChebyshevBasis(range, problem.speedMmPerNs, plan.horizonNs);
  let basis: ChebyshevBasis | undefined;

  return (spectrum) => {
    const exponentAbove = (lowest: number) =>
      Math.min(
        faintness(spectrum) - lowest * pathMm - Math.log(plan.tolerance),
        NEGLIGIBLE_EXPONENT,
      );
    const { lowest, highest } = spectrum;
    const tight = basisFor({ lowest, highest, exponent: exponentAbove(lowest) });
    if (!(tight.length <= MAX_TERMS)) {
      throw new LumitauError(
        "too-large",
        `The solver would need over ${MAX_TERMS} terms to reach ${brief(plan.horizonNs)} ns on this grid. Check the units of the times, or use a coarser domain.spacing.`,
      );
    }
    basis ??= tight;
    const { range } = basis;
    const covers =
      range.lowest <= lowest &&
      range.highest >= highest &&
      range.exponent >= exponentAbove(range.lowest);
    if (!covers || basis.length > MAX_WASTE * tight.length) {
      // The media are changing, so leave room for the next ones.
      const lower = Math.max(lowest - 0.5 / pathMm, 0);
      basis = basisFor({
        lowest: lower,
        highest: 1.04 * highest,
        exponent: exponentAbove(lower) + 0.5,
      });
    }
    return seriesScheme(basis, keeps);
  };
}

/**
 * The series' error is a share of its terms, not of the curve. This estimates the natural log of
 * how far the faintest curve lies below those terms at the horizon.
 */
function faintnessAtHorizon(
  problem: Problem,
  { pairs, horizonNs }: SolverPlan,
): (spectrum: OperatorSpectrum) => number {
  const { grid, cells, boundaryA } = problem;
  const pathMm = problem.speedMmPerNs * horizonNs;
  const farthestMm = max(pairs, (pair) => separationMm(problem, pair)) ?? 0;
  // Light leaves any shape no faster than a slab with as much surface for its volume, or little more.
  const slabsMm = problem.isBox
    ? grid.sizeMm.slice(0, grid.dimensions)
    : [(2 * grid.spacingMm * sum(cells.volume)) / sum(cells.surface)];
  return ({ meanMua, meanDiffusionMm }) => {
    const spreadMm2 = meanDiffusionMm * pathMm;
    const escape = sum(
      slabsMm,
      (side) => (Math.PI / (side + 4 * boundaryA * meanDiffusionMm)) ** 2,
    );
    const dilution = (grid.dimensions / 4) * Math.log(1 + spreadMm2 / grid.spacingMm ** 2);
    return meanMua * pathMm + escape * spreadMm2 + farthestMm ** 2 / (4 * spreadMm2) + dilution;
  };
}

function seriesScheme(basis: ChebyshevBasis, keeps: boolean): Scheme {
  const { length, range } = basis;
  const scale = -4 / (range.highest - range.lowest);
  const lastTerms = new Map<Batch, Float64Array[]>();
  const start = ({ recorder, stencil, batch }: Piece): Recurrence => ({
    stencil,
    light: [allocateField(recorder, stencil), allocateField(recorder, stencil)],
    lit: batch.lit,
    detectors: copyTapsIn(recorder, batch.detectors),
    length,
  });
  return {
    basis,
    scale,
    shift: 2 - scale * range.lowest,
    sweeps: length,
    forward(piece, traces) {
      const { recorder, batch } = piece;
      const series = start(piece);
      injectPulse(recorder, batch, series.light[0]);
      advanceSeries(recorder, series, traces);
      if (!keeps) return () => {};
      const reads = series.light.map((field) => recorder.read(field));
      return () =>
        lastTerms.set(
          batch,
          reads.map((read) => read()),
        );
    },
    adjoint(piece, byTrace, sums) {
      const { recorder, stencil, batch } = piece;
      const series = start(piece);
      const kept = lastTerms.get(batch);
      if (kept) {
        series.light.forEach((field, parity) => recorder.write(field, kept[parity]));
      } else {
        injectPulse(recorder, batch, series.light[0]);
        advanceSeries(recorder, series, recorder.zeros(Float64Array, byTrace.length));
      }
      const adjoint = [allocateField(recorder, stencil), allocateField(recorder, stencil)] as const;
      reverseSeries(recorder, series, { adjoint, sums, byTrace });
      correlatePulse(recorder, batch, { partner: adjoint[0], sums }, -0.5);
      return () => {};
    },
  };
}
