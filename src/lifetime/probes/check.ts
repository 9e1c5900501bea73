import { LumitauError } from "../../core/errors.js";
import { option, words, type Message } from "../../core/message.js";
import {
  inCelsius,
  inMicroseconds,
  PROBE_MODELS,
  protocolOf,
  unquenchedSeconds,
  WEIGHTINGS,
} from "./probe.js";
import type { CalibrationPoint, PowerProbe, Probe, ProbeCurve, ProbeProtocol } from "./probe.js";

type Fields = Record<string, unknown>;
export type Rule = readonly [accepts: (value: number) => boolean, wanted: string];

export const MAX_POINTS = 10_000;
export const MAX_TEMPERATURES = 100;

export const ANY: Rule = [() => true, "a number"];
const POSITIVE: Rule = [(value) => value > 0, "above 0"];
const NOT_NEGATIVE: Rule = [(value) => value >= 0, "0 or more"];
const SHARE_RULE: Rule = [(value) => value > 0 && value <= 1, "above 0 and at most 1"];
// No probe glows for a second, so a larger number is in another unit.
export const LIFETIME_RULE: Rule = [(value) => value > 0 && value < 1, "above 0 and below 1 s"];

// A larger number is in kelvin.
export const CELSIUS: Rule = [(value) => value > -100 && value < 150, "between −100 and 150 °C"];

/** The numbers of a protocol, each of which may be absent. */
export const PROTOCOL_RULES: Record<string, Rule> = {
  fitAfterPulseSeconds: [(value) => value >= 0 && value < 1, "0 or more and below 1 s"],
  frequencyHz: POSITIVE,
};

/** Each curve's constants, and the values that they may have. */
export const RULES = {
  linear: { tau0Seconds: LIFETIME_RULE, kq: POSITIVE },
  "two-site": {
    tau0Seconds: LIFETIME_RULE,
    fraction: SHARE_RULE,
    kq1: POSITIVE,
    kq2: NOT_NEGATIVE,
  },
  "two-exponential": {
    a1MmHg: POSITIVE,
    t1Seconds: LIFETIME_RULE,
    a2MmHg: NOT_NEGATIVE,
    t2Seconds: LIFETIME_RULE,
    y0MmHg: ANY,
  },
  power: { a: POSITIVE, p: POSITIVE, tau0Seconds: LIFETIME_RULE, kq: POSITIVE },
};

const EXAMPLE = "{ tau0Seconds: 637e-6, kq: 381 }";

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

function checkGiven(fields: Fields, rules: Record<string, Rule>, path: string): void {
  const given = Object.entries(rules).filter(([key]) => fields[key] !== undefined);
  checkNumbers(fields, Object.fromEntries(given), path);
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
    checkNumbers(
      fieldsOf(point, name, example),
      { lifetimeSeconds: LIFETIME_RULE, po2MmHg: ANY },
      name,
    );
    checkGiven(point as Fields, { temperatureCelsius: CELSIUS }, name);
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

function checkPower(probe: PowerProbe): void {
  const seconds = unquenchedSeconds(probe);
  if (LIFETIME_RULE[0](seconds)) return;
  fail(
    `The power law gives 0 mmHg at a lifetime of ${seconds.toPrecision(3)} s. Check a and p, which are for lifetimes in seconds.`,
  );
}

function checkCurve(curve: unknown, path: string): ProbeCurve & { temperatureCelsius?: number } {
  const fields = fieldsOf(curve, path, EXAMPLE);
  const model = PROBE_MODELS.find((name) => name === (fields.model ?? "linear"));
  if (model === undefined) {
    fail(
      words`${option(`${path}.model`)} is ${JSON.stringify(fields.model)}, but must be one of ${PROBE_MODELS.join(", ")}.`,
    );
  }
  checkGiven(fields, { temperatureCelsius: CELSIUS }, path);
  if (model === "table") {
    const points = checkPoints(fields.points, `${path}.points`);
    checkFalling(points);
    return { ...fields, model, points };
  }
  checkNumbers(fields, RULES[model], path);
  if (model === "power") checkPower(curve as PowerProbe);
  return curve as ProbeCurve;
}

/** Returns them by rising temperature. */
function checkCalibrations(list: unknown) {
  if (!Array.isArray(list) || list.length < 1 || list.length > MAX_TEMPERATURES) {
    fail(words`${option("probe.calibrations")} must list 1 to ${MAX_TEMPERATURES} calibrations.`);
  }
  const calibrations = list
    .map((each: Fields, i) => {
      const path = `probe.calibrations[${i}]`;
      const curve = checkCurve(each, path);
      checkNumbers(each, { temperatureCelsius: CELSIUS }, path);
      return { ...curve, temperatureCelsius: each.temperatureCelsius as number };
    })
    .sort((a, b) => a.temperatureCelsius - b.temperatureCelsius);
  for (const [i, { temperatureCelsius }] of calibrations.slice(1).entries()) {
    if (temperatureCelsius > calibrations[i].temperatureCelsius) continue;
    fail(`The probe has two calibrations at ${inCelsius(temperatureCelsius)}. Keep one.`);
  }
  return calibrations;
}

function checkProtocol(fields: Fields): ProbeProtocol {
  checkGiven(fields, PROTOCOL_RULES, "probe");
  const protocol = protocolOf(fields);
  const { weighting = "noise" } = protocol;
  if (!WEIGHTINGS.includes(weighting)) {
    fail(
      words`${option("probe.weighting")} is ${JSON.stringify(weighting)}, but must be noise or equal.`,
    );
  }
  return protocol;
}

/** The probe, if it is a possible one. */
export function checkProbe(probe: unknown): Probe {
  const fields = fieldsOf(probe, "probe", EXAMPLE);
  const protocol = checkProtocol(fields);
  if (fields.model !== "by-temperature") return checkCurve(probe, "probe");
  return { model: fields.model, calibrations: checkCalibrations(fields.calibrations), ...protocol };
}
