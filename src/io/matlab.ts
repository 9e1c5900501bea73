// MAT-files of level 5, which MATLAB writes with -v6 and -v7.
import { MAX_ARRAYS, MAX_NESTING, requireAtMost } from "./arrays/limits.js";
import { bytesPerValue, widenedType, type StoredType } from "./arrays/pixel-types.js";
import { fillRaw } from "./arrays/raw.js";
import { columnMajor, countValues, unnamed, type StoredArray } from "./arrays/stored-array.js";
import { asciiOf, damaged, partOf, readExactly, requireBytes, viewOf } from "./binary.js";
import { inflatedSource } from "./inflate.js";
import type { Source } from "./source.js";

const HEADER_BYTES = 128;
const [MATRIX, COMPRESSED] = [14, 15];
const STRUCT_CLASS = 2;
const COMPLEX_FLAG = 0x800;
const MAX_FIELD_BYTES = 2 ** 16;

type Types = Readonly<Record<number, StoredType | undefined>>;

// prettier-ignore
const ELEMENT_TYPES: Types = {
  1: "int8", 2: "uint8", 3: "int16", 4: "uint16", 5: "int32", 6: "uint32",
  7: "float32", 9: "float64", 12: "int64", 13: "uint64",
};
// prettier-ignore
const CLASS_TYPES: Types = {
  6: "float64", 7: "float32", 8: "int8", 9: "uint8", 10: "int16", 11: "uint16",
  12: "int32", 13: "uint32", 14: "int64", 15: "uint64",
};

/** A run of elements, and the arrays that have been found in the file so far. */
interface Stream {
  source: Source;
  littleEndian: boolean;
  arrays: StoredArray[];
}

interface Element {
  type: number;
  /** Where its content starts. */
  offset: number;
  length: number;
  /** Where the element after it starts. */
  next: number;
}

export async function openMatlab(source: Source): Promise<StoredArray[]> {
  const header = await readExactly(source, 0, HEADER_BYTES, "its header");
  const file: Stream = { source, littleEndian: asciiOf(header.subarray(126)) === "IM", arrays: [] };
  for (let at = HEADER_BYTES, count = 1; at < source.size; count++) {
    requireAtMost(MAX_ARRAYS, count, "variables or more");
    const element = await readElement(file, at);
    if (element.type === COMPRESSED) {
      const content = inflatedSource(partOf(source, element.offset, element.length), {
        kind: "zlib",
      });
      const stream = { ...file, source: content };
      await collectArrays(stream, await readElement(stream, 0), []);
      at = element.offset + element.length;
    } else {
      await collectArrays(file, element, []);
      at = element.next;
    }
  }
  // Objects keep their state in a variable with no name.
  return file.arrays.filter(({ name }) => name !== "");
}

async function readElement({ source, littleEndian }: Stream, at: number): Promise<Element> {
  const tag = viewOf(await readExactly(source, at, 8, "a variable"));
  const first = tag.getUint32(0, littleEndian);
  // Up to four bytes of content share the eight of their tag.
  if (first >>> 16 > 0)
    return { type: first & 0xffff, offset: at + 4, length: first >>> 16, next: at + 8 };
  const length = tag.getUint32(4, littleEndian);
  requireBytes(source, at + 8 + length, "a variable");
  return { type: first, offset: at + 8, length, next: at + 8 + Math.ceil(length / 8) * 8 };
}

/** A short element, such as a name or a shape, as bytes and as 32-bit numbers. */
async function readField(stream: Stream, at: number) {
  const { offset, length, next } = await readElement(stream, at);
  if (length > MAX_FIELD_BYTES) throw damaged(`a variable's description declares ${length} bytes`);
  const bytes = await readExactly(stream.source, offset, length, "a variable");
  const numbers = Array.from({ length: Math.floor(length / 4) }, (_, i) =>
    viewOf(bytes).getUint32(4 * i, stream.littleEndian),
  );
  return { text: asciiOf(bytes), numbers, next };
}

/** Notes a numeric matrix, or those in a structure. `path` names it if it is a field. */
async function collectArrays(stream: Stream, matrix: Element, path: string[]): Promise<void> {
  if (matrix.type !== MATRIX)
    throw damaged(`it has an element of type ${matrix.type} in place of a variable`);
  if (matrix.length === 0) return;
  const flags = await readField(stream, matrix.offset);
  const classCode = flags.numbers[0] & 0xff;
  const classType = flags.numbers[0] & COMPLEX_FLAG ? undefined : CLASS_TYPES[classCode];
  if (!classType && classCode !== STRUCT_CLASS) return;
  const shape = await readField(stream, flags.next);
  const name = await readField(stream, shape.next);
  const fullName = path.length > 0 ? path : [name.text];
  const extents = unnamed(shape.numbers);
  if (!classType) {
    if (countValues(extents) === 1) await collectFields(stream, name.next, fullName);
    return;
  }

  // MATLAB stores whole numbers in the smallest type that holds them.
  const { type: code, offset, length } = await readElement(stream, name.next);
  const type = ELEMENT_TYPES[code];
  if (!type || length !== countValues(extents) * bytesPerValue(type)) {
    throw damaged(`the values of ${fullName.join(".")} do not match its size`);
  }
  const raw = { source: stream.source, littleEndian: stream.littleEndian, offset, type };
  stream.arrays.push({
    name: fullName.join("."),
    axes: columnMajor(extents),
    convention: "frames-last",
    pixelType: widenedType(classType),
    fill: (target, start) => fillRaw(raw, target, start),
  });
  requireAtMost(MAX_ARRAYS, stream.arrays.length, "arrays or more");
}

async function collectFields(stream: Stream, at: number, path: string[]): Promise<void> {
  requireAtMost(MAX_NESTING, path.length, "levels of structures");
  const width = await readField(stream, at);
  const names = await readField(stream, width.next);
  const [nameBytes] = width.numbers;
  let next = names.next;
  for (let start = 0; nameBytes > 0 && start < names.text.length; start += nameBytes) {
    const field = await readElement(stream, next);
    await collectArrays(stream, field, [
      ...path,
      names.text.slice(start, start + nameBytes).split("\0")[0],
    ]);
    next = field.next;
  }
}
