// What the summaries of `dot fit` and `dot reconstruct` share, and how it reads in a terminal.
import type { Finding } from "../../core/finding.js";
import { formatNumber, formatWithError } from "../../figures/index.js";
import { pairName } from "../../tomography/curves/types.js";
import type { Bulk, BulkFit, CurveFit, CurvesFit, Misfit } from "../../tomography/fit/results.js";
import type { JobResult } from "../command.js";
import { perLength, type Fibres, type Units } from "../../reports/dot/geometry.js";
import type { LoadedCurves } from "./inputs.js";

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
  /** Top first. */
  layers?: BulkRecord[];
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
  { layout, curves, values }: LoadedCurves,
  fit: CurvesFit & Pick<BulkFit, "layers"> & { settings: object },
): FitRecord {
  const { irf, reference, regions, frames, referenceFrames, regionNames } = values;
  return {
    units: layout.units,
    wavelengthNm: curves.wavelengthNm ?? null,
    bulk: bulkRecord(fit.bulk),
    layers: fit.layers?.map(bulkRecord),
    shiftNs: fit.shiftNs,
    misfit: fit.misfit,
    pairs: {
      used: fit.pairs.filter(isFitted).length,
      dead: fit.deadPairs.map(pairName),
      leftOut: fit.pairs.filter((pair) => !isFitted(pair)).map(pairName),
    },
    fibres: layout.fibres,
    settings: {
      ...fit.settings,
      binTimes: values.binTimes ?? "centre",
      binWidthNs: values.binWidthNs,
      channel: values.channel,
      frames,
      referenceFrames,
      regionNames,
      files: { irf, reference, regions },
      ...layout.settings,
    },
  };
}

/** What each of a record's media is called. */
export function mediaOf({ bulk, layers = [] }: FitRecord): [name: string, BulkRecord][] {
  return [
    ["bulk", bulk],
    ...layers.map((layer, index): [string, BulkRecord] => [`layer ${index + 1}`, layer]),
  ];
}

export function mediumHeadlines(
  { units, wavelengthNm }: FitRecord,
  name: string,
  { mua, muaSd, musp, muspSd }: BulkRecord,
): Headline[] {
  const at = wavelengthNm === null ? "" : ` at ${formatNumber(wavelengthNm)} nm`;
  const unit = perLength(units);
  return [
    { label: `${name} μa${at}`, value: `${formatWithError(mua, muaSd)} ${unit}` },
    { label: `${name} μs′${at}`, value: `${formatWithError(musp, muspSd)} ${unit}` },
  ];
}

export function bulkHeadlines(record: FitRecord): Headline[] {
  const { bulk, layers } = record;
  const names = layers ? ["Top", "Deep"] : ["Bulk"];
  return (layers ?? [bulk]).flatMap((medium, index) =>
    mediumHeadlines(record, names[index], medium),
  );
}

export function describeMisfit({ misfit, pairs }: FitRecord): string {
  const percent = formatNumber(100 * misfit.relativeRms, 2);
  const curves = pairs.used === 1 ? "1 curve" : `${pairs.used} curves`;
  return `${curves}, ${misfit.gates} gates, ${percent}% RMS, reduced χ² ${formatNumber(misfit.reducedChiSquare, 3)}`;
}

/** What reading and fitting had to say. */
export function allFindings({ findings }: LoadedCurves, fit: CurvesFit): Finding[] {
  return [...findings.list, ...fit.findings];
}

export function linesOf(headlines: readonly Headline[]): JobResult["lines"] {
  const width = Math.max(...headlines.map(({ label }) => label.length));
  return headlines.map(({ label, value }) => `${label.padEnd(width)}  ${value}`);
}
