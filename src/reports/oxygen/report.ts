// report.html for a stack or a series.
import type { Remarks } from "../../core/finding.js";
import {
  embeddedFigure,
  formatNumber,
  formatWithError,
  keyFigures,
  paragraph,
  reportPage,
  section,
  table,
  type Content,
  type Html,
} from "../../figures/index.js";
import { componentsSection, shareColumns } from "./components.js";
import {
  coverage,
  describeOverPoints,
  displayOfRecords,
  leadingRows,
  rowName,
  TITLES,
} from "./describe.js";
import { fitFigure } from "./fit-figure.js";
import { displayFor, toMicroseconds, valueOf, type Display } from "./quantity.js";
import {
  distributions,
  frameAxisOf,
  furtherMaps,
  previews,
  shownFits,
  timeCourse,
  type ReportSubject,
} from "./report-figures.js";
import { drawn, findingsSection, settingsSection } from "./report-parts.js";
import { regionRows, type RegionRow } from "./results.js";

const MAX_KEY_FIGURES = 4;
const MAX_TABLE_ROWS = 500;

function headline({ acquisition, records }: ReportSubject): Html {
  const display = displayOfRecords(acquisition, records);
  const byPoint = records.estimated.map(regionRows);
  const figures = leadingRows(byPoint[0], MAX_KEY_FIGURES).map((index) => ({
    label: rowName(byPoint[0][index]),
    value: describeOverPoints(
      display,
      byPoint.map((rows) => rows[index]),
    ),
  }));
  const covered = coverage(acquisition, records.estimated);
  return keyFigures([...figures, { label: "pixels with an estimate", value: covered }]);
}

function regionTableSection({ acquisition, records }: ReportSubject, where: string): Html {
  const { record } = records.shown;
  const rows =
    record.regions.length > 0 ? [...regionRows(record), record.field] : regionRows(record);
  const estimate = (display: Display) =>
    [display.label, (row: RegionRow) => formatWithError(...valueOf(display, row))] as const;
  const phasor: (readonly [string, (row: RegionRow) => Content])[] = [
    ["Phase (°)", (row) => formatWithError(row.phaseDegrees ?? NaN, row.phaseSeDegrees ?? NaN)],
    ["Modulation", (row) => row.modulation?.toFixed(3).replace("NaN", "–") ?? NaN],
  ];
  const lifetime = displayFor("lifetime", rows);
  const byModulation: (typeof phasor)[number] = [
    `Modulation lifetime (${lifetime.unit})`,
    (row) => lifetime.unitFactor * toMicroseconds(row.modulationLifetimeSeconds ?? NaN),
  ];
  const columns: typeof phasor = [
    ["Region", (row) => rowName(row) + (row.kind === "group" ? " (group)" : "")],
    ...(acquisition.quantity === "po2" ? [estimate(displayFor("po2", rows))] : []),
    estimate(lifetime),
    ...(acquisition.options.reference ? [byModulation] : []),
    ...shareColumns(records.shown.result.components),
    ...(acquisition.options.decay ? [] : phasor),
    ["Reduced χ²", (row) => formatNumber(row.reducedChi2 ?? NaN, 3)],
    ["Intensity", (row) => row.intensity ?? NaN],
    ["Pixels used", (row) => row.usedPixels ?? NaN],
  ];
  const cells = leadingRows(rows, MAX_TABLE_ROWS).map((index) =>
    columns.map(([, cell]) => cell(rows[index])),
  );
  return section(
    `Regions${where}`,
    table(
      columns.map(([heading]) => heading),
      cells,
    ),
    paragraph(
      "Each value comes from its region's summed, unsmoothed signal, and ± is one standard error.",
      cells.length < rows.length && ` These are ${cells.length} of the rows in regions.csv.`,
    ),
  );
}

async function fitsSection({ records }: ReportSubject, where: string): Promise<Html> {
  const { result } = records.shown;
  const fits = shownFits(result);
  const { figure, caption } = fitFigure(fits, frameAxisOf(result));
  const count = fits.length - 1;
  const regions =
    count < result.regions.length ? ` and of the first ${count} regions` : " and of each region";
  const lead = `The mean of the field${count > 0 ? regions : ""}, in each frame as it was measured.`;
  return section(`Fits${where}`, await drawn(figure, `${lead} ${caption}`));
}

async function seriesSection(subject: ReportSubject): Promise<Content> {
  if (subject.acquisition.geometry.points === 1) return undefined;
  const figures = [
    await drawn(
      timeCourse(subject),
      "The regions at each point. Bars, where drawn, are one standard error. regions.csv has every row.",
    ),
    await drawn(
      previews(subject),
      "Points of the series, on one colour range. The TIFF files have a page for every point.",
    ),
  ];
  return section("The series", figures);
}

function distributionCaption({ records }: ReportSubject): string {
  const { phase, corrections, settings } = records.shown.result;
  const phasor =
    !settings.decay && ["none", "offset"].includes(corrections.calibration.kind)
      ? " With no reference, the phasor plot includes the instrument's modulation, so it need not meet the semicircle."
      : " In the phasor plot, single exponentials lie on the semicircle.";
  return `The map's values.${phase ? `${phasor} Its dots are summed signals.` : ""}`;
}

export async function mapReport(
  subject: ReportSubject,
  mainFigure: Uint8Array,
  { settings, remarks }: { settings: object; remarks: Remarks },
): Promise<string> {
  const { acquisition, records } = subject;
  const where = acquisition.geometry.points > 1 ? ` at point ${records.shown.point + 1}` : "";
  const further = await drawn(
    furtherMaps(subject),
    "The other maps, each on its own colour range. Intensity is unsmoothed.",
  );
  const spread = await drawn(await distributions(subject), distributionCaption(subject));
  const series = await seriesSection(subject);
  return reportPage({
    title: TITLES[acquisition.quantity],
    subtitle: acquisition.path,
    body: [
      headline(subject),
      findingsSection(remarks),
      series,
      section(`Maps${where}`, embeddedFigure(mainFigure, "Grey pixels have no estimate."), further),
      componentsSection(records.shown.result.components, where),
      regionTableSection(subject, where),
      await fitsSection(subject, where),
      section(`Distributions${where}`, spread),
      settingsSection(settings),
    ],
  });
}
