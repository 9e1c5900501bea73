// The chain of directories, each of which describes one page with tagged fields.
import { MAX_METADATA_BYTES, MAX_PLANES, requireAtMost } from "../arrays/limits.js";
import { damaged, readExactly, viewOf } from "../binary.js";
import type { Source } from "../source.js";
import { BIG, CLASSIC, FIELD_TYPE, TAG, type Flavour, type Tag } from "./tags.js";

interface TiffFile {
  source: Source;
  littleEndian: boolean;
  flavour: Flavour;
}

/** By field type. */
const VALUE_BYTES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8, 8, 8];
const FLOAT = 11;
const MAX_ENTRIES = 4096;
/** Enough for nearly any directory, so that one read gets it. */
const USUAL_BYTES = 512;
const DIRECTORY = "a page's directory";

function unsignedAt(view: DataView, at: number, bytes: number, littleEndian: boolean): number {
  if (bytes === 1) return view.getUint8(at);
  if (bytes === 2) return view.getUint16(at, littleEndian);
  return bytes === 4
    ? view.getUint32(at, littleEndian)
    : Number(view.getBigUint64(at, littleEndian));
}

export class Directory {
  readonly file: TiffFile;
  /** Its entries, then the next directory's offset. */
  readonly #bytes: Uint8Array;
  readonly #view: DataView;

  constructor(file: TiffFile, bytes: Uint8Array) {
    this.file = file;
    this.#bytes = bytes;
    this.#view = viewOf(bytes);
  }

  get next(): number {
    const { offset } = this.file.flavour;
    return this.#unsigned(this.#bytes.length - offset, offset);
  }

  /** How many values a field has; 0 if it is absent. */
  count(tag: Tag): number {
    const at = this.#find(tag);
    return at === undefined ? 0 : this.#unsigned(at + 4, this.file.flavour.offset);
  }

  /** The first `most` values of a field. */
  async numbers(tag: Tag, most: number): Promise<number[]> {
    const { type, bytes } = await this.#content(tag, most);
    const { littleEndian } = this.file;
    const [view, size] = [viewOf(bytes), VALUE_BYTES[type]];
    return Array.from({ length: bytes.length / size }, (_, i) => {
      const at = i * size;
      if (type === FLOAT) return view.getFloat32(at, littleEndian);
      if (type === FIELD_TYPE.double) return view.getFloat64(at, littleEndian);
      if (type !== FIELD_TYPE.rational) return unsignedAt(view, at, size, littleEndian);
      return view.getUint32(at, littleEndian) / view.getUint32(at + 4, littleEndian);
    });
  }

  /** The first `most` values of a field that counts or locates something. */
  async integers(tag: Tag, most: number): Promise<number[]> {
    const values = await this.numbers(tag, most);
    if (values.every((value) => Number.isSafeInteger(value) && value >= 0)) return values;
    throw damaged(`tag ${TAG[tag]} of a page holds no whole number`);
  }

  async integer(tag: Tag, fallback: number): Promise<number> {
    return this.count(tag) === 0 ? fallback : (await this.integers(tag, 1))[0];
  }

  async text(tag: Tag, maxBytes = Infinity): Promise<string> {
    return new TextDecoder().decode((await this.#content(tag, maxBytes)).bytes).split("\0", 1)[0];
  }

  #unsigned(at: number, bytes: number): number {
    return unsignedAt(this.#view, at, bytes, this.file.littleEndian);
  }

  #find(tag: Tag): number | undefined {
    const { entry } = this.file.flavour;
    for (let at = 0; at + entry < this.#bytes.length; at += entry) {
      if (this.#unsigned(at, 2) === TAG[tag]) return at;
    }
    return undefined;
  }

  async #content(tag: Tag, most: number): Promise<{ type: number; bytes: Uint8Array }> {
    const at = this.#find(tag);
    if (at === undefined) return { type: FIELD_TYPE.ascii, bytes: new Uint8Array() };
    const { source, flavour } = this.file;
    const [type, count] = [this.#unsigned(at + 2, 2), this.count(tag)];
    if (!VALUE_BYTES[type]) throw damaged(`tag ${TAG[tag]} of a page has the unknown type ${type}`);
    const length = Math.min(count, most) * VALUE_BYTES[type];
    const valueAt = at + 4 + flavour.offset;
    if (count * VALUE_BYTES[type] <= flavour.offset) {
      return { type, bytes: this.#bytes.subarray(valueAt, valueAt + length) };
    }
    requireAtMost(MAX_METADATA_BYTES, length, "bytes of metadata");
    const offset = this.#unsigned(valueAt, flavour.offset);
    return { type, bytes: await readExactly(source, offset, length, DIRECTORY) };
  }
}

export async function readDirectories(source: Source): Promise<Directory[]> {
  const header = viewOf(await readExactly(source, 0, 16, "its header"));
  const littleEndian = header.getUint8(0) === "I".charCodeAt(0);
  const flavour = header.getUint16(2, littleEndian) === 42 ? CLASSIC : BIG;
  const file = { source, littleEndian, flavour };
  const directories: Directory[] = [];
  const seen = new Set<number>();
  let totalBytes = 0;
  for (let at = unsignedAt(header, flavour.offset, flavour.offset, littleEndian); at !== 0;) {
    if (seen.has(at)) throw damaged("its pages' directories form a loop");
    requireAtMost(MAX_PLANES, seen.add(at).size, "pages or more");
    const bytes = await readEntries(file, at);
    totalBytes += bytes.length;
    if (totalBytes > source.size) throw damaged("its pages' directories overlap");
    const directory = new Directory(file, bytes);
    directories.push(directory);
    at = directory.next;
  }
  if (directories.length === 0) throw damaged("it has no pages");
  return directories;
}

async function readEntries(
  { source, littleEndian, flavour }: TiffFile,
  at: number,
): Promise<Uint8Array> {
  const usualBytes = Math.max(flavour.count, Math.min(USUAL_BYTES, source.size - at));
  const start = await readExactly(source, at, usualBytes, DIRECTORY);
  const entries = unsignedAt(viewOf(start), 0, flavour.count, littleEndian);
  if (entries === 0 || entries > MAX_ENTRIES) throw damaged(`${DIRECTORY} has ${entries} entries`);
  const length = flavour.count + entries * flavour.entry + flavour.offset;
  const whole = length <= start.length ? start : await readExactly(source, at, length, DIRECTORY);
  return whole.subarray(flavour.count, length);
}
