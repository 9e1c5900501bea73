// From a file's decays to the points that are fitted: summed, named and placed.
import { group, range } from "d3-array";
import { significant } from "../../core/numbers.js";
import { readImage } from "../../io/image.js";
import { readPositions, type Positions } from "../../io/positions.js";
import type { PointDecay } from "../../lifetime/decays/index.js";
import { sumDecays } from "../../lifetime/repeats/decays.js";
import type { Place, SurveyImage, PlacedDecays } from "../../reports/oxygen/results.js";
import { openFile } from "../open-file.js";
import type { Open } from "../open.js";
import type { OxygenValues } from "./options.js";
import { PointFindings } from "./point-messages.js";

function sumSuccessive(
  decays: readonly PointDecay[],
  each: number,
  dark: number,
  findings: PointFindings,
) {
  return range(findings.countSums(decays.length, each)).flatMap((sum) => {
    const parts = decays.slice(sum * each, (sum + 1) * each);
    const [first, last] = [parts[0].name, parts[each - 1].name];
    const name = parts.every((part) => part.name === first) ? first : `${first} to ${last}`;
    return sumDecays(
      parts.map(({ values }) => ({ name, values })),
      { dark },
    );
  });
}

/** `Cap_1` and `cap 1` are one name, but `1-11` and `11-1` are two. */
const spellingOf = (name: string) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .replace(/(?<!\d) | (?!\d)/g, "");

/** The decays' names, spelt as the file spells them where it has one such name. */
function listedNames(decays: readonly PointDecay[], { points }: Positions): string[] {
  const listed = group(new Set(points.flatMap(({ name }) => name ?? [])), spellingOf);
  const headed = group(new Set(decays.map(({ name }) => name)), spellingOf);
  return decays.map(({ name }) => {
    const [theirs = [], ours] = [listed, headed].map((names) => names.get(spellingOf(name)));
    return theirs.length === 1 && ours?.length === 1 ? theirs[0] : name;
  });
}

/** Each decay's row: that of its name if the file has any decay's, and else the next in order. */
function rowsFor(
  decays: readonly PointDecay[],
  positions: Positions,
  areSums: boolean,
  findings: PointFindings,
) {
  const { points } = positions;
  const headings = listedNames(decays, positions);
  const byName = new Map(points.map((point) => [point.name, point]));
  if (!headings.some((name) => byName.has(name))) {
    if (points.length !== decays.length) {
      const counts = { rows: points.length, decays: decays.length, areSums };
      throw findings.error("invalid-input", "position-count", counts);
    }
    findings.note("positions-by-order", { decay: headings[0], name: points[0].name });
    return points.map((point, index) => ({ name: decays[index].name, ...point }));
  }
  const measured = new Set(headings);
  const unlisted = [...measured].filter((name) => !byName.has(name));
  if (unlisted.length > 0)
    throw findings.error("invalid-input", "decays-unlisted", { names: unlisted });
  const names = [...byName.keys()].flatMap((name = "") => (measured.has(name) ? [] : name));
  if (names.length > 0) throw findings.error("invalid-input", "points-unmeasured", { names });
  placesByName(points, findings);
  return headings.map((name) => ({ x: NaN, y: NaN, ...byName.get(name), name }));
}

/** In the order of the names' first appearance. */
function placesByName(rows: Positions["points"], findings: PointFindings): Place[] {
  const places = new Map<string, Place>();
  for (const { name = "", x, y } of rows) {
    const place = places.get(name) ?? { x, y };
    if (place.x !== x || place.y !== y)
      throw findings.error("invalid-input", "positions-differ", { name });
    places.set(name, place);
  }
  return [...places.values()];
}

function onSurvey(
  { image, pixelSize }: Omit<SurveyImage, "places">,
  decays: readonly PointDecay[],
  { unit, places: given }: NonNullable<PlacedDecays["positions"]>,
  findings: PointFindings,
): SurveyImage {
  const inPixels = unit === "pixels";
  if (!inPixels && !pixelSize) throw findings.error("invalid-input", "survey-scale-missing");
  if (inPixels && pixelSize) findings.note("positions-in-pixels");
  const { xMicrometres: across = 1, yMicrometres: down = 1 } = inPixels ? {} : (pixelSize ?? {});
  const places = given.map(({ x, y }) => ({ x: x / across, y: y / down }));
  const { width, height } = image;
  // Programs that count from a pixel's corner reach half a pixel further.
  const outside = [...places.keys()].filter((index) => {
    const { x, y } = places[index];
    return x < -0.5 || x > width || y < -0.5 || y > height;
  });
  if (outside.length === 0) return { image, pixelSize, places };
  const sides = [width * across, height * down].map((side) => significant(side, 6));
  const names = outside.map((index) => decays[index].name);
  const values = { names, ...given[outside[0]], unit, size: `${sides.join("×")} ${unit}` };
  throw findings.error("invalid-input", "point-outside", values);
}

/** Applies `sumPoints`, and then `points` and `survey`. `dark` stays in each sum once. */
export async function placeDecays(
  read: readonly PointDecay[],
  dark: number,
  values: OxygenValues,
  open: Open,
): Promise<PlacedDecays> {
  const { sumPoints = 1 } = values;
  const findings = new PointFindings();
  const sums = sumPoints > 1 ? sumSuccessive(read, sumPoints, dark, findings) : read;
  if (values.points === undefined) return { decays: sums, findings: findings.list };

  const listed = await readPositions(await openFile(open, values.points));
  const rows = rowsFor(sums, listed, sumPoints > 1, findings);
  const positions = { unit: listed.unit, places: placesByName(rows, findings) };
  const decays = sumDecays(
    sums.map((decay, index) => ({ ...decay, name: rows[index].name })),
    { dark },
  );
  if (decays.length < sums.length) {
    findings.note("repeats-summed", { decays: sums.length, points: decays.length });
  }
  if (values.survey === undefined) return { decays, positions, findings: findings.list };

  const image = await readImage(await openFile(open, values.survey));
  findings.add(image.findings, values.survey);
  const pixelSize = values.pixelSize ?? image.pixelSize;
  const survey = onSurvey({ image, pixelSize }, decays, positions, findings);
  return { decays, positions, survey, findings: findings.list };
}
