import { max, range } from "d3-array";
import type { Group } from "h5wasm";
import { LumitauError } from "../../core/errors.js";
import type { Pair } from "../../tomography/curves/types.js";
import type { Hdf5Reader } from "../hdf5/file.js";
import { datasetIn, groupIn, indexedNames, malformedSnirf, numbersIn, required } from "./fields.js";

export const GATED_AMPLITUDE = 201;
const MOMENTS = 301;

/** One column of a block's measurements: a pair at one wavelength, in one gate or moment. Indices count from 1. */
export interface Channel extends Pair {
  column: number;
  wavelengthIndex: number;
  /** As measured, where the file has that. */
  actualNm?: number;
  type: number;
  /** Into `timeDelays`, or for a moment into `momentOrders`. */
  delayIndex: number;
  widthIndex: number;
}

/** One of a recording's data groups. */
export interface DataGroup {
  /** The path of its values, which are acquisitions by columns. */
  series: string;
  frames: number;
  /** The acquisitions of earlier blocks with the same channels, which this one continues. */
  framesBefore: number;
  /** As the file gives them, in its `TimeUnit`. */
  times?: Float64Array;
  columns: number;
  /** What to add to each column, or to all. */
  offsets?: Float64Array;
  /** Only the gated ones, or in a recording with none, the moments. */
  channels: Channel[];
}

const DATA_TYPES: Record<number, string> = {
  1: "continuous-wave amplitude",
  51: "continuous-wave fluorescence",
  101: "frequency-domain amplitude",
  102: "frequency-domain phase",
  151: "frequency-domain fluorescence amplitude",
  152: "frequency-domain fluorescence phase",
  251: "gated time-domain fluorescence",
  351: "time-domain fluorescence moments",
  401: "diffuse correlation g2",
  410: "diffuse correlation blood flow",
  99999: "processed data",
};

/** Each costs HDF5 a dozen look-ups, so a run can be stopped between bands of this many. */
export const BAND_GROUPS = 256;

const ACTUAL_WAVELENGTH = "wavelengthActual";
const NONE = new Float64Array(0);

/** A field's one or two values for a column. Only the actual wavelength may have none. */
type Fields = (name: string, column: number) => Float64Array;

const fieldIn = (group: Group, name: string) =>
  required(numbersIn(group, name) ?? (name === ACTUAL_WAVELENGTH ? NONE : undefined), group, name);

/** SNIRF 1.0 and 1.1 have a group for each channel. */
function fieldsOfGroups(data: Group, names: readonly string[]): Fields {
  const groups: Group[] = [];
  return (name, column) => {
    groups[column] ??= required(groupIn(data, names[column]), data, names[column]);
    return fieldIn(groups[column], name);
  };
}

/** Later files may have one group, with an array for each field. */
function fieldsOfArrays(lists: Group, length: number): Fields {
  const arrays: Record<string, Float64Array> = {};
  return (name, column) => {
    const array = (arrays[name] ??= fieldIn(lists, name));
    if (array.length === 0 && name === ACTUAL_WAVELENGTH) return array;
    const each = array.length / length;
    if (each === 1 || each === 2) return array.subarray(column * each, (column + 1) * each);
    throw malformedSnirf(`${lists.path}/${name} has ${array.length} values for ${length} channels`);
  };
}

function readChannel(field: Fields, column: number, type: number): Channel {
  const indices = (name: string) => {
    const values = field(name, column);
    if (values.length > 0 && values.every((n) => Number.isInteger(n) && n >= 1)) return values;
    throw malformedSnirf(
      `channel ${column + 1} has the ${name} ${values[0]}, but indices count from 1`,
    );
  };
  // Some versions of the standard ask for two indices, the second for the gate's width.
  const [delayIndex, widthIndex = delayIndex] = indices("dataTypeIndex");
  // Writers leave 0 or NaN where they measured none.
  const actualNm = field(ACTUAL_WAVELENGTH, column).find((nm) => nm > 0 && nm < Infinity);
  return {
    column,
    actualNm,
    type,
    source: indices("sourceIndex")[0],
    detector: indices("detectorIndex")[0],
    wavelengthIndex: indices("wavelengthIndex")[0],
    delayIndex,
    widthIndex,
  };
}

/** A block without its channels, and the names of their groups if it has one for each. */
function describeBlock(data: Group) {
  const lists = groupIn(data, "measurementLists");
  const groups = lists ? [] : indexedNames(data, "measurementList");
  const { length } = lists ? required(numbersIn(lists, "dataType"), lists, "dataType") : groups;
  const series = required(datasetIn(data, "dataTimeSeries"), data, "dataTimeSeries");
  const shape = series.shape ?? [];
  const [frames, columns] = shape.length === 1 ? [1, shape[0]] : shape;
  if (shape.length > 2 || columns !== length || frames === 0) {
    const wanted = `a row for each acquisition and a column for each of the ${length} channels`;
    throw malformedSnirf(`${series.path} is ${shape.join(" × ")}, but it must have ${wanted}`);
  }
  const offsets = numbersIn(data, "dataOffset");
  if (offsets && offsets.length > 1 && offsets.length !== columns) {
    throw malformedSnirf(
      `${data.path}/dataOffset has ${offsets.length} values for ${columns} channels`,
    );
  }
  return { series: series.path, frames, columns, offsets, groups, times: numbersIn(data, "time") };
}

async function readBlock(read: Hdf5Reader, path: string, types: Set<number>): Promise<DataGroup> {
  const dataIn = (root: Group) => required(groupIn(root, path), root, path.slice(1));
  const { groups, ...block } = await read((root) => describeBlock(dataIn(root)));
  const bandColumns = groups.length > 0 ? BAND_GROUPS : block.columns;
  const bands: Channel[][] = [];
  for (let start = 0; start < block.columns; start += bandColumns) {
    const band = await read((root) => {
      const data = dataIn(root);
      const lists = groupIn(data, "measurementLists");
      const field = lists ? fieldsOfArrays(lists, block.columns) : fieldsOfGroups(data, groups);
      return range(start, Math.min(start + bandColumns, block.columns)).map((column) => {
        const [type] = field("dataType", column);
        return type === GATED_AMPLITUDE || type === MOMENTS
          ? readChannel(field, column, type)
          : type;
      });
    });
    for (const entry of band) if (typeof entry === "number") types.add(entry);
    bands.push(band.filter((entry) => typeof entry !== "number"));
  }
  return { ...block, framesBefore: 0, channels: bands.flat() };
}

/** The blocks that have such channels, with those alone. */
export function withChannels(blocks: readonly DataGroup[], test: (channel: Channel) => boolean) {
  return blocks
    .map((block) => ({ ...block, channels: block.channels.filter(test) }))
    .filter(({ channels }) => channels.length > 0);
}

/** Blocks that share a channel follow each other, in the order of their times. Others were measured side by side. */
function inSequence(blocks: readonly DataGroup[]): DataGroup[] {
  const startOf = ({ times }: DataGroup) => times?.at(0) ?? NaN;
  const areTimed = blocks.every((block) => Number.isFinite(startOf(block)));
  const counted = new Map<string, number>();
  return (areTimed ? blocks.toSorted((a, b) => startOf(a) - startOf(b)) : blocks).map((block) => {
    const keys = block.channels.map((each) =>
      [each.source, each.detector, each.wavelengthIndex, each.delayIndex].join(),
    );
    const framesBefore = max(keys, (key) => counted.get(key)) ?? 0;
    for (const key of keys) counted.set(key, framesBefore + block.frames);
    return { ...block, framesBefore };
  });
}

/** Those of the data groups at `paths` that have gated channels, or else moments. There must be one. */
export async function readBlocks(read: Hdf5Reader, paths: readonly string[]) {
  const types = new Set<number>();
  const blocks: DataGroup[] = [];
  for (const path of paths) blocks.push(await readBlock(read, path, types));
  for (const [holds, type] of [
    ["gates", GATED_AMPLITUDE],
    ["moments", MOMENTS],
  ] as const) {
    const ofType = withChannels(blocks, (channel) => channel.type === type);
    if (ofType.length > 0) return { holds, blocks: inSequence(ofType) };
  }
  if (types.size === 0) throw malformedSnirf("it has no channels");
  const held = [...types]
    .slice(0, 5)
    .map((type) => `${DATA_TYPES[type] ?? "unknown data"} (data type ${type})`);
  const remedy = `lumitau fits whole curves, so export gated time-domain data (${GATED_AMPLITUDE}).`;
  throw new LumitauError("unsupported-format", `It holds ${held.join(" and ")}. ${remedy}`);
}
