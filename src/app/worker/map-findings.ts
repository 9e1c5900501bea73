import type { Finding } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import type { Acquisition } from "../../jobs/oxygen/acquisition.js";
import type { Course } from "../../jobs/oxygen/course.js";
import { appNote } from "../messages.js";

/** A map with fewer of its pixels filled than this share needs a word of explanation. */
const WELL_FILLED = 0.9;

const methodOf = ({ shown }: Course) => shown.result.settings.smoothing.method ?? "edge";

function blanksOf({ geometry }: Acquisition, course: Course): Finding[] {
  const filledShare = course.shown.record.map.count / (geometry.width * geometry.height);
  if (filledShare >= WELL_FILLED) return [];
  return [appNote("pixels-blank", { method: methodOf(course), filledShare })];
}

/** The first map's findings, and under its method's name what only a compared one has to say. */
export function findingsOnMaps(acquisition: Acquisition, courses: readonly Course[]): Finding[] {
  const [first, ...compared] = courses;
  const findings = new Findings({});
  findings.add(first.findings);
  for (const course of compared) {
    findings.add(
      course.findings.filter((finding) => !findings.has(finding)),
      methodOf(course),
    );
  }
  findings.add(courses.flatMap((course) => blanksOf(acquisition, course)));
  return findings.list;
}
