import { causedBy, type Finding } from "../../core/finding.js";
import { Findings, type Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";

const MESSAGES = {
  "frequency-unused": () =>
    words`${option("frequency")} has no effect, since the frames are read as a decay.`,
  "section-spacing-assumed": () =>
    words`The sections are taken to lie one pixel apart. If they do not, give ${option("lineSpacing")} and ${option("pixelSize")}.`,
  "first-point-used": (v: { points: number }) => `The first of its ${v.points} points is used.`,
  "maps-empty": () => "No pixel has an estimate, so the maps are empty.",
  "options-unused-by-table": (v: { options: string[] }) => {
    const names = v.options.flatMap((name) => [", ", option(name)]).slice(1);
    return words`A table of decays is fitted point by point, which makes no use of ${names}.`;
  },
} satisfies Catalogue;

/** What `oxygen` and `lifetime` find in their files and settings, beside what the library does. */
export class OxygenFindings extends Findings<typeof MESSAGES> {
  constructor(force?: boolean) {
    super(MESSAGES, force);
  }
}

export function pointRefused(cause: Finding): Finding {
  return causedBy(cause, "point-refused", "warning", {}, "Left without a map.");
}

export function seriesRefused(first: Finding, refusedPoints: number, points: number): Finding {
  const lead = `At least ${refusedPoints} of its ${points} points are refused.`;
  return causedBy(first, "series-refused", "error", { refusedPoints, points }, lead);
}
