// The quantities of a probe file, with their units as people write them.
import { LumitauError, messageOf } from "../../core/errors.js";
import {
  FREQUENCY,
  parseNumber,
  TIME,
  timesPowerOfTen,
  toCelsius,
  unitExponent,
} from "../../core/units.js";

export interface ProbeQuantity {
  /** Completes "it must be". */
  description: string;
  /** The unit that lumitau writes. */
  unit: string;
  /** The value in the library's unit, or NaN if `unit` is not one of this quantity. */
  convert(value: number, unit: string): number;
}

const MMHG_PER_KPA = 760 / 101.325;
const MMHG_PER_UNIT = new Map([
  ["mmhg", 1],
  ["torr", 1],
  ["kpa", MMHG_PER_KPA],
  ["hpa", MMHG_PER_KPA / 10],
  ["mbar", MMHG_PER_KPA / 10],
]);

const plain = (unit: string) =>
  unit
    .normalize("NFKC")
    .toLowerCase()
    .replace(/mm\s+hg/, "mmhg")
    .replace(/[µμ]/, "u")
    .replace(/micro ?/, "u")
    .replace(/milli ?/, "m")
    .replace(/nano ?/, "n")
    .replace(/sec(ond)?s?/, "s")
    .trim();

export const LIFETIME_QUANTITY: ProbeQuantity = {
  description: "a time with its unit (such as 637 us)",
  unit: "us",
  convert(value, unit) {
    const exponent = unitExponent(plain(unit), TIME);
    return exponent === undefined ? NaN : timesPowerOfTen(value, exponent);
  },
};

export const TENSION: ProbeQuantity = {
  description: "a pressure (in mmHg, Torr, kPa, hPa or mbar)",
  unit: "mmHg",
  convert: (value, unit) => value * (MMHG_PER_UNIT.get(plain(unit) || "mmhg") ?? NaN),
};

/** Per pressure and time: `/(mmHg s)`, `1/(kPa·s)`, `Torr^-1 s^-1` and so on. */
export const QUENCHING: ProbeQuantity = {
  description: "a quenching constant (such as 381 /(mmHg s))",
  unit: "/(mmHg s)",
  convert(value, unit) {
    if (unit === "") return value;
    const words = plain(unit)
      .replaceAll("per", " ")
      .split(/[\s/()[\]{}^*·×.1−-]+/)
      .filter(Boolean);
    const [time, pressure] = MMHG_PER_UNIT.has(words[0]) ? words.toReversed() : words;
    if (words.length !== 2) return NaN;
    return value / (LIFETIME_QUANTITY.convert(1, time) * TENSION.convert(1, pressure));
  },
};

export const SHARE: ProbeQuantity = {
  description: "a share (such as 0.8 or 80%)",
  unit: "",
  convert: (value, unit) => (unit === "" ? value : unit === "%" ? timesPowerOfTen(value, -2) : NaN),
};

export const PLAIN: ProbeQuantity = {
  description: "a number",
  unit: "",
  convert: (value, unit) => (unit === "" ? value : NaN),
};

export const TEMPERATURE: ProbeQuantity = {
  description: "a temperature (in C, K or F)",
  unit: "C",
  convert: (value, unit) => toCelsius(value, unit || "C"),
};

export const MODULATION: ProbeQuantity = {
  description: "a frequency with its unit (such as 5 kHz)",
  unit: "Hz",
  convert(value, unit) {
    const exponent = unitExponent(unit, FREQUENCY);
    return exponent === undefined ? NaN : timesPowerOfTen(value, exponent);
  },
};

export const ANGLE: ProbeQuantity = {
  description: "an angle (in deg or rad)",
  unit: "deg",
  convert(value, unit) {
    if (/^rad(ians?)?$/i.test(unit)) return (value * 180) / Math.PI;
    return /^([°º]|deg(rees?)?)?$/i.test(unit) ? value : NaN;
  },
};

const NUMBER_AND_UNIT = /^([+−-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?)(.*)$/is;

/** The value in the library's unit, or NaN if it is no such quantity. */
export function readQuantity(written: number | string, quantity: ProbeQuantity): number {
  if (typeof written === "number") return quantity.convert(written, "");
  const [, digits, unit] = NUMBER_AND_UNIT.exec(written.trim()) ?? [];
  if (digits === undefined) return NaN;
  try {
    return quantity.convert(parseNumber(digits), unit.trim());
  } catch (cause) {
    throw new LumitauError("ambiguous-input", messageOf(cause), { cause });
  }
}

/** A value of the library's in the unit that lumitau writes. */
export function inWrittenUnit(value: number, quantity: ProbeQuantity): number {
  return value / quantity.convert(1, quantity.unit);
}
