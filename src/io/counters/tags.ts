// The header of PicoQuant's unified tag format, which PTU and PHU files share.
import { MAX_TAGS, requireAtMost } from "../arrays/limits.js";
import { asciiOf, damaged, readExactly, viewOf } from "../binary.js";
import type { Source } from "../source.js";

const [PREAMBLE_BYTES, TAG_BYTES, WINDOW_BYTES] = [16, 48, 2 ** 14];
const [BOOLEAN, INTEGER, FLOAT] = [0x00000008, 0x10000008, 0x20000008];
/** The low half of a type: the value is in the tag, or the tag has the length of what follows. */
const [INLINE, FOLLOWING] = [0x0008, 0xffff];
const HEADER = "its header";

/** The numbers in a header. An `index` picks from a tag that is a list. */
export interface Tags {
  /** Where the header ends. */
  end: number;
  find(name: string, index?: number): number | undefined;
  /** Refuses a file whose tag is missing or not above 0. */
  positive(name: string, index?: number): number;
  /** The same for a whole number. */
  whole(name: string, index?: number): number;
}

function tagsOf(values: ReadonlyMap<string, number>, end: number): Tags {
  const find = (name: string, index = -1) => values.get(`${name} ${index}`);
  const checked = (test: (value: number) => boolean) => (name: string, index?: number) => {
    const value = find(name, index);
    if (value !== undefined && value > 0 && test(value)) return value;
    throw damaged(`the tag ${name} of ${HEADER} is ${value ?? "missing"}`);
  };
  return { end, find, positive: checked(Number.isFinite), whole: checked(Number.isSafeInteger) };
}

export async function readTags(source: Source, signature: string): Promise<Tags> {
  if (!asciiOf(await readExactly(source, 0, PREAMBLE_BYTES, HEADER)).startsWith(signature))
    throw damaged(`it does not start with ${signature}`);
  const values = new Map<string, number>();
  let window: Uint8Array = new Uint8Array();
  for (let at = PREAMBLE_BYTES, count = 1; ; count++) {
    requireAtMost(MAX_TAGS, count, "tags or more");
    if (window.length < TAG_BYTES) {
      const length = Math.max(TAG_BYTES, Math.min(WINDOW_BYTES, source.size - at));
      window = await readExactly(source, at, length, HEADER);
    }
    const view = viewOf(window);
    const [name] = asciiOf(window.subarray(0, 32)).split("\0", 1);
    if (name === "Header_End") return tagsOf(values, at + TAG_BYTES);
    const [index, type] = [view.getInt32(32, true), view.getUint32(36, true)];
    const integer = Number(view.getBigInt64(40, true));
    const following = (type & 0xffff) === FOLLOWING ? integer : 0;
    if (following < 0 || ![INLINE, FOLLOWING].includes(type & 0xffff))
      throw damaged(`${HEADER} has no valid tag at byte ${at}`);
    if (type === FLOAT) values.set(`${name} ${index}`, view.getFloat64(40, true));
    if (type === INTEGER || type === BOOLEAN) values.set(`${name} ${index}`, integer);
    at += TAG_BYTES + following;
    window = window.subarray(TAG_BYTES + following);
  }
}
