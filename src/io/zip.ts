// Only the directory is read here. fflate's reader needs the whole archive in memory, and zip.js
// takes 65 ms to load, adds 70 kB gzipped, and gives a file only as a whole stream.
import { MAX_ARRAYS, MAX_METADATA_BYTES, requireAtMost } from "./arrays/limits.js";
import { damaged, decoding, partOf, readExactly, unsupported, viewOf } from "./binary.js";
import type { Deflated } from "./inflate-bands.js";
import { inflatedSource } from "./inflate.js";
import type { Source } from "./source.js";

export interface ZipFile extends Source {
  /** As it is stored, if it is compressed. */
  deflated?: Deflated;
}

interface ZipEntry {
  name: string;
  /** Once inflated, in bytes. */
  size: number;
  open(): Promise<ZipFile>;
}

const END_SIGNATURE = 0x06054b50;
const ZIP64_LOCATOR_SIGNATURE = 0x07064b50;
const ENTRY_SIGNATURE = 0x02014b50;
const END_BYTES = 22;
const LOCATOR_BYTES = 20;
const LONGEST_COMMENT = 0xffff;
const IN_ZIP64_FIELD = 0xffffffff;
const [STORED, DEFLATED] = [0, 8];
const DIRECTORY = "its list of files";

/** The files in a ZIP archive, without the litter that macOS adds. */
export async function listZip(source: Source): Promise<ZipEntry[]> {
  const { offset, length } = await findDirectory(source);
  requireAtMost(MAX_METADATA_BYTES, length, `bytes for ${DIRECTORY}`);
  const bytes = await readExactly(source, offset, length, DIRECTORY);
  const view = viewOf(bytes);
  const entries: ZipEntry[] = [];
  decoding(DIRECTORY, () => {
    for (let at = 0; at < length;) {
      if (view.getUint32(at, true) !== ENTRY_SIGNATURE) throw damaged(`${DIRECTORY} is invalid`);
      const [nameBytes, extraBytes, commentBytes] = [28, 30, 32].map((field) =>
        view.getUint16(at + field, true),
      );
      const extraAt = at + 46 + nameBytes;
      const name = new TextDecoder().decode(bytes.subarray(at + 46, extraAt));
      entries.push(
        entryOf(
          source,
          name,
          viewOf(bytes.subarray(at)),
          viewOf(bytes.subarray(extraAt, extraAt + extraBytes)),
        ),
      );
      requireAtMost(MAX_ARRAYS, entries.length, "files or more");
      at = extraAt + extraBytes + commentBytes;
    }
  });
  return entries.filter(({ name }) => !/(^|\/)(\.|__MACOSX\/|$)/.test(name));
}

async function findDirectory(source: Source): Promise<{ offset: number; length: number }> {
  const tailBytes = Math.min(source.size, LOCATOR_BYTES + END_BYTES + LONGEST_COMMENT);
  const tail = viewOf(await readExactly(source, source.size - tailBytes, tailBytes, DIRECTORY));
  let end = tailBytes - END_BYTES;
  while (end >= 0 && tail.getUint32(end, true) !== END_SIGNATURE) end--;
  if (end < 0) throw damaged(`it is cut short before ${DIRECTORY}`);
  const locator = end - LOCATOR_BYTES;
  if (locator < 0 || tail.getUint32(locator, true) !== ZIP64_LOCATOR_SIGNATURE) {
    return { offset: tail.getUint32(end + 16, true), length: tail.getUint32(end + 12, true) };
  }
  const record = viewOf(
    await readExactly(source, Number(tail.getBigUint64(locator + 8, true)), 56, DIRECTORY),
  );
  return {
    offset: Number(record.getBigUint64(48, true)),
    length: Number(record.getBigUint64(40, true)),
  };
}

function entryOf(source: Source, name: string, record: DataView, extra: DataView): ZipEntry {
  let field = 0;
  while (field + 4 <= extra.byteLength && extra.getUint16(field, true) !== 1)
    field += 4 + extra.getUint16(field + 2, true);
  let next = field - 4;
  const [size, storedSize, headerAt] = [24, 20, 42].map((at) => {
    const value = record.getUint32(at, true);
    return value === IN_ZIP64_FIELD ? Number(extra.getBigUint64((next += 8), true)) : value;
  });
  const encrypted = (record.getUint16(8, true) & 1) === 1;
  const method = record.getUint16(10, true);
  const crc32 = record.getUint32(16, true);
  const open = async () => {
    if (encrypted || (method !== STORED && method !== DEFLATED)) {
      throw unsupported(
        `${name} in it is encrypted, or not compressed by Deflate. Save it as a plain ZIP archive.`,
      );
    }
    const header = viewOf(await readExactly(source, headerAt, 30, name));
    const stored = partOf(
      source,
      headerAt + 30 + header.getUint16(26, true) + header.getUint16(28, true),
      storedSize,
    );
    if (method === STORED) return stored;
    const deflated = { stream: stored, size, crc32 };
    return { ...inflatedSource(stored, { kind: "zip", crc32, size }, size), deflated };
  };
  return { name, size, open };
}
