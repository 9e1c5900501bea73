import { LumitauError } from "./errors.js";

/** A kind of quantity, with each unit's power of ten relative to the SI unit. */
export interface Dimension {
  name: string;
  example: string;
  /** Keys are in lower case, with `u` for micro. */
  exponents: Readonly<Record<string, number>>;
}

export const TIME: Dimension = {
  name: "time",
  example: "637us",
  exponents: { s: 0, ms: -3, us: -6, ns: -9, ps: -12, fs: -15 },
};

// No light source is modulated at millihertz, so `mhz` is megahertz in any letter case.
export const FREQUENCY: Dimension = {
  name: "frequency",
  example: "1600Hz",
  exponents: { hz: 0, khz: 3, mhz: 6, ghz: 9 },
};

export const LENGTH: Dimension = {
  name: "length",
  example: "5um",
  exponents: { m: 0, cm: -2, mm: -3, um: -6, nm: -9 },
};

/** The unit's power of ten relative to the SI unit, or undefined if it is not of this dimension. */
export function unitExponent(unit: string, { exponents }: Dimension): number | undefined {
  const key = unit.trim().replace(/[µμ]/, "u").toLowerCase();
  return Object.hasOwn(exponents, key) ? exponents[key] : undefined;
}

/** Shifts the decimal point, so that 637 µs is exactly the number that `637e-6` is. */
export function timesPowerOfTen(value: number, exponent: number): number {
  if (!Number.isFinite(value)) return value;
  const [digits, power] = value.toExponential().split("e");
  return Number(`${digits}e${Number(power) + exponent}`);
}

const NUMBER = /^[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?/i;

/** Reads one number as a person types it, with a decimal point or an unambiguous decimal comma. */
export function parseNumber(text: string): number {
  const typed = text.trim().replace("−", "-");
  const value = NUMBER.exec(typed)?.[0] === typed ? Number(typed.replace(",", ".")) : NaN;
  if (!Number.isFinite(value)) {
    throw new LumitauError("invalid-option", `"${text}" is not a number.`);
  }
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(typed)) {
    const readings = `${typed.replace(",", "")} or ${typed.replace(",", ".")}`;
    throw new LumitauError("invalid-option", `"${text}" is ambiguous. Write ${readings}.`);
  }
  return value;
}

/** Reads a number with its unit, such as `0.637 ms`, and returns it in seconds, hertz or metres. */
export function parseQuantity(text: string, dimension: Dimension): number {
  const typed = text.trim();
  const digits = NUMBER.exec(typed)?.[0] ?? "";
  const exponent = unitExponent(typed.slice(digits.length), dimension);
  if (digits === "" || exponent === undefined) {
    const fault = digits !== "" && digits === typed ? "has no unit" : `is not a ${dimension.name}`;
    const remedy = `Give a number with its unit, such as ${dimension.example}.`;
    throw new LumitauError("invalid-option", `"${text}" ${fault}. ${remedy}`);
  }
  return timesPowerOfTen(parseNumber(digits), exponent);
}

export const ZERO_CELSIUS_KELVIN = 273.15;

/** NaN unless the unit is Celsius, kelvin or Fahrenheit, written as `C`, `°C`, `degC` and so on. */
export function toCelsius(value: number, unit: string): number {
  // Unicode's normal form of the ordinal sign, which keyboards offer for degrees, is an o.
  const name = unit
    .normalize("NFKC")
    .replace(/^\s*([°o]|deg(rees?)?)?\s*/i, "")
    .trim();
  if (/^c(elsius)?$/i.test(name)) return value;
  if (/^k(elvin)?$/i.test(name)) return Number((value - ZERO_CELSIUS_KELVIN).toFixed(9));
  return /^f(ahrenheit)?$/i.test(name) ? Number(((value - 32) / 1.8).toFixed(9)) : NaN;
}
