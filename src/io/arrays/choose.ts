import { LumitauError } from "../../core/errors.js";
import { option, words, type Message } from "../../core/message.js";
import { listArrays, readingNote } from "../messages.js";
import { longAxes, withFinding, type StoredArray } from "./stored-array.js";

/** The axes that are longer than 1, colours aside. */
export function rankOf(array: StoredArray): number {
  return longAxes(array).filter(({ name }) => name !== "colour").length;
}

/**
 * The array named `dataset`, or else the only one that passes the first of `tests` that any
 * passes. If several do, the error ends with `remedy`.
 */
export function chooseArray(
  arrays: readonly StoredArray[],
  dataset: string | undefined,
  tests: readonly ((array: StoredArray) => boolean)[],
  remedy: Message,
): StoredArray {
  if (dataset !== undefined) return arrayNamed(arrays, dataset);
  if (arrays.length === 1) return arrays[0];
  const candidates = tests.map((test) => arrays.filter(test)).find(({ length }) => length > 0);
  if (!candidates) {
    throw new LumitauError(
      "invalid-input",
      `It holds no image, only ${listArrays(arrayShapes(arrays))}.`,
    );
  }
  if (candidates.length > 1) {
    const message = words`It holds several arrays that could be meant: ${listArrays(arrayShapes(candidates))}. ${remedy}`;
    throw new LumitauError("ambiguous-input", message);
  }
  const [array] = candidates;
  const others = arrayShapes(arrays.filter((other) => other !== array));
  const choice = readingNote("array-chosen", { name: array.name, others });
  return withFinding(array, choice);
}

function arrayNamed(arrays: readonly StoredArray[], dataset: string): StoredArray {
  const wanted = dataset.trim().replace(/^\//, "");
  const array = arrays.find(({ name }) => name === wanted);
  if (array) return array;
  // One setting can then serve a batch of files in several formats.
  if (arrays.length === 1 && arrays[0].name === "") return arrays[0];
  const message = words`${option("dataset")} is "${dataset}", but it holds ${listArrays(arrayShapes(arrays))}.`;
  throw new LumitauError("invalid-input", message);
}

function arrayShapes(arrays: readonly StoredArray[]) {
  return arrays.map((array) => ({
    name: array.name,
    shape: longAxes(array).map(({ length }) => length),
  }));
}
