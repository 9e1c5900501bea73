// The files, the report and the summary of `dot fit --series`.
import { greatest, median, range } from "d3-array";
import { remarksOf, type Finding } from "../../core/finding.js";
import {
  embeddedFigure,
  findingsList,
  formatNumber,
  formatWithError,
  html,
  keyFigures,
  paragraph,
  renderFigure,
  reportPage,
  section,
  settingsTable,
  table,
} from "../../figures/index.js";
import { formatCsv } from "../../io/table/index.js";
import type { OutputFile } from "../../reports/output-file.js";
import { pairName } from "../../tomography/curves/types.js";
import type { Course, LayerCourse } from "../../tomography/series/changes.js";
import type { JobResult } from "../command.js";
import { REGIONS_FILE, REPORT_FILE } from "../../reports/file-names.js";
import { asFlags } from "../flags.js";
import {
  haemoglobinCourses,
  type Unmix,
  type WavelengthCourse,
} from "../../reports/dot/courses.js";
import { printed } from "../../reports/dot/geometry.js";
import type { MeasurementValues } from "./inputs.js";
import { FIT_OPTIONS } from "./options.js";
import { bulkRecord, linesOf, type Headline } from "./record.js";
import { coefficientColumn, roundedCell } from "./regions-table.js";
import { courseFigure, layerName } from "../../reports/dot/series-figure.js";
import { courseFile, haemoglobinFile } from "./series-tables.js";

export interface SeriesResult {
  name: string;
  values: MeasurementValues;
  courses: WavelengthCourse[];
  unmix?: Unmix;
  findings: Finding[];
}

function largestChange({ changePerMm, errorPerMm }: LayerCourse, firstFrame: number) {
  const at = greatest(range(changePerMm.length), (frame) => Math.abs(changePerMm[frame])) ?? 0;
  return { frame: firstFrame + at, changePerMm: changePerMm[at], errorPerMm: errorPerMm[at] };
}

function recordOf({ wavelengthNm, course }: WavelengthCourse) {
  const { joint, baselineFit: fit } = course;
  return {
    wavelengthNm: wavelengthNm ?? null,
    baselineFit: fit
      ? {
          bulk: bulkRecord(fit.bulk),
          layers: fit.layers?.map(bulkRecord),
          shiftNs: fit.shiftNs,
          misfit: fit.misfit,
        }
      : null,
    layers: joint.layers.map((layer, index) => ({
      baselineMuaPerMm: course.baselineLayers[index].muaPerMm,
      baselineMuspPerMm: course.baselineLayers[index].muspPerMm,
      medianErrorPerMm: median(layer.errorPerMm),
      largest: largestChange(layer, course.firstFrame),
    })),
    drift: joint.drift,
    reducedChiSquare: joint.reducedChiSquare,
    pairs: { used: course.pairs.length, dead: course.deadPairs.map(pairName) },
  };
}

function headlinesOf({
  wavelengthNm,
  baselineFit,
  layers,
}: ReturnType<typeof recordOf>): Headline[] {
  const at = wavelengthNm === null ? "" : ` at ${formatNumber(wavelengthNm)} nm`;
  return layers.flatMap(({ baselineMuaPerMm, largest }, layer) => {
    const of = layers.length > 1 ? `, ${layerName(layer, layers.length).toLowerCase()}` : "";
    const change = formatWithError(largest.changePerMm, largest.errorPerMm);
    return [
      {
        label: `Baseline μa${at}${of}`,
        value: `${formatNumber(baselineMuaPerMm, 3)} mm⁻¹ (${baselineFit ? "fitted" : "assumed"})`,
      },
      {
        label: `Largest change${at}${of}`,
        value: `${change} mm⁻¹ in acquisition ${largest.frame}`,
      },
    ];
  });
}

export function seriesHeadlines(courses: readonly WavelengthCourse[]): Headline[] {
  const [
    {
      course: { baseline },
      timesS,
    },
  ] = courses;
  return [
    {
      label: "Acquisitions",
      value: `${timesS.length}, with ${baseline.first} to ${baseline.last} as the baseline`,
    },
    ...courses.map(recordOf).flatMap(headlinesOf),
  ];
}

/** The baseline's fit, for a study's table. An assumed medium is no result, so its cells are empty. */
function baselineFile(courses: readonly WavelengthCourse[]): OutputFile {
  const columns = ["mua", "mua_se", "musp", "musp_se"].map((name) =>
    coefficientColumn(name, courses[0].layout.units),
  );
  const rows = courses.flatMap(
    ({ wavelengthNm = NaN, course: { baselineFit: fit, baselineLayers } }) =>
      baselineLayers.map((_, layer) => {
        const medium = fit?.layers?.[layer] ?? fit?.bulk;
        const name = baselineLayers.length > 1 ? `baseline layer ${layer + 1}` : "baseline";
        return [
          name,
          wavelengthNm,
          medium?.mua,
          medium?.muaError,
          medium?.musp,
          medium?.muspError,
        ].map(roundedCell);
      }),
  );
  return {
    name: REGIONS_FILE,
    content: formatCsv([["region", "wavelength_nm", ...columns], ...rows]),
  };
}

function precisionTable(
  courses: readonly WavelengthCourse[],
  rowsOf: (each: WavelengthCourse) => [string, number, Course][],
) {
  const { layout, course } = courses[0];
  const errors = course.joint.layers.map((_, layer, { length }) =>
    [layerName(layer, length), "Median error (mm⁻¹)"].filter(Boolean).join(": "),
  );
  const headings = [
    "Pair",
    "Wavelength (nm)",
    `Distance (${printed(layout.units.length)})`,
    ...errors,
    "Amplitude drift (%)",
    "Clock drift (ps)",
    "Reduced χ²",
  ];
  const rows = courses.flatMap((each) =>
    rowsOf(each).map(([name, distance, { layers, drift, reducedChiSquare }]) => [
      name,
      each.wavelengthNm ?? NaN,
      distance,
      ...[
        ...layers.map(({ errorPerMm }) => median(errorPerMm) ?? NaN),
        100 * drift.amplitude,
        1000 * drift.clockNs,
        reducedChiSquare,
      ].map((value) => formatNumber(value, 2)),
    ]),
  );
  return table(headings, rows);
}

function precisionSection(courses: readonly WavelengthCourse[]) {
  return section(
    "Precision and drift",
    paragraph(
      "The drifts are those that the error bars allow for: what the series shows, or cannot rule out.",
    ),
    precisionTable(courses, ({ course }) => [["All", NaN, course.joint]]),
    html`<details>
      <summary>Each pair by itself</summary>
      ${precisionTable(courses, ({ course, layout }) => course.pairs.map((pair) => [pairName(pair), layout.distanceOf(pair), pair]))}
    </details>`,
  );
}

export async function* seriesOutputs({
  name,
  values,
  courses,
  unmix,
  findings,
}: SeriesResult): AsyncGenerator<OutputFile, JobResult> {
  const [{ layout, course, timesS }] = courses;
  yield* courseFile(courses);
  if (unmix) yield* haemoglobinFile(courses[0], haemoglobinCourses(courses, unmix));
  yield baselineFile(courses);
  const figure = await renderFigure(courseFigure(courses, unmix, name));
  yield { name: "course.png", content: figure };

  const {
    irf,
    frames,
    layersMm,
    baselineMedium,
    intervalSeconds,
    binWidthNs,
    background,
    force = false,
  } = values;
  const settings = {
    series: true,
    baseline: course.baseline,
    baselineMedium,
    intervalSeconds,
    frames,
    layersMm,
    background,
    force,
    ...course.baselineFit?.settings,
    binTimes: values.binTimes ?? "centre",
    binWidthNs,
    files: { irf },
    ...layout.settings,
  };
  const records = courses.map(recordOf);
  const headlines = seriesHeadlines(courses);
  const body = [
    keyFigures(headlines),
    section("Corrections and warnings", findingsList(remarksOf(findings, asFlags(FIT_OPTIONS)))),
    section(
      "Time course",
      embeddedFigure(
        figure,
        `All pairs together, with one standard error. course.csv${unmix ? " and haemoglobin.csv have" : " has"} each pair too.`,
      ),
      paragraph(
        "The error bars do not cover a change of scattering, a wrong geometry or layer thickness, or an assumed baseline.",
      ),
    ),
    precisionSection(courses),
    section("Settings", settingsTable(settings)),
  ];
  yield { name: REPORT_FILE, content: reportPage({ title: "Time course", subtitle: name, body }) };
  const summary = {
    units: layout.units,
    acquisitionCount: timesS.length,
    courses: records,
    fibres: layout.fibres,
    settings,
  };
  return { lines: linesOf(headlines), findings, summary };
}
