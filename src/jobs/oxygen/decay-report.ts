// The figure and the report for a table of point decays.
import { embeddedFigure, formatWithError, paragraph, renderFigure } from "../../figures/index.js";
import { phasorPanel } from "../../figures/index.js";
import { reportPage, section, table, formatNumber, type Html } from "../../figures/index.js";
import type { DecayFits } from "../../lifetime/decays/index.js";
import type { OutputFile } from "../command.js";
import { REPORT_FILE } from "../file-names.js";
import { baseName } from "../paths.js";
import { componentsSection, phasorMarker, shareColumns } from "./components.js";
import { TITLES } from "./describe.js";
import { fitFigure, timeAxis } from "./fit-figure.js";
import type { PlacedDecays } from "./point-places.js";
import { displayFor, toMicroseconds, valueOf, type Quantity } from "./quantity.js";
import { drawn, findingsSection, settingsSection } from "./report-parts.js";
import { drawSurvey, type SurveyLook } from "./survey-figure.js";

const MAX_NAMED_POINTS = 24;
const MAX_CURVES = 12;
const MAX_TABLE_ROWS = 500;

/** A table's decays with their fits. */
export interface FittedTable extends Omit<DecayFits, "notes" | "warnings">, PlacedDecays {
  path: string;
  quantity: Quantity;
  settings: object;
}

function drawPoints({ path, quantity, points }: FittedTable): Promise<Uint8Array> {
  const display = displayFor(quantity, points);
  const values = points.map((point) => valueOf(display, point));
  const named = points.length <= MAX_NAMED_POINTS;
  const series = {
    x: points.map((_, index) => (named ? index : index + 1)),
    y: values.map(([value]) => value),
    error: values.map(([, error]) => error),
    style: "points" as const,
  };
  const x = { label: "Point", categories: named ? points.map(({ name }) => name) : undefined };
  return renderFigure({
    title: TITLES[quantity],
    subtitle: `${baseName(path)} · bars are one standard error`,
    panels: [{ kind: "plot", x, y: { label: display.label }, series: [series] }],
  });
}

async function fitsSection({ points, decays, timesSeconds }: FittedTable): Promise<Html> {
  const fits = points
    .slice(0, MAX_CURVES)
    .map((point, index) => ({ ...point, values: decays[index].values }));
  const { figure, caption } = fitFigure(fits, timeAxis(timesSeconds));
  const which = fits.length < points.length ? `The first ${fits.length} decays. ` : "";
  return section("Fits", await drawn(figure, `${which}${caption} fit.csv has every fit.`));
}

async function phasorSection({ points, frequencyHz }: FittedTable) {
  if (frequencyHz === undefined) return undefined;
  const known = points.filter(({ modulation = NaN }) => Number.isFinite(modulation));
  const [phase, modulation] = (["phaseDegrees", "modulation"] as const).map((key) => ({
    data: Float32Array.from(known, (point) => point[key] ?? NaN),
    width: known.length,
    height: 1,
  }));
  if (known.length === 0) return undefined;
  const marked = known.length <= MAX_NAMED_POINTS ? known : [];
  const panel = await phasorPanel(phase, modulation, marked.map(phasorMarker));
  const caption = "Single exponentials lie on the semicircle, and mixtures inside it.";
  return section(
    "Phasors",
    await drawn({ panels: [panel], panelWidth: 400, panelHeight: 280 }, caption),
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
  { colourRange, colourMap }: Omit<SurveyLook, "subtitle">,
): Promise<OutputFile[]> {
  const look = { colourRange, colourMap, subtitle: baseName(fits.path) };
  const survey = fits.survey && (await drawSurvey(fits.quantity, fits.points, fits.survey, look));
  const figure = await drawPoints(fits);
  const report = reportPage({
    title: TITLES[fits.quantity],
    subtitle: fits.path,
    body: [
      findingsSection(fits.findings),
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
