// A response as the caller gave it, checked and set on the decay's clock.
import { maxIndex, range, sum } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Stack } from "../../core/images.js";
import { option, words } from "../../core/message.js";
import { doublesFrom } from "../../core/numbers.js";
import { checkStack, requirePositive } from "../check.js";
import type { DecayOptions } from "../decays/timing.js";
import type { LifetimeFindings } from "../messages.js";
import type { DecayResponse, Reference } from "../options.js";
import type { Calibration } from "../results.js";
import { evenStepSeconds } from "./model.js";
import type { TimedResponse } from "./response.js";

const MAX_BINS = 2 ** 18;
/** A pulse within this share of the period from the record's ends may be cut in two by them. */
const NEAR_END = 0.25;

function checkedValues(response: DecayResponse): Float64Array {
  const fail = (fault: string, code: "invalid-input" | "too-large" = "invalid-input") =>
    new LumitauError(code, words`${option("irf")} ${fault}`);
  const length = response?.values?.length;
  if (!(length > 0)) throw fail("needs `values`, with one number for each bin.");
  if (length > MAX_BINS)
    throw fail(`has ${length} bins, and the limit is ${MAX_BINS}.`, "too-large");
  const values = Float64Array.from(response.values);
  const bad = values.findIndex((value) => !Number.isFinite(value));
  if (bad >= 0) throw fail(`has no number in bin ${bad + 1}.`);
  if (!Number.isFinite(response.startSeconds ?? 0)) throw fail("has a start that is not a time.");
  return values;
}

export function frameSums({ data, width, height, frames }: Stack): Float64Array {
  const pixels = width * height;
  return doublesFrom(range(frames), (at) => sum(data.subarray(at * pixels, (at + 1) * pixels)));
}

/** A stack of a dye's decay as a response. It must have the `subject`'s frames, and may have any size. */
export function responseFrom(reference: Reference | Calibration, subject: Stack): DecayResponse {
  const { stack, lifetimeSeconds } = { stack: undefined, ...reference };
  if (stack?.frames !== subject.frames) {
    const fault = words`For a decay, ${option("reference")} must be a stack with the same ${subject.frames} frames.`;
    throw new LumitauError("invalid-input", fault);
  }
  checkStack(stack, [option("reference")]);
  return {
    values: frameSums(stack),
    lifetimeSeconds: requirePositive("reference.lifetimeSeconds", lifetimeSeconds),
  };
}

/** A record of a whole period whose two ends are both bright, turned so that its pulse is in one piece. */
function inOnePiece(response: TimedResponse, periodSeconds = Infinity): TimedResponse {
  const { values, binSeconds, startSeconds } = response;
  const { length } = values;
  const top = maxIndex(values);
  const isWhole = Math.abs(periodSeconds / binSeconds - length) < 1;
  const isLive = values[0] !== 0 && values[length - 1] !== 0;
  const turn = (top + Math.round((1 - NEAR_END) * length)) % length;
  if (!(isWhole && isLive && Math.min(top, length - top) < (NEAR_END / 2) * length))
    return response;
  const turned = values.map((_, bin) => values[(bin + turn) % length]);
  const start = startSeconds + turn * binSeconds - (turn > top ? periodSeconds : 0);
  return { ...response, values: turned, startSeconds: start };
}

/** With no bin width of its own, a response must have the decay's `frames`. */
export function timedResponse(
  response: DecayResponse,
  { decay, frames }: { decay: DecayOptions; frames: number },
  findings: LifetimeFindings,
): TimedResponse {
  const values = checkedValues(response);
  const { binWidthSeconds, lifetimeSeconds } = response;
  const isOwn = binWidthSeconds !== undefined;
  const binSeconds = isOwn
    ? requirePositive("irf.binWidthSeconds", binWidthSeconds)
    : evenStepSeconds(decay);
  if (binSeconds === undefined || (!isOwn && values.length !== frames)) {
    throw findings.error("ambiguous-input", "response-untimed", { bins: values.length, frames });
  }
  if (lifetimeSeconds !== undefined) requirePositive("reference.lifetimeSeconds", lifetimeSeconds);
  const { startSeconds = isOwn ? 0 : (decay.gateTimesSeconds?.[0] ?? 0) } = response;
  return inOnePiece({ values, binSeconds, startSeconds, lifetimeSeconds }, decay.periodSeconds);
}
