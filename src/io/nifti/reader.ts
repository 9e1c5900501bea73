import { maxIndex } from "d3-array";
import { NIFTI1, NIFTI2 } from "nifti-reader-js";
import type { NumericArray } from "../../core/images.js";
import { significant } from "../../core/numbers.js";
import { timesPowerOfTen } from "../../core/units.js";
import { rescaleValues } from "../../wasm/codecs.js";
import { withWorkspace } from "../../wasm/workspace.js";
import { bytesPerValue, widenedType } from "../arrays/pixel-types.js";
import { fillRaw, piecesOf } from "../arrays/raw.js";
import {
  columnMajor,
  countValues,
  type AxisExtent,
  type StoredArray,
} from "../arrays/stored-array.js";
import { damaged, decoding, readExactly, requireBytes, unsupported } from "../binary.js";
import { niftiHeaderBytes } from "../format.js";
import { inflatedSource } from "../inflate.js";
import { readingNote, readingWarning } from "../messages.js";
import type { Source } from "../source.js";
import { DATA_TYPE_CODES } from "./data-types.js";

type Header = NIFTI1 | NIFTI2;
type Geometry = Pick<StoredArray, "calibration" | "findings"> & {
  spatial: Omit<AxisExtent, "length">[];
};

const HEADER = "its header";
const NAMES = ["x", "y", "z"] as const;
/** The power of ten from each unit code to millimetres, or to seconds. */
const LENGTH_EXPONENTS = [0, 3, 0, -3];
const TIME_EXPONENTS = [undefined, 0, -3, -6];
/** In a NIfTI-1 header. */
const SFORM_AT = 280;
/** The cosine of one degree. */
const ALIGNED = 0.99985;

export async function openGzippedNifti(source: Source): Promise<StoredArray[]> {
  const content = inflatedSource(source, { kind: "gzip" });
  if (niftiHeaderBytes(await content.read(0, 4))) return openNifti(content);
  throw unsupported("It is compressed with gzip, and holds no NIfTI volume. Unpack it first.");
}

export async function openNifti(source: Source): Promise<StoredArray[]> {
  const headerBytes = niftiHeaderBytes(await readExactly(source, 0, 4, HEADER)) ?? 0;
  const header = headerBytes === NIFTI1.MAGIC_COOKIE ? new NIFTI1() : new NIFTI2();
  const { buffer } = new Uint8Array(await readExactly(source, 0, headerBytes, HEADER));
  decoding(HEADER, () => header.readHeader(buffer));
  if (!header.magic.startsWith("n+")) {
    throw unsupported(
      "This is the header of a pair of .hdr and .img files. Save the volume as one .nii file.",
    );
  }
  const [rank, ...lengths] = header.dims;
  const shape = [0, 1, 2, 3, 4, 5, 6].map((axis) => (axis < rank ? lengths[axis] : 1));
  // Four bytes follow the header, and the standard takes any smaller offset to mean their end.
  const stated = Math.trunc(header.vox_offset);
  const offset = Math.max(stated, headerBytes + 4);
  if (rank < 1 || rank > 7 || shape.some((length) => length < 1) || !Number.isSafeInteger(offset)) {
    throw damaged(`${HEADER} has an impossible shape or offset`);
  }
  const types = Object.keys(DATA_TYPE_CODES) as (keyof typeof DATA_TYPE_CODES)[];
  const type = types.find((key) => DATA_TYPE_CODES[key] === header.datatypeCode);
  if (!type) return [];

  const { spatial, ...geometry } = geometryOf(
    header,
    shape,
    affineOf(header, new DataView(buffer)),
  );
  const axes = columnMajor(
    shape.slice(0, Math.max(3, rank)).map((length, i): AxisExtent => ({
      length,
      ...(i === 3 ? { name: "time" } : spatial.at(i)),
    })),
  );
  const raw = { source, offset, type, littleEndian: header.littleEndian };
  requireBytes(source, offset + countValues(axes) * bytesPerValue(type), "its values");
  const { scl_slope: slope, scl_inter: intercept } = header;
  const scaled =
    Number.isFinite(slope + intercept) && slope !== 0 && (slope !== 1 || intercept !== 0);
  return [
    {
      name: "",
      axes,
      convention: "frames-last",
      pixelType: scaled ? "float64" : widenedType(type),
      ...geometry,
      findings: [
        ...(geometry.findings ?? []),
        ...(stated < offset ? [readingNote("nifti-offset-raised", { stated, offset })] : []),
      ],
      async fill(target, start) {
        await fillRaw(raw, target, start);
        if (scaled) await rescale(target, slope, intercept);
      },
    },
  ];
}

async function rescale(values: NumericArray, slope: number, intercept: number): Promise<void> {
  for (const piece of piecesOf(values)) {
    await withWorkspace((workspace) => {
      const block = workspace.copyIn(piece as Float64Array);
      rescaleValues(workspace, block, slope, intercept);
      piece.set(workspace.view(block));
    });
  }
}

/** From indices to positions. The sform comes first, as in nibabel. */
function affineOf(header: Header, stored: DataView): number[][] | undefined {
  const { sform_code: sform, qform_code: qform, littleEndian } = header;
  if (sform < 1) return qform < 1 ? undefined : header.getQformMat();
  if (header instanceof NIFTI2) return header.affine;
  // The library's `affine` would be the qform wherever that has the higher code.
  return [0, 1, 2].map((row) =>
    [0, 1, 2, 3].map((column) => stored.getFloat32(SFORM_AT + 16 * row + 4 * column, littleEndian)),
  );
}

function geometryOf(header: Header, shape: readonly number[], declared?: number[][]): Geometry {
  const asStored = NAMES.map((name) => ({ name }));
  const affine =
    declared ??
    [0, 1, 2].map((row) =>
      [0, 1, 2, 3].map((column) => (row === column ? header.pixDims[row + 1] : 0)),
    );
  const columns = [0, 1, 2].map((axis) => [0, 1, 2].map((row) => affine[row][axis]));
  const steps = columns.map((column) => Math.hypot(...column));
  const along = columns.map((column) => maxIndex(column, Math.abs));
  const lengthCode = header.xyzt_units & 7;
  // With no unit, steps of one at the origin are what a writer puts for no geometry at all.
  const blank =
    lengthCode === 0 &&
    affine.slice(0, 3).every((row, i) => row.every((value, j) => value === Number(i === j)));
  if (blank || !affine.flat().every(Number.isFinite) || steps[0] * steps[1] === 0)
    return { spatial: asStored };

  // Its numbers have single precision.
  const inUnits = (value: number, exponent: number) =>
    timesPowerOfTen(significant(value, 7), (LENGTH_EXPONENTS.at(lengthCode) ?? 0) + exponent);
  if (steps[2] === 0) along[2] = 3 - along[0] - along[1];
  const aligned =
    new Set(along).size === 3 &&
    columns.every((column, axis) => Math.abs(column[along[axis]]) >= ALIGNED * steps[axis]);
  const order = aligned ? [0, 1, 2].map((direction) => along.indexOf(direction)) : [0, 1, 2];
  const [xMicrometres, yMicrometres, zStepMicrometres] = order.map((axis) =>
    inUnits(steps[axis], 3),
  );
  const timeExponent = TIME_EXPONENTS.at((header.xyzt_units >> 3) & 7);
  const calibration = {
    pixelSize: { xMicrometres, yMicrometres },
    zStepMicrometres: zStepMicrometres || undefined,
    timeStepSeconds:
      timeExponent === undefined
        ? undefined
        : timesPowerOfTen(significant(header.pixDims[4], 7), timeExponent) || undefined,
  };
  if (!aligned) {
    return {
      spatial: asStored,
      calibration,
      findings: [readingWarning("tilt-ignored")],
    };
  }
  const [x, y, z] = order.map((axis, row) =>
    inUnits(affine[row][3] + Math.min(0, affine[row][axis] * (shape[axis] - 1)), 0),
  );
  return {
    spatial: along.map((direction, axis) => ({
      name: NAMES[direction],
      descending: columns[axis][direction] < 0,
    })),
    calibration: { ...calibration, originMillimetres: declared && [x, y, z] },
  };
}
