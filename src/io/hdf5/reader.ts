// The numeric datasets of HDF5 files, which include MATLAB's of version 7.3.
import type { Dataset, Group } from "h5wasm";
import { MAX_ARRAYS, MAX_COMPRESSION, MAX_NESTING, requireAtMost } from "../arrays/limits.js";
import {
  bytesPerValue,
  storedTypeOf,
  widenedType,
  type StoredType,
} from "../arrays/pixel-types.js";
import { storeValues } from "../arrays/raw.js";
import {
  axisNamed,
  countValues,
  rowMajor,
  shapeText,
  type ArrayAxis,
  type AxisName,
  type Scales,
  type StoredArray,
} from "../arrays/stored-array.js";
import { bytesOf, damaged, unsupported } from "../binary.js";
import type { Source } from "../source.js";
import { hdf5Reader, type Hdf5Reader } from "./file.js";

interface Description {
  path: string;
  /** Slowest first. */
  axes: ArrayAxis[];
  type: StoredType;

  /** Steps of the slowest axis that one chunk spans. */
  chunkSteps: number;
  /** A compression that h5wasm lacks. */
  foreignFilter?: string;
  calibration?: Scales;
}

const [INTEGER, FLOAT, ENUMERATION] = [0, 1, 8];
/** Deflate, shuffle, Fletcher-32, SZIP, N-bit and scale-offset. */
const LAST_BUILT_IN_FILTER = 6;
/** HDF5's own memory is limited to 2 GiB, and never shrinks. */
const PIECE_BYTES = 2 ** 26;

export async function openHdf5(source: Source): Promise<StoredArray[]> {
  const read = hdf5Reader(source);
  return (await read((root) => describeGroup(root, [], []))).map((dataset) =>
    arrayOfDataset(source, read, dataset),
  );
}

/** MATLAB stores its axes in reverse, and keeps cells and objects under names that start with #. */
export async function openMatlabHdf5(source: Source): Promise<StoredArray[]> {
  return (await openHdf5(source)).map((array) => ({
    ...array,
    name: array.name.replaceAll("/", "."),
    axes: array.axes.toReversed(),
    convention: "frames-last",
    mayBeTransposed: false,
  }));
}

/** `seen` counts every object, since links can make a small file a huge tree. */
function describeGroup(group: Group, path: string[], seen: string[]): Description[] {
  requireAtMost(MAX_NESTING, path.length, "levels of groups");
  return group.keys().flatMap((key) => {
    if (key === "#refs#" || key === "#subsystem#") return [];
    requireAtMost(10 * MAX_ARRAYS, seen.push(key), "objects or more");
    // Neither a group nor a dataset, such as a link that leads nowhere.
    const fullPath = `/${[...path, key].join("/")}`;
    if (group.get_type(fullPath) > 1) return [];
    const child = group.get(key);
    if (child && "keys" in child) return describeGroup(child, [...path, key], seen);
    return child && "slice" in child ? describeDataset(child) : [];
  });
}

function describeDataset(dataset: Dataset): Description[] {
  const { type: typeClass, size, signed, shape, chunks, virtual_sources } = dataset.metadata;
  const attribute = (name: string) =>
    Object.hasOwn(dataset.attrs, name) ? dataset.attrs[name].json_value : undefined;
  const kind = typeClass === FLOAT ? "float" : signed ? "int" : "uint";
  const type = storedTypeOf(kind, 8 * size);
  const numeric =
    [INTEGER, FLOAT, ENUMERATION].includes(typeClass) && attribute("MATLAB_class") !== "char";
  if (!numeric || !type || !shape || attribute("MATLAB_empty")) return [];

  const letters = attribute("axes");
  const labels =
    typeof letters === "string" && letters.length === shape.length
      ? Array.from(letters)
      : attribute("DIMENSION_LABELS");
  const names = shape.map((_, i) => (Array.isArray(labels) ? nameOfLabel(labels[i]) : undefined));
  const filter = dataset.filters.find(({ id }) => id > LAST_BUILT_IN_FILTER);
  return [
    {
      path: dataset.path,
      axes: rowMajor(shape.map((length, i) => ({ length, name: names[i] }))),
      type,
      chunkSteps: chunks?.[0] ?? 1,
      foreignFilter: virtual_sources
        ? "links to other files"
        : filter && `the filter ${filter.name || filter.id}`,
      calibration: calibrationOf(attribute("element_size_um")),
    },
  ];
}

function nameOfLabel(label: unknown): AxisName | undefined {
  if (typeof label !== "string") return undefined;
  if (/^(phase|frame|gate|bin)s?$/i.test(label)) return "frame";
  return /^(time|channel)s?$/i.test(label) ? axisNamed(label[0]) : axisNamed(label);
}

/** Fiji's HDF5 plugin and ilastik give the steps along z, y and x. */
function calibrationOf(steps: unknown): Scales | undefined {
  if (!Array.isArray(steps) || steps.length < 2) return undefined;
  const [xMicrometres, yMicrometres, zStepMicrometres] = steps.map(Number).toReversed();
  if (!(xMicrometres > 0 && yMicrometres > 0)) return undefined;
  return { pixelSize: { xMicrometres, yMicrometres }, zStepMicrometres };
}

function arrayOfDataset(source: Source, read: Hdf5Reader, dataset: Description): StoredArray {
  const { path, axes, type, foreignFilter, calibration } = dataset;
  return {
    name: path.slice(1),
    axes,
    convention: "frames-first",
    mayBeTransposed: !calibration && !axes.some(({ name }) => name === "x" || name === "y"),
    pixelType: widenedType(type),
    calibration,
    async fill(target, start) {
      if (foreignFilter || type === "float16") {
        throw unsupported(
          `${path} is stored with ${foreignFilter ?? "half precision"}, which lumitau cannot read. Save it as integers or float32, plain or with gzip.`,
        );
      }
      // HDF5 makes up the values of chunks that were never written.
      if (
        countValues(axes) * bytesPerValue(type) >
        Math.max(PIECE_BYTES, source.size * MAX_COMPRESSION)
      ) {
        throw damaged(
          `its ${source.size} bytes cannot hold the ${shapeText(axes)} values of ${path}`,
        );
      }
      for (let done = 0; done < target.length;) {
        const ranges = largestBox(dataset, start + done, target.length - done);
        const values = await read((root) => (root.get(path) as Dataset).slice(ranges));
        // h5wasm has already put the bytes in order, and gives a lone value as a number.
        if (!ArrayBuffer.isView(values)) target[done] = Number(values);
        else
          await storeValues(target.subarray(done), bytesOf(values), { type, littleEndian: true });
        done += countValues(ranges.map(([from, to]) => ({ length: to - from })));
      }
    },
  };
}

/** The largest box whose values are those from `start` on, and at most `most` of them. */
function largestBox(
  { axes, type, chunkSteps }: Description,
  start: number,
  most: number,
): [number, number][] {
  const pieceValues = PIECE_BYTES / bytesPerValue(type);
  // Pieces that end with a chunk inflate each chunk once.
  const layer = (axes.at(0)?.stride ?? 1) * chunkSteps;
  const layers = Math.max(Math.floor(pieceValues / layer), layer <= 8 * pieceValues ? 1 : 0);
  const limit = Math.min(most, layers > 0 ? layers * layer - (start % layer) : pieceValues);
  const running = axes.findIndex(({ stride }) => start % stride === 0 && stride <= limit);
  return axes.map(({ length, stride }, i) => {
    const index = Math.floor(start / stride) % length;
    if (i === running) return [index, Math.min(length, index + Math.floor(limit / stride))];
    return i < running ? [index, index + 1] : [0, length];
  });
}
