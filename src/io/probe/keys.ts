// The keys of a probe file, and the other ways in which people spell them.
import { LumitauError } from "../../core/errors.js";
import { parseHeading } from "../table/heading.js";
import { quote } from "../text.js";
import {
  LIFETIME_QUANTITY,
  MODULATION,
  PLAIN,
  QUENCHING,
  SHARE,
  TEMPERATURE,
  TENSION,
  type ProbeQuantity,
} from "./quantities.js";

interface Constant {
  /** Its key in a file. */
  key: string;
  quantity: ProbeQuantity;
  meaning: string;
}

/** By the library's name. */
export const CONSTANTS: Readonly<Record<string, Constant>> = {
  tau0Seconds: { key: "tau0", quantity: LIFETIME_QUANTITY, meaning: "The lifetime with no oxygen" },
  kq: { key: "kq", quantity: QUENCHING, meaning: "The quenching constant" },
  fraction: { key: "fraction", quantity: SHARE, meaning: "The first site's share" },
  kq1: { key: "kq1", quantity: QUENCHING, meaning: "The first site's quenching constant" },
  kq2: { key: "kq2", quantity: QUENCHING, meaning: "The second site's quenching constant" },
  a1MmHg: { key: "a1", quantity: TENSION, meaning: "The first exponential's height" },
  t1Seconds: { key: "t1", quantity: LIFETIME_QUANTITY, meaning: "Its time constant" },
  a2MmHg: { key: "a2", quantity: TENSION, meaning: "The second exponential's height" },
  t2Seconds: { key: "t2", quantity: LIFETIME_QUANTITY, meaning: "Its time constant" },
  y0MmHg: { key: "y0", quantity: TENSION, meaning: "The offset" },
  a: { key: "a", quantity: PLAIN, meaning: "The power law's factor, for lifetimes in seconds" },
  p: { key: "p", quantity: PLAIN, meaning: "The power law's exponent" },
  temperatureCelsius: {
    key: "temperature",
    quantity: TEMPERATURE,
    meaning: "The calibration's temperature",
  },
  fitAfterPulseSeconds: {
    key: "fit-from",
    quantity: LIFETIME_QUANTITY,
    meaning: "How long after the pulse's end the calibration's fits started",
  },
  frequencyHz: {
    key: "frequency",
    quantity: MODULATION,
    meaning: "The frequency of the phases that it was calibrated by",
  },
  lifetimeSeconds: {
    key: "lifetime",
    quantity: LIFETIME_QUANTITY,
    meaning: "The lifetime that was measured",
  },
  po2MmHg: { key: "po2", quantity: TENSION, meaning: "The oxygen tension" },
};

const SYNONYMS = new Map([
  ["formatversion", "formatVersion"],
  ["tau", "lifetime"],
  ["f", "fraction"],
  ["fitfrom", "fit-from"],
  ["fitafterpulse", "fit-from"],
  ["temp", "temperature"],
  ["temperatures", "calibrations"],
]);

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** `Tau_0 (µs)`, `τ0_us` and the library's `tau0Seconds` all name tau0 and a unit. */
function readKey(written: string): { key: string; unit?: string | undefined } {
  const spaced = written
    .replace(/(?<=[a-z\d])Seconds$/, " s")
    .replace(/(?<=[a-z\d])MmHg$/, " mmHg")
    .replace(/(?<=[a-z])Hz$/, " Hz")
    .replace(/(?<=[a-z])(Celsius|_[cC])$/, " (C)");
  const { name, unit } = parseHeading(spaced);
  const word = name.replaceAll("-", "").replace("τ", "tau");
  return { key: SYNONYMS.get(word) ?? word, unit };
}

/** The same fields under their standard keys. A unit in a key moves to the value. */
export function withStandardKeys(fields: Fields): Fields {
  const standard = new Map<string, unknown>();
  for (const [written, value] of Object.entries(fields)) {
    const { key, unit } = readKey(written);
    if (standard.has(key)) {
      throw new LumitauError("ambiguous-input", `The probe gives ${quote(key)} twice. Keep one.`);
    }
    const takesUnit =
      unit !== undefined && (typeof value === "number" || typeof value === "string");
    standard.set(key, takesUnit ? `${value} ${unit}` : value);
  }
  return Object.fromEntries(standard);
}
