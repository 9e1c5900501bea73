// Each pair's own coefficients, as a table and a figure.
import { embeddedFigure, renderFigure, section } from "../../figures/index.js";
import { formatCsv } from "../../io/table/index.js";
import { pairFitsFigure } from "../../reports/dot/fit-figures.js";
import { placeFits } from "../../reports/dot/pairs.js";
import type { Exhibit } from "../../reports/dot/results.js";
import type { OutputFile } from "../../reports/output-file.js";
import { pairName } from "../../tomography/curves/types.js";
import type { BulkFit } from "../../tomography/fit/results.js";
import type { LoadedCurves } from "./inputs.js";
import { coefficientColumn, roundedCell } from "./regions-table.js";

export function pairsFile({ layout, curves }: LoadedCurves, { pairFits }: BulkFit): OutputFile {
  const { units } = layout;
  const header = [
    "pair",
    "wavelength_nm",
    `distance_${units.length}`,
    ...["mua", "mua_se", "musp", "musp_se"].map((name) => coefficientColumn(name, units)),
    "reduced_chi2",
    "relative_rms",
    "leak_share",
  ];
  const rows = pairFits.map((fit) => [
    pairName(fit),
    curves.wavelengthNm,
    layout.distanceOf(fit),
    fit.mua,
    fit.muaError,
    fit.musp,
    fit.muspError,
    fit.misfit.reducedChiSquare,
    fit.misfit.relativeRms,
    fit.leakShare,
  ]);
  return {
    name: "pairs.csv",
    content: formatCsv([header, ...rows.map((row) => row.map(roundedCell))]),
  };
}

export async function pairsExhibit(
  { layout, name }: LoadedCurves,
  { pairFits, bulk }: BulkFit,
): Promise<Exhibit> {
  const figure = await renderFigure(
    pairFitsFigure(placeFits(layout, pairFits), bulk, layout.units, name),
  );
  const caption =
    "Each curve fitted as a uniform medium of its own, with one standard error. A trend with distance suggests layers, and scatter a medium that is not uniform or misplaced fibres. pairs.csv has the values.";
  return {
    files: [{ name: "pairs.png", content: figure }],
    section: section("Each pair", embeddedFigure(figure, caption)),
  };
}
