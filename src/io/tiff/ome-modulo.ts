// OME has only five axes, so a modulo annotation folds phases or lifetime bins into one of those.
import { least, range } from "d3-array";
import type { Finding } from "../../core/finding.js";
import { significant } from "../../core/numbers.js";
import { TIME, timesPowerOfTen, unitExponent } from "../../core/units.js";
import { MAX_PLANES } from "../arrays/limits.js";
import type { AxisExtent } from "../arrays/stored-array.js";
import { readingNote, readingWarning } from "../messages.js";
import type { FrameTiming } from "../timing.js";
import { attribute, elements, type XmlElement } from "../xml.js";

/** An axis that runs faster than the one that it is folded into. */
export interface Fold {
  extent: AxisExtent;
  /** Of `length` steps from `first` on. */
  timingOf?: (first: number, length: number) => FrameTiming;
}

const DEGREES_PER_UNIT = new Map([
  ...["°", "deg", "degree", "degrees"].map((unit) => [unit, 1] as const),
  ...["rad", "radian", "radians"].map((unit) => [unit, 180 / Math.PI] as const),
]);
/** The share of a bin by which its time may have been rounded. */
const BIN_ROUNDING = 0.05;

const tidy = (value: number) => significant(value, 12);

/** Half a unit of a number's last digit. */
function roundingOf(text: string): number {
  const [digits, power = 0] = text.trim().toLowerCase().split("e");
  return 0.5 * 10 ** (Number(power) - (digits.split(".").at(1)?.length ?? 0));
}

/** From Start to End inclusive. Writers round all three numbers, so `size` helps to count the steps. */
function steppedValues(modulo: XmlElement, size: number, findings: Finding[]): number[] {
  const stepText = attribute(modulo, "Step") ?? "1";
  const [start, end] = [attribute(modulo, "Start") ?? 0, attribute(modulo, "End")].map(Number);
  const step = Number(stepText);
  const stated = Math.round((end - start) / step) + 1;
  if (!(stated >= 1 && stated <= MAX_PLANES)) return [];
  const stepOf = (count: number) => (end - start) / (count - 1);
  const isRounding = (count: number) => Math.abs(stepOf(count) - step) <= roundingOf(stepText);
  const divides = (count: number) => size % count === 0;
  let count = stated;
  if (!divides(stated) && tidy(stepOf(stated)) !== step) {
    const counts = range(2, 2 * stated).filter((each) => divides(each) && isRounding(each));
    count = least(counts, (each) => Math.abs(each - stated)) ?? stated;
  }
  const exact = isRounding(count) ? stepOf(count) : step;
  if (!divides(count) && count > 3 && divides(count - 1))
    findings.push(readingWarning("modulo-end-excluded", { steps: --count, size, end }));
  return range(count).map((index) => start + index * exact);
}

function decayTiming(seconds: number[], isGated: boolean): FrameTiming {
  const step = seconds[seconds.length - 1] / (seconds.length - 1);
  const areBins = seconds.every((time, bin) => Math.abs(time - bin * step) < BIN_ROUNDING * step);
  return areBins && !isGated ? { binWidthSeconds: tidy(step) } : { gateTimesSeconds: seconds };
}

/** Undefined, with a warning, if its steps do not divide the `size` of the axis that holds them. */
export function readFold(modulo: XmlElement, size: number, findings: Finding[]): Fold | undefined {
  const labels = elements(modulo, "Label").map(({ text }) => text.trim());
  const parts = labels.map((label) => /^(.*\d\.?)\s*(\D*)$/.exec(label.slice(0, 64)) ?? []);
  const values =
    labels.length > 0
      ? parts.map(([, number]) => Number(number))
      : steppedValues(modulo, size, findings);
  const { length } = values;
  if (size % length !== 0) {
    findings.push(readingWarning("modulo-mismatch", { steps: length, size }));
    return undefined;
  }
  const type = attribute(modulo, "Type")?.toLowerCase();
  if (type !== "phase" && type !== "lifetime") return { extent: { length } };
  const extent: AxisExtent = { length, name: "frame" };
  const unit = (attribute(modulo, "Unit") || parts.at(0)?.[2] || "").trim().toLowerCase();
  // tifffile and Bio-Formats write indices where they know no values.
  const areIndices =
    !unit && values[0] <= 1 && values.every((n) => Number.isInteger(n) && n >= 0 && n <= size);
  if (length === 1 || areIndices || !values.every(Number.isFinite)) return { extent };

  const exponent = type === "lifetime" ? unitExponent(unit, TIME) : undefined;
  if (exponent !== undefined) {
    const isGated = attribute(modulo, "TypeDescription")?.toLowerCase().includes("gate") === true;
    const seconds = values.map((value) => timesPowerOfTen(tidy(value), exponent));
    return { extent, timingOf: (from, n) => decayTiming(seconds.slice(from, from + n), isGated) };
  }
  // A whole turn in radians is less than this.
  const mustBeDegrees = !unit && values.some((value) => Math.abs(value) > 7);
  const factor = type === "phase" && (mustBeDegrees ? 1 : DEGREES_PER_UNIT.get(unit));
  const ends = { first: values[0], last: values[length - 1] };
  if (!factor) {
    findings.push(readingWarning("modulo-unit-unknown", { type, unit, ...ends }));
    return { extent };
  }
  if (mustBeDegrees) findings.push(readingNote("phases-taken-as-degrees", ends));
  const degrees = values.map((value) => tidy(value * factor));
  return { extent, timingOf: (from, n) => ({ phasesDegrees: degrees.slice(from, from + n) }) };
}
