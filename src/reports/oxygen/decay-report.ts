// The pictures and the report for a table of point decays.
import { range } from "d3-array";
import type { Remarks } from "../../core/finding.js";
import { baseName } from "../../core/paths.js";
import {
  embeddedFigure,
  formatWithError,
  paragraph,
  renderFigure,
  reportPage,
  section,
  table,
  formatNumber,
  type Html,
} from "../../figures/index.js";
import { REPORT_FILE } from "../file-names.js";
import type { OutputFile } from "../output-file.js";
import { componentsSection, shareColumns } from "./components.js";
import { pointFit, pointPhasors, pointsFigure, type FittedTable } from "./decay-figures.js";
import { TITLES } from "./describe.js";
import { fitFigure, timeAxis } from "./fit-figure.js";
import { displayFor, toMicroseconds, valueOf } from "./quantity.js";
import { drawn, findingsSection, settingsSection } from "./report-parts.js";
import { surveyFigure, type SurveyLook } from "./survey-figure.js";

const MAX_CURVES = 12;
const MAX_TABLE_ROWS = 500;

async function fitsSection(fits: FittedTable): Promise<Html> {
  const shown = range(Math.min(fits.points.length, MAX_CURVES)).map((point) =>
    pointFit(fits, point),
  );
  const { figure, caption } = fitFigure(shown, timeAxis(fits.timesSeconds));
  const which = shown.length < fits.points.length ? `The first ${shown.length} decays. ` : "";
  return section("Fits", await drawn(figure, `${which}${caption} fit.csv has every fit.`));
}

async function phasorSection(fits: FittedTable) {
  const panel = await pointPhasors(fits);
  const caption = "Single exponentials lie on the semicircle, and mixtures inside it.";
  return (
    panel &&
    section("Phasors", await drawn({ panels: [panel], panelWidth: 400, panelHeight: 280 }, caption))
  );
}

function pointsSection(
  { quantity, points, positions, components }: FittedTable,
  figure: Uint8Array,
) {
  const lifetime = displayFor("lifetime", points);
  const displays = quantity === "po2" ? [displayFor("po2", points), lifetime] : [lifetime];
  const headings = [
    "Point",
    ...(positions ? ["x", "y"].map((axis) => `${axis} (${positions.unit})`) : []),
    ...displays.map(({ label }) => label),
    ...shareColumns(components).map(([heading]) => heading),
    "Reduced χ²",
    "Amplitude",
    "Background",
    `Fitted from (${lifetime.unit})`,
    `Fitted to (${lifetime.unit})`,
  ];
  const rows = points
    .slice(0, MAX_TABLE_ROWS)
    .map((point, index) => [
      point.name,
      ...(positions ? [positions.places[index].x, positions.places[index].y] : []),
      ...displays.map((display) => formatWithError(...valueOf(display, point))),
      ...shareColumns(components).map(([, cell]) => cell(point)),
      formatNumber(point.reducedChi2, 3),
      point.amplitude,
      point.background,
      toMicroseconds(point.fitFromSeconds) * lifetime.unitFactor,
      toMicroseconds(point.fitToSeconds) * lifetime.unitFactor,
    ]);
  return section(
    "Points",
    embeddedFigure(figure, "Each decay is fitted by itself, with no smoothing between points."),
    table(headings, rows),
    rows.length < points.length &&
      paragraph(`These are the first ${rows.length} rows of regions.csv.`),
  );
}

export async function decayPictures(
  fits: FittedTable,
  remarks: Remarks,
  { colourRange, colourMap }: Omit<SurveyLook, "subtitle">,
): Promise<OutputFile[]> {
  const display = displayFor(fits.quantity, fits.points);
  const look = { colourRange, colourMap, subtitle: baseName(fits.path) };
  const survey =
    fits.survey && (await renderFigure(surveyFigure(display, fits.points, fits.survey, look)));
  const figure = await renderFigure(pointsFigure(display, fits));
  const report = reportPage({
    title: TITLES[fits.quantity],
    subtitle: fits.path,
    body: [
      findingsSection(remarks),
      survey &&
        section(
          "Survey",
          embeddedFigure(survey, "Each point where it was measured, in the colour of its result."),
        ),
      componentsSection(fits.components),
      pointsSection(fits, figure),
      await fitsSection(fits),
      await phasorSection(fits),
      settingsSection(fits.settings),
    ],
  });
  return [
    { name: `${fits.quantity}.png`, content: figure },
    ...(survey ? [{ name: `${fits.quantity}-survey.png`, content: survey }] : []),
    { name: REPORT_FILE, content: report },
  ];
}
