// What the summaries of `dot fit` and `dot reconstruct` share, and how it reads in a terminal.
import type { Finding } from "../../core/finding.js";
import { formatNumber, formatWithError } from "../../figures/index.js";
import { pairName } from "../../tomography/curves/types.js";
import type { Bulk, BulkFit, CurveFit, Misfit } from "../../tomography/image/results.js";
import type { JobResult } from "../command.js";
import { fibresOf, perLength, unitsOf, type Fibres, type Units } from "./geometry.js";
import type { Measurement } from "./inputs.js";

/** Coefficients with one standard error each, per unit of the setup's length. */
export interface BulkRecord {
  mua: number;
  musp: number;
  muaSd: number;
  muspSd: number;
}

export interface FitRecord {
  units: Units;
  wavelengthNm: number | null;
  bulk: BulkRecord;
  shiftNs: number;
  misfit: Misfit;
  pairs: { used: number; dead: string[]; leftOut: string[] };
  fibres: Fibres;
  settings: object;
}

/** A number for the terminal and the top of a report. */
export interface Headline {
  label: string;
  value: string;
}

export function bulkRecord({ mua, musp, muaError, muspError }: Bulk): BulkRecord {
  return { mua, musp, muaSd: muaError, muspSd: muspError };
}

const isFitted = ({ range }: CurveFit) => Number.isFinite(range.fromNs);

export function fitRecord(
  { setup, written, curves, values }: Measurement,
  fit: BulkFit,
): FitRecord {
  const { irf, reference, regions, frames, referenceFrames, regionNames } = values;
  return {
    units: unitsOf(setup),
    wavelengthNm: curves.wavelengthNm ?? null,
    bulk: bulkRecord(fit.bulk),
    shiftNs: fit.shiftNs,
    misfit: fit.misfit,
    pairs: {
      used: fit.pairs.filter(isFitted).length,
      dead: fit.deadPairs.map(pairName),
      leftOut: fit.pairs.filter((pair) => !isFitted(pair)).map(pairName),
    },
    fibres: fibresOf(setup),
    settings: {
      ...fit.settings,
      binTimes: values.binTimes ?? "centre",
      frames,
      referenceFrames,
      regionNames,
      files: { irf, reference, regions },
      setup: written,
    },
  };
}

export function bulkHeadlines({ bulk, units, wavelengthNm }: FitRecord): Headline[] {
  const at = wavelengthNm === null ? "" : ` at ${formatNumber(wavelengthNm)} nm`;
  const unit = perLength(units);
  return [
    { label: `Bulk μa${at}`, value: `${formatWithError(bulk.mua, bulk.muaSd)} ${unit}` },
    { label: `Bulk μs′${at}`, value: `${formatWithError(bulk.musp, bulk.muspSd)} ${unit}` },
  ];
}

export function describeMisfit({ misfit, pairs }: FitRecord): string {
  const percent = formatNumber(100 * misfit.relativeRms, 2);
  const curves = pairs.used === 1 ? "1 curve" : `${pairs.used} curves`;
  return `${curves}, ${misfit.gates} gates, ${percent}% RMS, reduced χ² ${formatNumber(misfit.reducedChiSquare, 3)}`;
}

/** What reading and fitting had to say. */
export function allFindings({ findings }: Measurement, fit: BulkFit): Finding[] {
  return [...findings.list, ...fit.findings];
}

export function linesOf(headlines: readonly Headline[]): JobResult["lines"] {
  const width = Math.max(...headlines.map(({ label }) => label.length));
  return headlines.map(({ label, value }) => `${label.padEnd(width)}  ${value}`);
}
