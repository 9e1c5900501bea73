import { Findings, type Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { listNames } from "../../lifetime/wording.js";

type Counts = Record<"points" | "each", number>;

const [sumPoints, points] = [option("sumPoints"), option("points")];

const MESSAGES = {
  "points-summed": (v: Counts & { sums: number }) =>
    `The ${v.points} points were summed ${v.each} at a time, into ${v.sums}.`,
  "points-left-over": (v: Counts) =>
    words`${sumPoints} ${v.each} does not divide the ${v.points} points, so the last ${v.points % v.each === 1 ? "is" : `${v.points % v.each} are`} left out.`,
  "too-few-points": (v: Counts) =>
    words`${sumPoints} is ${v.each}, but there ${v.points === 1 ? "is only one point" : `are only ${v.points} points`}.`,
  "positions-unused": () =>
    words`${points} and ${option("survey")} are for point decays, and have no effect on a map.`,
  "positions-by-order": (v: { decay: string; name?: string }) =>
    words`No decay has a name from ${points}, so its rows are taken in the decays' order${v.name === undefined ? "" : `: "${v.decay}" becomes "${v.name}", and so on`}.`,
  "repeats-summed": (v: { decays: number; points: number }) =>
    `Decays of one name are summed, which makes ${v.points} of ${v.decays}.`,
  "position-count": (v: { rows: number; decays: number; areSums: boolean }) =>
    words`${points} has ${v.rows} rows, but there are ${v.decays} decays${v.areSums ? words` after ${sumPoints}` : ""}. Give a row for each, in their order, or head the decays with the points' names.`,
  "decays-unlisted": (v: { names: string[] }) =>
    words`${points} names some of the decays, but not ${listNames(v.names)}. Add their rows, or correct the names.`,
  "points-unmeasured": (v: { names: string[] }) =>
    words`${points} lists ${listNames(v.names)}, but no decay has such a name. Remove those rows, or correct the names.`,
  "positions-differ": (v: { name: string }) =>
    words`${points} gives "${v.name}" more than one position. Decays of one name are summed, so give each place a name of its own.`,
  "point-outside": (v: { names: string[]; x: number; y: number; unit: string; size: string }) =>
    words`${points} puts ${listNames(v.names)} outside ${option("survey")}, which is ${v.size}. The first is at x ${v.x}, y ${v.y} ${v.unit}. Positions count from the top left, and a unit in the header, as in "x (um)", makes them lengths.`,
  "survey-scale-missing": () =>
    words`${option("survey")} states no pixel size, but the positions are lengths. Give ${option("pixelSize")}.`,
  "positions-in-pixels": () =>
    words`The positions in ${points} are taken as pixels of the survey. If they are lengths, head them as in "x (um)".`,
} satisfies Catalogue;

/** What summing points and placing them finds. */
export class PointFindings extends Findings<typeof MESSAGES> {
  constructor() {
    super(MESSAGES);
  }

  /** How many whole sums there are. A remainder is left out, so that all have the same exposure. */
  countSums(points: number, each: number): number {
    if (each > points) throw this.error("invalid-input", "too-few-points", { points, each });
    const sums = Math.floor(points / each);
    this.note("points-summed", { points, each, sums });
    if (points % each > 0) this.warn("points-left-over", { points, each });
    return sums;
  }
}
