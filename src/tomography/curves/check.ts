import { LumitauError } from "../../core/errors.js";
import { words, type Message } from "../../core/message.js";
import { pairName, type Curves, type InstrumentResponse, type Pair } from "./types.js";

/** Only their number matters here. */
export type FibreLists = Record<"sources" | "detectors", { length: number }>;

/** For curves whose pairs need only be told apart. */
export const ANY_FIBRES: FibreLists = {
  sources: { length: Infinity },
  detectors: { length: Infinity },
};

function fault(message: Message): LumitauError {
  return new LumitauError("invalid-input", message);
}

/** Untyped callers may give plain arrays. */
function toDoubles(values: unknown, what: string): Float64Array {
  if (values instanceof Float64Array) return values;
  if (Array.isArray(values) || ArrayBuffer.isView(values)) {
    return Float64Array.from(values as ArrayLike<number>);
  }
  throw fault(`${what} are missing. Give an array of numbers.`);
}

function checkTimes(given: unknown, subject: string): Float64Array {
  const times = toDoubles(given, `The timesNs of ${subject}`);
  if (times.length === 0) throw fault(`There are no times in ${subject}.`);
  const bad = times.findIndex((time, i) => !Number.isFinite(time) || time <= times[i - 1]);
  if (bad >= 0) {
    const after = bad > 0 ? ` after ${times[bad - 1]} ns` : "";
    throw fault(`The times of ${subject} must ascend, but ${times[bad]} ns comes${after}.`);
  }
  return times;
}

function checkValues(given: unknown, curves: number, times: number, subject: string): Float64Array {
  const values = toDoubles(given, `The values of ${subject}`);
  if (values.length !== curves * times) {
    throw fault(
      `There are ${values.length} values in ${subject}, but ${curves} curves of ${times} times need ${curves * times}.`,
    );
  }
  return values;
}

/** Checks that each pair is given once, and names fibres that the setup has. */
export function checkPairs(fibres: FibreLists, given: unknown, subject: Message): Pair[] {
  if (!Array.isArray(given) || given.length === 0) {
    throw fault(words`There are no pairs in ${subject}. Give a list of { source, detector }.`);
  }
  const counts = { source: fibres.sources.length, detector: fibres.detectors.length };
  const names = new Set<string>();
  return given.map((entry) => {
    const pair = (entry ?? {}) as Pair;
    const name = pairName(pair);
    for (const role of ["source", "detector"] as const) {
      if (Number.isInteger(pair[role]) && pair[role] >= 1 && pair[role] <= counts[role]) continue;
      throw fault(
        words`${name} in ${subject} names ${role} ${String(pair[role])}, but the setup's ${role}s are numbered 1 to ${counts[role]}.`,
      );
    }
    if (names.has(name))
      throw fault(words`${name} comes twice in ${subject}. Keep one, or sum them.`);
    names.add(name);
    return { source: pair.source, detector: pair.detector };
  });
}

/** Checks the form of curves, called `subject` in messages. Their values may be NaN or negative. */
export function checkCurves(fibres: FibreLists, given: unknown, subject = "the curves"): Curves {
  const curves = (given ?? {}) as Partial<Curves>;
  const timesNs = checkTimes(curves.timesNs, subject);
  const pairs = checkPairs(fibres, curves.pairs, subject);
  const values = checkValues(curves.values, pairs.length, timesNs.length, subject);
  if (curves.gateNs === undefined) return { timesNs, pairs, values };
  const gateNs =
    typeof curves.gateNs === "number"
      ? new Float64Array(timesNs.length).fill(curves.gateNs)
      : toDoubles(curves.gateNs, `The gate widths of ${subject}`);
  if (gateNs.length !== timesNs.length || !gateNs.every((ns) => ns >= 0 && ns < Infinity)) {
    throw fault(`The gateNs of ${subject} must be one width of 0 or more, or one for each time.`);
  }
  return { timesNs, gateNs, pairs, values };
}

/** Checks an instrument response, which must hold light for each of the `wanted` pairs. */
export function checkResponse(
  fibres: FibreLists,
  given: unknown,
  wanted: readonly Pair[],
): InstrumentResponse {
  const subject = "the instrument response";
  const response = (given ?? {}) as Partial<InstrumentResponse>;
  const timesNs = checkTimes(response.timesNs, subject);
  const pairs = response.pairs && checkPairs(fibres, response.pairs, subject);
  const values = checkValues(response.values, pairs?.length ?? 1, timesNs.length, subject);
  const checked = { timesNs, pairs, values };
  for (const pair of pairs ? wanted : wanted.slice(0, 1)) {
    const area = responseForPair(checked, pair).reduce((sum, count) => sum + count, 0);
    if (area > 0 && area < Infinity) continue;
    const whose = pairs ? ` of ${pairName(pair)}` : "";
    throw fault(
      `The instrument response${whose} sums to ${area}. Give counts with a positive sum.`,
    );
  }
  return checked;
}

/** The counts of the response that serves a pair. */
export function responseForPair(
  { timesNs, pairs, values }: InstrumentResponse,
  pair: Pair,
): Float64Array {
  if (!pairs) return values;
  const row = pairs.findIndex((p) => p.source === pair.source && p.detector === pair.detector);
  if (row < 0) {
    throw fault(
      `The instrument response has no column ${pairName(pair)}. Give one for each pair, or for all of them one whose heading names no pair.`,
    );
  }
  return values.subarray(row * timesNs.length, (row + 1) * timesNs.length);
}
