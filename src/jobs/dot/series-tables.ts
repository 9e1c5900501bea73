// A time course's results as rows: changes of μa, and of haemoglobin.
import { group } from "d3-array";
import { formatCsv, type Cell } from "../../io/table/index.js";
import type { HaemoglobinChanges } from "../../tomography/absorbers/changes.js";
import { pairName } from "../../tomography/curves/types.js";
import type { Course } from "../../tomography/series/changes.js";
import type { TimeCourse } from "../../tomography/series/course.js";
import type { OutputFile } from "../command.js";
import type { Layout } from "./layout.js";
import { rounded } from "./regions-table.js";

const COURSE_FILE = "course.csv";
const HAEMOGLOBIN_FILE = "haemoglobin.csv";

/** One wavelength's result. */
export interface WavelengthCourse {
  wavelengthNm?: number;
  timesS: Float64Array;
  layout: Layout;
  course: TimeCourse;
}

export type Unmix = (changesPerMm: number[], errorsPerMm: number[]) => HaemoglobinChanges;

/** One pair's changes of haemoglobin, for each layer and then each acquisition. */
export interface HaemoglobinCourse {
  /** Empty for the joint fit. */
  pair: string;
  layers: HaemoglobinChanges[][];
}

/** The joint fit, under an empty name, and then each pair. */
function namedCourses({ course }: WavelengthCourse): [string, Course][] {
  return [
    ["", course.joint],
    ...course.pairs.map((pair): [string, Course] => [pairName(pair), pair]),
  ];
}

const frameCells = ({ course, timesS }: WavelengthCourse, frame: number): Cell[] => [
  course.firstFrame + frame,
  Number(timesS[frame].toPrecision(15)),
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
            rounded,
          ),
        ]),
      );
      yield { name: COURSE_FILE, content: formatCsv(rows) };
    }
  }
}

/** For the joint fit, and each pair that was measured at every wavelength. */
export function* haemoglobinCourses(
  all: readonly WavelengthCourse[],
  unmix: Unmix,
): Generator<HaemoglobinCourse> {
  for (const [pair, named] of group(all.flatMap(namedCourses), ([name]) => name)) {
    if (named.length < all.length) continue;
    const layers = named[0][1].layers.map(({ changePerMm }, layer) => {
      const each = named.map(([, course]) => course.layers[layer]);
      return Array.from(changePerMm, (_, frame) =>
        unmix(
          each.map((own) => own.changePerMm[frame]),
          each.map((own) => own.errorPerMm[frame]),
        ),
      );
    });
    yield { pair, layers };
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
        ...[hbo, hboSd, hbr, hbrSd, hbt, hbtSd].map(rounded),
      ]),
    );
    yield { name: HAEMOGLOBIN_FILE, content: formatCsv(rows) };
  }
}
