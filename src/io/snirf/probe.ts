import type { Group } from "h5wasm";
import { LumitauError } from "../../core/errors.js";
import { LENGTH, TIME, timesPowerOfTen, unitExponent, type Dimension } from "../../core/units.js";
import type { FibreLayout } from "../curves/types.js";
import { quote } from "../text.js";
import { datasetIn, groupIn, malformedSnirf, numbersIn, required, textIn } from "./fields.js";

/** What the channels' indices point to. */
export interface SnirfProbe {
  wavelengthsNm: Float64Array;
  /** The file's `TimeUnit`. */
  timeUnitNs: number;
  /** Empty for gates, as the delays are for moments. */
  momentOrders: Float64Array;
  delaysNs: Float64Array;
  /** Empty if the file gives none. */
  widthsNs: Float64Array;
  fibres?: FibreLayout;
}

/** Light leaves any tissue long before this, so a later gate shows a wrong unit. */
const LATEST_GATE_NS = 1e4;

/** Converts from the file's unit, as its tag names it, to `unit`. */
function converter(tag: string, name: string, dimension: Dimension, unit: string) {
  const exponent = unitExponent(name, dimension);
  if (exponent === undefined) {
    throw malformedSnirf(`its ${tag} is ${quote(name)}, which is no unit of ${dimension.name}`);
  }
  return (value: number) => timesPowerOfTen(value, exponent - dimension.exponents[unit]);
}

function readPoints(probe: Group, name: string, axes: number, toMm: (value: number) => number) {
  const values = numbersIn(probe, name)?.map(toMm);
  // Writers leave empty arrays, or NaN, for positions that they do not know.
  if (!values?.length || !values.every(Number.isFinite)) return undefined;
  const shape = datasetIn(probe, name)?.shape ?? [];
  if (values.length !== axes && (shape.length !== 2 || shape[1] !== axes)) {
    throw malformedSnirf(`${name} is ${shape.join(" × ")}, but it must have ${axes} columns`);
  }
  return Array.from({ length: values.length / axes }, (_, row) => [
    ...values.subarray(row * axes, (row + 1) * axes),
  ]);
}

/** A file with both has flattened its 2D positions for display, so their distances are not true. */
function readFibres(probe: Group, toMm: (value: number) => number): FibreLayout | undefined {
  const layouts = [3, 2].flatMap((axes) => {
    const sourcesMm = readPoints(probe, `sourcePos${axes}D`, axes, toMm);
    const detectorsMm = readPoints(probe, `detectorPos${axes}D`, axes, toMm);
    if (!sourcesMm || !detectorsMm) return [];
    const isBlank = [...sourcesMm, ...detectorsMm].flat().every((value) => value === 0);
    return isBlank ? [] : [{ sourcesMm, detectorsMm }];
  });
  return layouts.at(0);
}

export function readSnirfProbe(recording: Group, holds: "gates" | "moments"): SnirfProbe {
  const probe = required(groupIn(recording, "probe"), recording, "probe");
  const tags = required(groupIn(recording, "metaDataTags"), recording, "metaDataTags");
  if (numbersIn(probe, "useLocalIndex")?.[0]) {
    const fault = "Its fibres are numbered within modules. Export it with global indices.";
    throw new LumitauError("unsupported-format", fault);
  }
  // The standard's default is the second.
  const timeUnit = (textIn(tags, "TimeUnit") ?? "").replace(/^(unknown)?$/i, "s");
  const toNs = converter("TimeUnit", timeUnit, TIME, "ns");
  const lengthUnit = required(textIn(tags, "LengthUnit"), tags, "LengthUnit");
  const none = new Float64Array(0);
  const delays =
    holds === "gates" ? required(numbersIn(probe, "timeDelays"), probe, "timeDelays") : none;
  const late = delays.find((delay) => !(Math.abs(toNs(delay)) < LATEST_GATE_NS));
  if (late !== undefined) {
    const fault = `It has a gate at ${late} ${timeUnit}, which is no time of flight.`;
    throw new LumitauError("invalid-input", `${fault} Its timeDelays must be in its TimeUnit.`);
  }
  return {
    wavelengthsNm: required(numbersIn(probe, "wavelengths"), probe, "wavelengths"),
    timeUnitNs: toNs(1),
    momentOrders: numbersIn(probe, "momentOrders") ?? none,
    delaysNs: delays.map(toNs),
    widthsNs: numbersIn(probe, "timeDelayWidths")?.map(toNs) ?? new Float64Array(0),
    fibres: readFibres(probe, converter("LengthUnit", lengthUnit, LENGTH, "mm")),
  };
}
