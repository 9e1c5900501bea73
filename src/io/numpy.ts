import { concerning } from "../core/errors.js";
import { bytesPerValue, storedTypeOf, widenedType, type NumberKind } from "./arrays/pixel-types.js";
import { fillRaw } from "./arrays/raw.js";
import {
  columnMajor,
  countValues,
  rowMajor,
  unnamed,
  type StoredArray,
} from "./arrays/stored-array.js";
import { asciiOf, damaged, readExactly, requireBytes, unsupported, viewOf } from "./binary.js";
import type { Source } from "./source.js";
import { listZip } from "./zip.js";

const KINDS: Readonly<Record<string, NumberKind>> = { b: "uint", u: "uint", i: "int", f: "float" };
/** NumPy's own reader stops at 10000. */
const MAX_HEADER_BYTES = 2 ** 16;
const HEADER = "its header";

/** The array in an NPY file, or none if it holds text, records, objects or complex numbers. */
export async function openNpy(source: Source): Promise<StoredArray[]> {
  const start = viewOf(await readExactly(source, 0, 12, HEADER));
  const [headerAt, headerBytes] =
    start.getUint8(6) === 1 ? [10, start.getUint16(8, true)] : [12, start.getUint32(8, true)];
  if (headerBytes > MAX_HEADER_BYTES) throw damaged(`${HEADER} declares ${headerBytes} bytes`);
  const header = asciiOf(await readExactly(source, headerAt, headerBytes, HEADER));
  const field = (key: string, value: string) =>
    new RegExp(`['"]${key}['"]\\s*:\\s*${value}`).exec(header)?.slice(1);
  const order = field("fortran_order", "(True|False)")?.[0];
  const lengths = field("shape", "\\(([\\d\\sL,]{0,400})\\)")?.[0];
  if (order === undefined || lengths === undefined)
    throw damaged(`${HEADER} gives no shape or order`);

  const [byteOrder, kind, size] = field("descr", `['"]([<>|=])([buif])(\\d)['"]`) ?? [];
  const type = kind ? storedTypeOf(KINDS[kind], 8 * Number(size)) : undefined;
  if (!type) return [];
  const extents = unnamed((lengths.match(/\d+/g) ?? []).map(Number));
  const raw = { source, offset: headerAt + headerBytes, type, littleEndian: byteOrder !== ">" };
  requireBytes(source, raw.offset + countValues(extents) * bytesPerValue(type), "its values");
  return [
    {
      name: "",
      axes: order === "True" ? columnMajor(extents) : rowMajor(extents),
      convention: "frames-first",
      pixelType: widenedType(type),
      fill: (target, first) => fillRaw(raw, target, first),
    },
  ];
}

export async function openNpz(source: Source): Promise<StoredArray[]> {
  const entries = (await listZip(source)).filter(({ name }) => name.endsWith(".npy"));
  if (entries.length === 0) {
    throw unsupported(
      "This ZIP archive holds no NumPy array. Unpack it, and give the file or folder inside.",
    );
  }
  const arrays: StoredArray[] = [];
  for (const entry of entries) {
    for (const array of await concerning(entry.name, async () => openNpy(await entry.open()))) {
      arrays.push({ ...array, name: entry.name.replace(/\.npy$/, "") });
    }
  }
  return arrays;
}
