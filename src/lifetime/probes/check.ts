import { LumitauError } from "../../core/errors.js";
import { option, words, type Message } from "../../core/message.js";
import { inMicroseconds, PROBE_MODELS, type CalibrationPoint, type Probe } from "./probe.js";

type Fields = Record<string, unknown>;
export type Rule = readonly [accepts: (value: number) => boolean, wanted: string];

export const MAX_POINTS = 10_000;

export const ANY: Rule = [() => true, "a number"];
const POSITIVE: Rule = [(value) => value > 0, "above 0"];
const NOT_NEGATIVE: Rule = [(value) => value >= 0, "0 or more"];
const SHARE: Rule = [(value) => value > 0 && value <= 1, "above 0 and at most 1"];
// No probe glows for a second, so a larger number is in another unit.
export const LIFETIME: Rule = [(value) => value > 0 && value < 1, "above 0 and below 1 s"];

/** Each curve's constants, and the values that they may have. */
export const RULES = {
  linear: { tau0Seconds: LIFETIME, kq: POSITIVE },
  "two-site": { tau0Seconds: LIFETIME, fraction: SHARE, kq1: POSITIVE, kq2: NOT_NEGATIVE },
  "two-exponential": {
    a1MmHg: POSITIVE,
    t1Seconds: LIFETIME,
    a2MmHg: NOT_NEGATIVE,
    t2Seconds: LIFETIME,
    y0MmHg: ANY,
  },
};

function fail(message: Message): never {
  throw new LumitauError("invalid-input", message);
}

function fieldsOf(value: unknown, path: string, example: string): Fields {
  if (typeof value === "object" && value !== null) return value as Fields;
  return fail(
    words`${option(path)} is ${String(value)}, but must be an object such as ${example}.`,
  );
}

function checkNumbers(fields: Fields, rules: Record<string, Rule>, path: string): void {
  for (const [key, [accepts, wanted]] of Object.entries(rules)) {
    const value = fields[key];
    if (typeof value === "number" && Number.isFinite(value) && accepts(value)) continue;
    const found = typeof value === "number" ? value : (JSON.stringify(value) ?? "missing");
    fail(words`${option(`${path}.${key}`)} is ${found}, but must be ${wanted}.`);
  }
}

/** Checks each point by itself, and returns them by rising pO2. */
export function checkPoints(points: unknown, path: string): CalibrationPoint[] {
  const example = "{ lifetimeSeconds: 60e-6, po2MmHg: 40 }";
  if (!Array.isArray(points) || points.length < 2 || points.length > MAX_POINTS) {
    const found = Array.isArray(points) ? points.length : "none";
    fail(`A calibration needs 2 to ${MAX_POINTS} points of lifetime and pO2, but has ${found}.`);
  }
  for (const [i, point] of points.entries()) {
    const name = `${path}[${i}]`;
    checkNumbers(fieldsOf(point, name, example), { lifetimeSeconds: LIFETIME, po2MmHg: ANY }, name);
  }
  return (points as CalibrationPoint[]).toSorted((a, b) => a.po2MmHg - b.po2MmHg);
}

function checkFalling(points: readonly CalibrationPoint[]): void {
  const say = (point: CalibrationPoint) =>
    `${inMicroseconds(point.lifetimeSeconds)} at ${point.po2MmHg} mmHg`;
  for (const [i, point] of points.slice(1).entries()) {
    if (point.po2MmHg > points[i].po2MmHg && point.lifetimeSeconds < points[i].lifetimeSeconds)
      continue;
    fail(
      `A probe's lifetime must fall as pO2 rises, but the table has ${say(points[i])} and ${say(point)}. ` +
        "Fit a model to repeated or noisy measurements, with lumitau probe fit.",
    );
  }
}

/** The probe, if it is a possible one. */
export function checkProbe(probe: unknown): Probe {
  const fields = fieldsOf(probe, "probe", "{ tau0Seconds: 637e-6, kq: 381 }");
  const model = PROBE_MODELS.find((name) => name === (fields.model ?? "linear"));
  if (model === undefined) {
    fail(
      words`${option("probe.model")} is ${JSON.stringify(fields.model)}, but must be one of ${PROBE_MODELS.join(", ")}.`,
    );
  }
  if (model === "table") {
    const points = checkPoints(fields.points, "probe.points");
    checkFalling(points);
    return { model, points };
  }
  checkNumbers(fields, RULES[model], "probe");
  return probe as Probe;
}
