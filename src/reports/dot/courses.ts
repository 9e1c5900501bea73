// A time course's results at every wavelength, by pair.
import { group } from "d3-array";
import type { HaemoglobinChanges } from "../../tomography/absorbers/changes.js";
import { pairName } from "../../tomography/curves/types.js";
import type { Course } from "../../tomography/series/changes.js";
import type { TimeCourse } from "../../tomography/series/course.js";
import type { ReportedGeometry } from "./geometry.js";

/** One wavelength's result. */
export interface WavelengthCourse {
  wavelengthNm?: number;
  timesS: Float64Array;
  layout: ReportedGeometry;
  course: TimeCourse;
}

/** What a figure needs of it. */
export type TimedCourse = Omit<WavelengthCourse, "layout">;

export type Unmix = (changesPerMm: number[], errorsPerMm: number[]) => HaemoglobinChanges;

/** One pair's changes of haemoglobin, for each layer and then each acquisition. */
export interface HaemoglobinCourse {
  /** Empty for the joint fit. */
  pair: string;
  layers: HaemoglobinChanges[][];
}

/** The joint fit, under an empty name, and then each pair. */
export function namedCourses({ course }: TimedCourse): [string, Course][] {
  return [
    ["", course.joint],
    ...course.pairs.map((pair): [string, Course] => [pairName(pair), pair]),
  ];
}

/** One pair's courses, one for each wavelength, as changes of haemoglobin. */
export function unmixCourses(
  courses: readonly Course[],
  unmix: Unmix,
): HaemoglobinCourse["layers"] {
  return courses[0].layers.map(({ changePerMm }, layer) => {
    const each = courses.map((course) => course.layers[layer]);
    return Array.from(changePerMm, (_, frame) =>
      unmix(
        each.map((own) => own.changePerMm[frame]),
        each.map((own) => own.errorPerMm[frame]),
      ),
    );
  });
}

/** For the joint fit, and each pair that was measured at every wavelength. */
export function* haemoglobinCourses(
  all: readonly WavelengthCourse[],
  unmix: Unmix,
): Generator<HaemoglobinCourse> {
  for (const [pair, named] of group(all.flatMap(namedCourses), ([name]) => name)) {
    if (named.length < all.length) continue;
    yield {
      pair,
      layers: unmixCourses(
        named.map(([, course]) => course),
        unmix,
      ),
    };
  }
}
