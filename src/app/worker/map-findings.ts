import type { Acquisition } from "../../commands/oxygen/acquisition.js";
import type { PointRecords } from "../../commands/oxygen/point-records.js";
import type { Finding } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import { appNote } from "../messages.js";

/** A map with fewer of its pixels filled than this share needs a word of explanation. */
const WELL_FILLED = 0.9;

const methodUsed = ({ shown }: PointRecords) => shown.result.settings.smoothing.method ?? "edge";

function blanksOf({ geometry }: Acquisition, records: PointRecords): Finding[] {
  const filledShare = records.shown.record.map.count / (geometry.width * geometry.height);
  if (filledShare >= WELL_FILLED) return [];
  return [appNote("pixels-blank", { method: methodUsed(records), filledShare })];
}

/** What the command does not say: why a map has gaps, and what only a compared method found. */
export function findingsOnMaps(
  acquisition: Acquisition,
  byMethod: readonly PointRecords[],
): Finding[] {
  const [first, ...compared] = byMethod;
  const [known, findings] = [new Findings({}), new Findings({})];
  known.add(first.findings);
  for (const records of compared) {
    findings.add(
      records.findings.filter((finding) => !known.has(finding)),
      methodUsed(records),
    );
  }
  findings.add(byMethod.flatMap((records) => blanksOf(acquisition, records)));
  return findings.list;
}
