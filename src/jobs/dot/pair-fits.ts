// Each pair's own coefficients, as a table and a figure.
import { embeddedFigure, renderFigure, section, type PlotPanel } from "../../figures/index.js";
import { formatCsv } from "../../io/table/index.js";
import { pairName } from "../../tomography/curves/types.js";
import type { BulkFit } from "../../tomography/fit/results.js";
import type { OutputFile } from "../command.js";
import { perLength, printed } from "./geometry.js";
import type { LoadedCurves } from "./inputs.js";
import { coefficientColumn, rounded } from "./regions-table.js";
import type { Exhibit } from "./report.js";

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
    content: formatCsv([header, ...rows.map((row) => row.map(rounded))]),
  };
}

export async function pairsExhibit(
  { layout, name }: LoadedCurves,
  { pairFits, bulk }: BulkFit,
): Promise<Exhibit> {
  const { units } = layout;
  const x = pairFits.map((fit) => layout.distanceOf(fit));
  const panels = (["mua", "musp"] as const).map((key): PlotPanel => ({
    kind: "plot",
    x: { label: `Distance between the fibres (${printed(units.length)})` },
    y: { label: `${key === "mua" ? "μa" : "μs′"} (${perLength(units)})` },
    series: [
      {
        x: [Math.min(...x), Math.max(...x)],
        y: [bulk[key], bulk[key]],
        colour: 1,
        name: key === "mua" ? "All pairs" : undefined,
      },
      {
        x,
        y: pairFits.map((fit) => fit[key]),
        error: pairFits.map((fit) => fit[`${key}Error`]),
        style: "points",
        colour: 0,
        name: key === "mua" ? "Each pair" : undefined,
      },
    ],
  }));
  const figure = await renderFigure({
    title: "Each pair by itself",
    subtitle: name,
    panels,
    panelWidth: 350,
  });
  const caption =
    "Each curve fitted as a uniform medium of its own, with one standard error. A trend with distance suggests layers, and scatter a medium that is not uniform or misplaced fibres. pairs.csv has the values.";
  return {
    files: [{ name: "pairs.png", content: figure }],
    section: section("Each pair", embeddedFigure(figure, caption)),
  };
}
