// SNIRF's fields as plain values. Writers differ: a number may be a scalar or an array of one, and
// an integer or a float, and a string may have a fixed length.
import type { Dataset, Group } from "h5wasm";
import { LumitauError } from "../../core/errors.js";
import { doublesFrom } from "../../core/numbers.js";

/** The most values in one field other than the measurements, and the most channels. */
export const MAX_VALUES = 4_000_000;

export function malformedSnirf(fault: string): LumitauError {
  return new LumitauError("unreadable-file", `This is not a sound SNIRF file: ${fault}.`);
}

export function groupIn(parent: Group, name: string): Group | undefined {
  const entry = parent.get(name);
  return entry && "keys" in entry ? entry : undefined;
}

export function datasetIn(parent: Group, name: string): Dataset | undefined {
  const entry = parent.get(name);
  return entry && "slice" in entry ? entry : undefined;
}

export function required<Value>(value: Value | undefined, parent: Group, name: string): Value {
  if (value !== undefined) return value;
  throw malformedSnirf(`${parent.path.replace(/\/$/, "")}/${name} is missing`);
}

/** The names of an indexed group's entries, such as data1 and data2, in the order of their indices. */
export function indexedNames(parent: Group, stem: string): string[] {
  const index = (name: string) => Number(name.slice(stem.length));
  const pattern = new RegExp(`^${stem}\\d*$`);
  return parent
    .keys()
    .filter((name) => pattern.test(name))
    .sort((a, b) => index(a) - index(b));
}

/** Checks the size that a dataset declares, before it is read. */
function datasetValue(dataset: Dataset): unknown {
  const { total_size: count, size } = dataset.metadata;
  if (count * Math.max(1, size / 8) <= MAX_VALUES) return count === 0 ? [] : dataset.value;
  const fault = `${dataset.path} is past the limit of ${MAX_VALUES} values.`;
  throw new LumitauError("too-large", fault);
}

export function asNumbers(value: unknown, path: string): Float64Array {
  if (typeof value === "number" || typeof value === "bigint") return Float64Array.of(Number(value));
  if (Array.isArray(value) && value.length === 0) return new Float64Array(0);
  if (value instanceof Float64Array) return value;
  if (!ArrayBuffer.isView(value)) throw malformedSnirf(`${path} does not hold numbers`);
  return doublesFrom(value as unknown as ArrayLike<number | bigint>, Number);
}

export function numbersIn(parent: Group, name: string): Float64Array | undefined {
  const dataset = datasetIn(parent, name);
  return dataset && asNumbers(datasetValue(dataset), dataset.path);
}

export function textIn(parent: Group, name: string): string | undefined {
  const dataset = datasetIn(parent, name);
  if (!dataset) return undefined;
  const parts = [datasetValue(dataset)].flat();
  if (parts.every((part) => typeof part === "string")) return parts.join("").trim();
  throw malformedSnirf(`${dataset.path} does not hold text`);
}

export function lookUp(values: Float64Array, index: number, name: string): number {
  if (index <= values.length) return values[index - 1];
  throw malformedSnirf(`a channel points to entry ${index} of ${name}, which has ${values.length}`);
}
