// A time course's results as rows: changes of μa, and of haemoglobin.
import { significant } from "../../core/numbers.js";
import { formatCsv, type Cell } from "../../io/table/index.js";
import type { OutputFile } from "../../reports/output-file.js";
import {
  namedCourses,
  type HaemoglobinCourse,
  type WavelengthCourse,
} from "../../reports/dot/courses.js";
import { roundedCell } from "./regions-table.js";

const COURSE_FILE = "course.csv";
const HAEMOGLOBIN_FILE = "haemoglobin.csv";

const frameCells = ({ course, timesS }: WavelengthCourse, frame: number): Cell[] => [
  course.firstFrame + frame,
  significant(timesS[frame], 15),
];

/** In a piece for each pair, since a long recording of many pairs has millions of rows. */
export function* courseFile(all: readonly WavelengthCourse[]): Generator<OutputFile> {
  const header = [
    "frame",
    "time_s",
    "wavelength_nm",
    "pair",
    "layer",
    "mua_per_mm",
    "mua_se_per_mm",
    "change_per_mm",
  ];
  yield { name: COURSE_FILE, content: formatCsv([header]) };
  for (const each of all) {
    for (const [pair, { layers }] of namedCourses(each)) {
      const rows = layers.flatMap(({ changePerMm, errorPerMm }, layer) =>
        Array.from(changePerMm, (change, frame) => [
          ...frameCells(each, frame),
          each.wavelengthNm,
          pair,
          layer + 1,
          ...[each.course.baselineLayers[layer].muaPerMm + change, errorPerMm[frame], change].map(
            roundedCell,
          ),
        ]),
      );
      yield { name: COURSE_FILE, content: formatCsv(rows) };
    }
  }
}

export function* haemoglobinFile(
  timed: WavelengthCourse,
  courses: Iterable<HaemoglobinCourse>,
): Generator<OutputFile> {
  const values = ["hbo", "hbr", "hbt"].flatMap((name) => [`${name}_change_um`, `${name}_se_um`]);
  yield {
    name: HAEMOGLOBIN_FILE,
    content: formatCsv([["frame", "time_s", "pair", "layer", ...values]]),
  };
  for (const { pair, layers } of courses) {
    const rows = layers.flatMap((frames, layer) =>
      frames.map(({ hbo, hboSd, hbr, hbrSd, hbt, hbtSd }, frame) => [
        ...frameCells(timed, frame),
        pair,
        layer + 1,
        ...[hbo, hboSd, hbr, hbrSd, hbt, hbtSd].map(roundedCell),
      ]),
    );
    yield { name: HAEMOGLOBIN_FILE, content: formatCsv(rows) };
  }
}
