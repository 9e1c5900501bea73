// `dot fit --series`: a time course for each wavelength, and then haemoglobin.
import { concerning, LumitauError } from "../../core/errors.js";
import { formatNumber } from "../../figures/index.js";
import { prepareHaemoglobinChanges } from "../../tomography/absorbers/changes.js";
import { HaemoglobinFindings } from "../../tomography/absorbers/messages.js";
import { ANY_FIBRES } from "../../tomography/curves/check.js";
import { fitTimeCourse } from "../../tomography/series/course.js";
import type { Execute, JobContext } from "../command.js";
import type { WavelengthCourse } from "../../reports/dot/courses.js";
import { checkRegionValues } from "./region-checks.js";
import { loadResponse, plainOptions } from "./inputs.js";
import { DotFindings } from "./messages.js";
import type { FIT_OPTIONS } from "./options.js";
import { loadSeries } from "./series-inputs.js";
import { seriesOutputs, type SeriesResult } from "./series-outputs.js";

/** Wavelengths that give no haemoglobin still give their changes of μa, so they only earn a warning. */
function prepareUnmixing(
  all: readonly WavelengthCourse[],
  force: boolean | undefined,
  findings: DotFindings,
) {
  if (all.length < 2) return undefined;
  if (all.some(({ timesS }) => timesS.length !== all[0].timesS.length)) {
    findings.warn("acquisitions-unmatched");
    return undefined;
  }
  const own = new HaemoglobinFindings(force);
  try {
    const unmix = prepareHaemoglobinChanges(
      all.map(({ wavelengthNm = NaN }) => wavelengthNm),
      own,
    );
    findings.add(own.list);
    return unmix;
  } catch (error) {
    if (!(error instanceof LumitauError)) throw error;
    findings.add([{ ...error.findings[0], severity: "warning" }], "No haemoglobin.csv");
    return undefined;
  }
}

export async function fitSeries(context: JobContext<typeof FIT_OPTIONS>): Promise<SeriesResult> {
  const { values, open, run } = context;
  const { baseline, baselineMedium } = values;
  checkRegionValues(values);
  const findings = new DotFindings();
  const { name, all } = await loadSeries(context, findings);
  const courses: WavelengthCourse[] = [];
  for (const { series, setup, layout } of all) {
    const { wavelengthNm, timesS } = series;
    const irf = await loadResponse(values, ANY_FIBRES, series, open, findings, run.signal);
    const options = { ...plainOptions(values), irf, baseline, baselineMedium, ...run };
    const subject = all.length > 1 ? `${formatNumber(wavelengthNm ?? NaN)} nm` : undefined;
    const fit = () => fitTimeCourse(setup, series, options);
    const course = await (subject ? concerning(subject, fit) : fit());
    courses.push({ wavelengthNm, timesS, layout, course });
  }
  // What holds at every wavelength is said once.
  const lists = courses.map(({ course }) => {
    const own = new DotFindings();
    own.add(course.findings);
    return own;
  });
  for (const { course, wavelengthNm = NaN } of courses) {
    for (const finding of course.findings) {
      const isCommon = lists.every((each) => each.has(finding));
      findings.add([finding], isCommon ? undefined : `${formatNumber(wavelengthNm)} nm`);
    }
  }
  const unmix = prepareUnmixing(courses, values.force, findings);
  return { name, values, courses, unmix, findings: findings.list };
}

export const execute: Execute<typeof FIT_OPTIONS> = async function* (context) {
  return yield* seriesOutputs(await fitSeries(context));
};
