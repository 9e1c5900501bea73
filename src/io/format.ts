import { LumitauError } from "../core/errors.js";
import { asciiOf, unsupported, viewOf } from "./binary.js";
import type { Source } from "./source.js";

/** The binary formats that lumitau tells apart. SNIRF is `hdf5`; NPZ and ROI sets are `zip`. */
export type Format =
  | "tiff"
  | "png"
  | "npy"
  | "zip"
  | "matlab"
  | "matlab-7.3"
  | "hdf5"
  | "nifti"
  | "gzip"
  | "roi"
  | "sdt"
  | "ptu"
  | "phu"
  | "spe"
  | "flif";

const HDF5_SIGNATURE = "\x89HDF\r\n\x1a\n";

const SIGNATURES: readonly (readonly [string, Format])[] = [
  ["II*\0", "tiff"],
  ["MM\0*", "tiff"],
  ["II+\0", "tiff"],
  ["MM\0+", "tiff"],
  ["\x89PNG", "png"],
  ["\x93NUMPY", "npy"],
  ["PK\x03\x04", "zip"],
  ["PK\x05\x06", "zip"],
  ["MATLAB 7.3", "matlab-7.3"],
  ["MATLAB 5.0", "matlab"],
  ["\x1f\x8b", "gzip"],
  ["Iout", "roi"],
  ["PQTTTR", "ptu"],
  ["PQHISTO", "phu"],
  ["\x89FLF", "flif"],
];

/** Marks further into a file, which other programs that write these formats may leave out. */
const INNER_MARKS: readonly (readonly [number, string, Format])[] = [
  [42, "*IDENTIFICATION", "sdt"],
  [2996, "\x67\x45\x23\x01", "spe"],
];

/** A file with one of these endings goes to its reader, which says what is wrong with it. */
const BY_ENDING: readonly Format[] = ["sdt", "ptu", "phu", "spe"];

const VIA_FIJI = "open it in Fiji with Bio-Formats, and save it as TIFF";
const FROM_ORIGINAL = "save the original as TIFF or PNG";

/** Formats that lumitau does not read: a name, the ending, the first bytes and a way to convert. */
const FOREIGN: readonly (readonly [string, RegExp, string | undefined, string])[] = [
  ["Lambert Instruments FLI", /\.fli$/i, "{FLIMIMAGE}", VIA_FIJI],
  ["Zeiss CZI", /\.czi$/i, "ZISRAWFILE", VIA_FIJI],
  ["Nikon ND2", /\.nd2$/i, "\xda\xce\xbe\x0a", VIA_FIJI],
  ["Leica LIF", /\.lif$/i, undefined, VIA_FIJI],
  ["Andor SIF", /\.sif$/i, "Andor Technology", VIA_FIJI],
  ["JPEG", /\.jpe?g$/i, "\xff\xd8\xff", `${FROM_ORIGINAL}, since JPEG changes the values`],
  ["PicoQuant PT3", /\.(pt3|ht3)$/i, undefined, "save it as PTU with PicoQuant's converter"],
  ["Becker & Hickl SPC", /\.spc$/i, undefined, "make an SDT file of it in SPCM"],
  ["GIF", /\.gif$/i, "GIF8", FROM_ORIGINAL],
  ["BMP", /\.bmp$/i, undefined, FROM_ORIGINAL],
];

const OFFICE_SIGNATURE = "\xd0\xcf\x11\xe0";

/**
 * Whether this is an .xlsx workbook, by its content. Another kind of workbook is an error, but
 * text that an instrument has named `.xls` is not.
 */
export async function isWorkbook(source: Source): Promise<boolean> {
  const start = asciiOf(await source.read(0, 4));
  if (start === "PK\x03\x04") {
    const entries = await (await import("./zip.js")).listZip(source);
    if (entries.some(({ name }) => name === "xl/workbook.xml")) return true;
  } else if (start !== OFFICE_SIGNATURE) return false;
  if (!/\.(xls[xmb]?|ods|numbers)$/i.test(source.name)) return false;
  throw unsupported(
    "lumitau cannot read this kind of workbook. Save it as .xlsx with no password, or as CSV.",
  );
}

/**
 * A file's format by its content, or undefined if it has none of these and may be text or a
 * workbook. An empty file, or a vendor's that lumitau cannot read, is an error that does not yet
 * carry its name.
 */
export async function detectFormat(source: Source): Promise<Format | undefined> {
  if (source.size === 0)
    throw new LumitauError("unreadable-file", "The file is empty. Copy or export it again.");
  if (await isWorkbook(source)) return undefined;
  const head = await source.read(0, 3000);
  const text = asciiOf(head);
  const format = SIGNATURES.find(([signature]) => text.startsWith(signature))?.[1];
  if (format) return format;
  // A user block may come before HDF5's signature.
  if ([0, 512, 1024, 2048].some((at) => text.startsWith(HDF5_SIGNATURE, at))) return "hdf5";
  if (niftiHeaderBytes(head)) return "nifti";
  const own =
    INNER_MARKS.find(([at, mark]) => text.startsWith(mark, at))?.[2] ??
    BY_ENDING.find((ending) => source.name.toLowerCase().endsWith(`.${ending}`));
  if (own) return own;
  const foreign =
    FOREIGN.find(([, , signature]) => signature && text.startsWith(signature)) ??
    FOREIGN.find(([, ending]) => ending.test(source.name));
  if (!foreign) return undefined;
  throw unsupported(`lumitau cannot read ${foreign[0]} files yet. To convert it, ${foreign[3]}.`);
}

/** NIfTI starts with the size of its header, in either byte order. Undefined for other files. */
export function niftiHeaderBytes(head: Uint8Array): number | undefined {
  if (head.length < 4) return undefined;
  return [true, false]
    .map((littleEndian) => viewOf(head).getInt32(0, littleEndian))
    .find((size) => size === 348 || size === 540);
}
