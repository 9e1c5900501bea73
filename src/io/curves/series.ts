// Curves that were measured again and again: a SNIRF file's acquisitions, or a numbered set of files.
import { groups } from "d3-array";
import { concerning, LumitauError } from "../../core/errors.js";
import { remarksOf, type Finding } from "../../core/finding.js";
import { option, words } from "../../core/message.js";
import { pairName } from "../../tomography/curves/types.js";
import { compareNaturally, fileExtents, findGap, inNaturalOrder } from "../frame-names.js";
import { readingNote, readingWarning } from "../messages.js";
import { openRecording } from "../snirf/recording.js";
import { MAX_SERIES_VALUES, readSnirfSeries } from "../snirf/series.js";
import type { Source } from "../source.js";
import { fileNameOf, listOfSources, subjectOf } from "../sources.js";
import { centred, isSnirf, readCurves } from "./read.js";
import { checkSameTimes, withoutPair } from "./text.js";
import type { CurveFile, CurveReadingOptions, SeriesFile } from "./types.js";

const WORKBOOK_FILE = /^[^.~].*\.xls[xm]$/i;
const CURVE_FILE = /^[^.~].*\.(asc|csv|tsv|txt|dat|npy|npz|mat|snirf|sdt|ptu|phu)$/i;

/** How to read a series. */
export interface SeriesReadingOptions extends CurveReadingOptions {
  /** The time from one acquisition to the next. It replaces a SNIRF file's own times. */
  intervalSeconds?: number;
}

/** One acquisition's file, or its files for each pair. */
interface Acquisition {
  name: string;
  sources: readonly Source[];
}

const numberedPattern = (name: string) => name.toLowerCase().replace(/\d+(?:[.,]\d+)?/g, "#");

/** The files of a folder that are numbered alike. Those that differ only in their pair are one acquisition. */
function findAcquisitions(sources: readonly Source[], findings: Finding[]): Acquisition[] {
  const named = (test: RegExp) => sources.filter((source) => test.test(fileNameOf(source)));
  // Beside other curves, workbooks are more likely copies or notes.
  const files = named(named(CURVE_FILE).length > 1 ? CURVE_FILE : WORKBOOK_FILE);
  const all = groups(files, (source) => withoutPair(fileNameOf(source))).map(([name, each]) => ({
    name,
    sources: each,
  }));
  const sets = groups(all, ({ name }) => numberedPattern(name)).filter(([, set]) => set.length > 1);
  if (sets.length !== 1) {
    const fault =
      sets.length === 0
        ? "The folder has no numbered set of curves, such as run_001.asc and run_002.asc."
        : `The folder has several numbered sets: ${sets.map(([pattern]) => pattern).join(", ")}. Give the files of one.`;
    throw new LumitauError(sets.length === 0 ? "unreadable-file" : "ambiguous-input", fault);
  }
  const [[pattern, set]] = sets;
  const others = all
    .filter((each) => !set.includes(each))
    .flatMap((each) => each.sources.map(fileNameOf));
  if (others.length > 0)
    findings.push(readingNote("files-left-out", { files: others.sort(), pattern }));
  return set;
}

function inOrder(given: readonly Acquisition[], findings: Finding[]): Acquisition[] {
  const pattern = numberedPattern(given[0].name);
  if (given.some(({ name }) => numberedPattern(name) !== pattern)) {
    const sorted = given.toSorted((a, b) => compareNaturally(a.name, b.name));
    findings.push(readingWarning("files-unnumbered", { files: sorted.map(({ name }) => name) }));
    return sorted;
  }
  // Numbers in the folders' names count too.
  const named = new Map(
    given.map((each) => [{ ...each.sources[0], name: each.name.replace(/[\\/]/g, "_") }, each]),
  );
  const entries = inNaturalOrder([...named.keys()]);
  const grid = fileExtents(pattern, entries).map(({ length }) => length);
  if (grid.length > 1) {
    const fault = `The names ${pattern} make a grid of ${grid.join("×")}, as several wavelengths or runs would.`;
    throw new LumitauError("ambiguous-input", `${fault} Give the files of one series.`);
  }
  const gap = findGap(entries);
  if (gap) findings.push(gap);
  return entries.flatMap(({ source }) => named.get(source) ?? []);
}

function checkAlike(curves: CurveFile, first: CurveFile, firstName: string): void {
  checkSameTimes(curves.timesNs, first.timesNs, firstName);
  const [these, those] = [curves, first].map(({ pairs }) => pairs.map(pairName).join(", "));
  if (these === those) return;
  const fault = `It has the pairs ${these}, but ${firstName} has ${those}.`;
  throw new LumitauError(
    "invalid-input",
    `${fault} Give every acquisition the same pairs, in one order.`,
  );
}

async function readFiles(
  given: readonly Acquisition[],
  { frames, ...options }: CurveReadingOptions,
  findings: Finding[],
): Promise<SeriesFile> {
  const { first = 1, last = given.length } = frames ?? {};
  if (!(first >= 1 && last >= first && last <= given.length)) {
    const fault = words`There are acquisitions 1 to ${given.length}, but ${option("frames")} asks for ${String(first)} to ${String(last)}.`;
    throw new LumitauError("invalid-input", fault);
  }
  const chosen = inOrder(given, findings).slice(first - 1, last);
  const model = await readCurves(chosen[0].sources, options);
  if (chosen.length * model.values.length > MAX_SERIES_VALUES) {
    const fault = `The ${chosen.length} acquisitions hold more than ${MAX_SERIES_VALUES} values.`;
    throw new LumitauError("too-large", words`${fault} Choose fewer with ${option("frames")}.`);
  }
  const values = new Float64Array(chosen.length * model.values.length);
  for (const [frame, { name, sources }] of chosen.entries()) {
    options.signal?.throwIfAborted();
    const curves = frame === 0 ? model : await readCurves(sources, options);
    await concerning(name, () => checkAlike(curves, model, chosen[0].name));
    values.set(curves.values, frame * model.values.length);
  }
  const timesS = new Float64Array(chosen.length).fill(NaN);
  return {
    ...model,
    values,
    firstFrame: first,
    timesS,
    ...remarksOf([...findings, ...model.findings]),
  };
}

async function readUntimed(
  inputs: readonly (readonly Source[])[],
  options: CurveReadingOptions,
): Promise<SeriesFile[]> {
  const findings: Finding[] = [];
  if (inputs.length > 1) {
    const given = inputs.map((sources) => ({ name: subjectOf(sources), sources }));
    return [await readFiles(given, options, findings)];
  }
  const [sources = []] = inputs;
  if (sources.length !== 1) {
    const given = await concerning(subjectOf(sources), () => findAcquisitions(sources, findings));
    return [await readFiles(given, options, findings)];
  }
  return concerning(sources[0].name, async () => {
    if (!(await isSnirf(sources[0]))) {
      const fault =
        "It holds one acquisition. For a time course, give a SNIRF file, or a file for each acquisition.";
      throw new LumitauError("invalid-input", fault);
    }
    const all = await readSnirfSeries(await openRecording(sources[0], options.signal), options);
    return all.map((series) => ("moments" in series ? series : centred(series, options)));
  });
}

function withTimesChecked(series: SeriesFile): SeriesFile {
  const { timesS, firstFrame, findings } = series;
  const fall = timesS.findIndex((time, frame) => time <= timesS[frame - 1]);
  if (fall < 0) return series;
  const warning = readingWarning("acquisition-times-unordered", { frame: firstFrame + fall });
  return { ...series, ...remarksOf([...findings, warning]) };
}

/**
 * Reads a series of acquisitions for `fitTimeCourse`, one series for each wavelength. Each input is
 * a file or a folder's files. One input is a SNIRF file of gates or moments, or a folder of numbered
 * files. Of several, each is an acquisition, and they are taken in the order of their numbers.
 *
 * @example
 * const [red, infrared] = await readCurveSeries([sourceFromBlob(file.name, file)]);
 */
export async function readCurveSeries(
  inputs: readonly (Source | readonly Source[])[],
  options: SeriesReadingOptions = {},
): Promise<SeriesFile[]> {
  const { intervalSeconds } = options;
  if (intervalSeconds !== undefined && !(intervalSeconds > 0 && intervalSeconds < Infinity)) {
    throw new LumitauError("invalid-option", words`${option("intervalSeconds")} must be above 0.`);
  }
  const all = await readUntimed(inputs.map(listOfSources), options);
  if (intervalSeconds === undefined) return all.map(withTimesChecked);
  return all.map((series) => ({
    ...series,
    timesS: series.timesS.map((_, frame) => (series.firstFrame - 1 + frame) * intervalSeconds),
  }));
}
