// The parts that the reports of a bulk fit and of an image share.
import {
  embeddedFigure,
  html,
  paragraph,
  renderFigure,
  section,
  settingsTable,
  table,
  type Html,
} from "../../figures/index.js";
import { formatCurves } from "../../io/curves/text.js";
import { curvesFigure, residualsFigure } from "../../reports/dot/fit-figures.js";
import { printed, type Units } from "../../reports/dot/geometry.js";
import { ratePairs, type RatedPair } from "../../reports/dot/pairs.js";
import type { Exhibit } from "../../reports/dot/results.js";
import type { CurvesFit } from "../../tomography/fit/results.js";
import { timeUnitNs } from "../../tomography/setup/units.js";
import type { LoadedCurves } from "./inputs.js";
import { describeMisfit, type FitRecord } from "./record.js";

function pairsTable(pairs: readonly RatedPair[], units: Units): Html {
  const [length, time] = [printed(units.length), printed(units.time)];
  const headings = [
    "Pair",
    `Distance (${length})`,
    `First gate (${time})`,
    `Last gate (${time})`,
    "Background per bin",
    "RMS residual (σ)",
  ];
  const rows = pairs.map(({ name, distance, range, background, misfit }) => [
    name,
    distance,
    ...[range.fromNs, range.toNs].map((ns) => ns / timeUnitNs({ units })),
    background,
    misfit,
  ]);
  return html`<details>
    <summary>The part of each curve that was fitted</summary>
    ${table(headings, rows)}
  </details>`;
}

/** The model's curves as a table and as figures. */
export async function curvesExhibit(
  { layout, name }: LoadedCurves,
  fit: CurvesFit,
  record: FitRecord,
): Promise<Exhibit> {
  const { units } = record;
  const pairs = ratePairs(layout, fit.pairs);
  const curves = await renderFigure(curvesFigure(pairs, units, name));
  const residuals = await renderFigure(residualsFigure(pairs, units, name));
  return {
    files: [
      { name: "fit.csv", content: formatCurves(fit.fitted, units.time) },
      { name: "fit.png", content: curves },
      { name: "residuals.png", content: residuals },
    ],
    section: section(
      "Fit to the curves",
      paragraph(`${describeMisfit(record)}. Where only noise is left, χ² is about 1.`),
      embeddedFigure(
        curves,
        "Pairs from the nearest to the farthest, less their background. Each model curve is scaled to its measurement. fit.csv has all of them.",
      ),
      embeddedFigure(
        residuals,
        "Residuals in standard deviations. Noise is speckle; bands or stripes are something that the model lacks. Grey gates were not fitted.",
      ),
      pairsTable(pairs, units),
    ),
  };
}

export function fitSettingsSection({ settings, wavelengthNm }: FitRecord): Html {
  return section("Settings", settingsTable({ wavelengthNm, ...settings }));
}
