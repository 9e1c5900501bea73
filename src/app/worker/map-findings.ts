import type { Finding } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import type { Acquisition } from "../../jobs/oxygen/acquisition.js";
import type { PointRecords } from "../../jobs/oxygen/point-records.js";
import { appNote } from "../messages.js";

/** A map with fewer of its pixels filled than this share needs a word of explanation. */
const WELL_FILLED = 0.9;

const methodOf = ({ shown }: PointRecords) => shown.result.settings.smoothing.method ?? "edge";

function blanksOf({ geometry }: Acquisition, records: PointRecords): Finding[] {
  const filledShare = records.shown.record.map.count / (geometry.width * geometry.height);
  if (filledShare >= WELL_FILLED) return [];
  return [appNote("pixels-blank", { method: methodOf(records), filledShare })];
}

/** The first map's findings, and under its method's name what only a compared one has to say. */
export function findingsOnMaps(
  acquisition: Acquisition,
  byMethod: readonly PointRecords[],
): Finding[] {
  const [first, ...compared] = byMethod;
  const findings = new Findings({});
  findings.add(first.findings);
  for (const records of compared) {
    findings.add(
      records.findings.filter((finding) => !findings.has(finding)),
      methodOf(records),
    );
  }
  findings.add(byMethod.flatMap((records) => blanksOf(acquisition, records)));
  return findings.list;
}
