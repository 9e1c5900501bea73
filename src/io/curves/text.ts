// Curves in text files: one table with a column for each pair, or one file for each pair.
import { concerning, LumitauError } from "../../core/errors.js";
import { about, type Finding } from "../../core/finding.js";
import { significant } from "../../core/numbers.js";
import { timesPowerOfTen, TIME, unitExponent } from "../../core/units.js";
import { pairName, type Curves, type Pair } from "../../tomography/curves/types.js";
import { readingNote } from "../messages.js";
import { fileNameOf, subjectOf } from "../sources.js";
import type { Source } from "../source.js";
import { formatCsv } from "../table/index.js";
import { quote } from "../text.js";
import type { TimeTable } from "../time-table.js";
import type { CurveTable } from "./counters.js";
import { readCurveTable } from "./table.js";
import type { CurveReadingOptions } from "./types.js";

const PAIR =
  /(?<![a-z])s(?:rc|ource)?[ _-]?(\d{1,9})[ _-]{0,3}d(?:et|etector)?[ _-]?(\d{1,9})(?!\d)/i;
const TEXT_ENDING = /\.(asc|csv|tsv|txt|dat)$/i;
const WORKBOOK_ENDING = /\.xls[xm]$/i;
const COUNTER_ENDING = /\.(sdt|ptu|phu)$/i;
/** Files round their times differently, so two axes are the same within this share of a step. */
const SAME_TIME = 0.01;

/** The pair that a header or a file's name mentions, such as `S1-D2`. */
export function pairIn(text: string): Pair | undefined {
  const match = PAIR.exec(text);
  return match ? { source: Number(match[1]), detector: Number(match[2]) } : undefined;
}

export const withoutPair = (name: string) => name.replace(PAIR, "");

function assemble(timesNs: Float64Array, pairs: Pair[], curves: Float64Array[]): Curves {
  const values = new Float64Array(pairs.length * timesNs.length);
  for (const [index, curve] of curves.entries()) values.set(curve, index * timesNs.length);
  return { timesNs, pairs, values };
}

function checkOnce(pairs: Pair[], origins: string[]): void {
  const seen = new Map<string, string>();
  for (const [index, name] of pairs.map(pairName).entries()) {
    const earlier = seen.get(name);
    if (earlier !== undefined) {
      const fault = `${earlier} and ${origins[index]} are both ${name}. Keep one.`;
      throw new LumitauError("ambiguous-input", fault);
    }
    seen.set(name, origins[index]);
  }
}

/** The curves of a table whose headers name pairs. A lone column may be `pair` instead. */
export function curvesOfTable(
  { times, columns }: TimeTable,
  { pair: lonePair, namesPairsInOrder }: CurveReadingOptions,
): Curves {
  const isLone = columns.length === 1;
  const isInOrder = namesPairsInOrder && !columns.some(({ label }) => pairIn(label));
  const pairs = columns.map(({ label }, index) => {
    const pair = pairIn(label) ?? (isLone ? lonePair : undefined);
    if (pair) return pair;
    if (isInOrder) return { source: 1, detector: index + 1 };
    const fault = isLone
      ? "Nothing says which pair of fibres this curve is from. Name the file after it, such as s1d2.asc."
      : `The column ${label ? quote(label) : index + 1} names no pair of fibres. Head each curve like s1d2, for source 1 and detector 2.`;
    throw new LumitauError("ambiguous-input", fault);
  });
  const labels = columns.map(({ label }) => quote(label));
  checkOnce(pairs, labels);
  const curves = columns.map(({ values }) => values);
  return assemble(times, pairs, curves);
}

export function checkSameTimes(times: Float64Array, first: Float64Array, firstName: string): void {
  const step = (first[first.length - 1] - first[0]) / first.length;
  const isSame = (time: number, index: number) => Math.abs(time - first[index]) <= SAME_TIME * step;
  if (times.length === first.length && times.every(isSame)) return;
  const span = (axis: Float64Array) => `${axis.length} times from ${axis[0]} to ${axis.at(-1)} ns`;
  const fault = `It has ${span(times)}, but ${firstName} has ${span(first)}.`;
  throw new LumitauError("invalid-input", `${fault} Export all curves on one time axis.`);
}

/** The files that are named after a pair, in the pairs' order. */
function findPairFiles(sources: readonly Source[], findings: Finding[]) {
  const visible = sources.filter((source) => /^[^.~]/.test(fileNameOf(source)));
  // A photon counter's own files, and workbooks made from its exports, often lie beside those.
  const ending = [TEXT_ENDING, COUNTER_ENDING].find((each) =>
    visible.some((source) => each.test(source.name) && pairIn(fileNameOf(source))),
  );
  const chosen = visible.filter(({ name }) => ending?.test(name));
  const taken = new Set(chosen.flatMap((each) => pairIn(fileNameOf(each)) ?? []).map(pairName));
  const workbooks = visible.filter((source) => {
    const pair = pairIn(fileNameOf(source));
    return WORKBOOK_ENDING.test(source.name) && pair && !taken.has(pairName(pair));
  });
  const texts = [...chosen, ...workbooks];
  const files = texts
    .flatMap((source) => {
      const pair = pairIn(fileNameOf(source));
      return pair ? [{ source, pair }] : [];
    })
    .sort((a, b) => a.pair.source - b.pair.source || a.pair.detector - b.pair.detector);
  if (files.length === 0) {
    const fault =
      "The folder has no text, XLSX, SDT, PTU or PHU file that is named after a pair, such as s1d2.asc.";
    throw new LumitauError("unreadable-file", fault);
  }
  const others = texts.map(fileNameOf).filter((name) => !pairIn(name));
  if (others.length > 0) {
    findings.push(readingNote("unpaired-files-left-out", { files: others.sort() }));
  }
  const pairs = files.map(({ pair }) => pair);
  const names = files.map(({ source }) => fileNameOf(source));
  checkOnce(pairs, names);
  return { files: files.map(({ source }) => source), pairs };
}

/** Reads a folder's curves, from files such as `s1d2.asc`. */
export async function readCurveFolder(
  sources: readonly Source[],
  findings: Finding[],
  { binWidthNs, channel }: CurveReadingOptions,
) {
  const { files, pairs } = await concerning(subjectOf(sources), () =>
    findPairFiles(sources, findings),
  );
  const tables: CurveTable[] = [];
  for (const source of files) {
    await concerning(source.name, async () => {
      const table = await readCurveTable(source, { binWidthNs, channel });
      if (table.columns.length > 1) {
        const fault = `It has ${table.columns.length} curves, but a pair's file must have one.`;
        throw new LumitauError("ambiguous-input", fault);
      }
      tables.push(table);
      findings.push(...(table.findings ?? []).map((each) => about(fileNameOf(source), each)));
      checkSameTimes(table.times, tables[0].times, fileNameOf(files[0]));
    });
  }
  const curves = tables.map(({ columns }) => columns[0].values);
  return { curves: assemble(tables[0].times, pairs, curves), isCentred: tables[0].isCentred };
}

/** Curves as CSV, with a column for each pair and every digit of each value. */
export function formatCurves({ timesNs, pairs, values }: Curves, timeUnit = "ns"): string {
  const exponent = unitExponent(timeUnit, TIME);
  if (exponent === undefined) {
    throw new LumitauError("invalid-option", `"${timeUnit}" is no unit of time. Use ns or ps.`);
  }
  const rows = Array.from(timesNs, (ns, bin) => [
    // The last digits of a time, as in 0.12000000000000001, are only rounding.
    timesPowerOfTen(significant(ns, 15), TIME.exponents.ns - exponent),
    ...pairs.map((_, pair) => values[pair * timesNs.length + bin]),
  ]);
  return formatCsv([[`time_${timeUnit}`, ...pairs.map(pairName)], ...rows]);
}
