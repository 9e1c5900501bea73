import { sum } from "d3-array";
import type { NumericArray } from "../../core/images.js";
import { concerning, LumitauError } from "../../core/errors.js";
import { copyBytesIn, flipBits } from "../../wasm/codecs.js";
import { withWorkspace } from "../../wasm/workspace.js";
import { MAX_COMPRESSION } from "../arrays/limits.js";
import { allocatePixels, bytesPerValue, widenedType } from "../arrays/pixel-types.js";
import { fillRaw, piecesOf } from "../arrays/raw.js";
import {
  countValues,
  fillFromPieces,
  rowMajor,
  type AxisExtent,
  type StoredArray,
} from "../arrays/stored-array.js";
import { bytesOf, damaged, requireBytes } from "../binary.js";
import { readingNote, readingWarning } from "../messages.js";
import type { Source } from "../source.js";
import { fileNameOf } from "../sources.js";
import { asRawValues, decodePage } from "./decode.js";
import { readDirectories, type Directory } from "./directories.js";
import { imageJLayout } from "./imagej.js";
import { fewerPages, micrometresOf, pixelSizeOf, type PageLayout } from "./layout.js";
import { microManagerLayout, microscopeLayout } from "./microscopes.js";
import { omeLayouts, pagesOfOneFile, readOme } from "./ome.js";
import { describePage, pageText, readEncoding, readSegments, type Page } from "./page.js";
import { shapedLayouts } from "./shaped.js";

/** The bits of the subfile type that mark a thumbnail or a transparency mask. */
const NOT_A_FRAME = 0b101;
const [INCH, CENTIMETRE] = [2, 3];
/** What programs write when they know no pixel size. */
const PRINTING_DPI = [
  1, 2.54, 72, 75, 96, 100, 120, 144, 150, 180, 200, 240, 300, 350, 400, 600, 1200,
];

export async function openTiff(source: Source): Promise<StoredArray[]> {
  const directories = await readDirectories(source);
  const description = await directories[0].text("description");
  const ome = readOme(description);
  // OME counts every directory, thumbnails included.
  const kept = ome ? directories : await withoutThumbnails(directories);
  const pages: Page[] = [];
  for (const directory of kept) pages.push(await describePage(directory));
  const layouts = ome
    ? await withAllPages(omeLayouts(ome, pagesOfOneFile(ome, fileNameOf(source), pages)), pages)
    : await layoutsOf(description, pages);
  const left = directories.length - kept.length;
  const arrays = [];
  for (const described of layouts) {
    const tagged = described.plain ? await microscopeLayout(pages) : undefined;
    const findings = [described, tagged].flatMap((each) => each?.findings ?? []);
    if (left > 0) findings.push(readingNote("thumbnails-left-out", { pages: left }));
    arrays.push(await arrayOf({ ...described, ...tagged, findings }, pages));
  }
  return arrays;
}

/** Pages that OME's description leaves out go where their own tags say, or else earn a warning. */
async function withAllPages(layouts: PageLayout[], pages: readonly Page[]): Promise<PageLayout[]> {
  const [{ pageNumbers, extents, calibration, timing, findings = [] }] = layouts;
  if (!pageNumbers || extents.some(({ run }) => run)) return layouts;
  const placed = new Set(layouts.flatMap((layout) => layout.pageNumbers ?? []));
  const kind = pageText(pages[pageNumbers[0]]);
  const others = pages.filter((page, i) => !placed.has(i) && pageText(page) === kind).length;
  if (others === 0) return layouts;
  const counts = { described: placed.size, pages: placed.size + others };
  const tagged = layouts.length === 1 && !timing ? await microManagerLayout(pages) : undefined;
  if (tagged?.pageNumbers) {
    const note = readingNote("pages-placed-by-tags", counts);
    return [{ ...tagged, calibration, findings: [...findings, note, ...(tagged.findings ?? [])] }];
  }
  for (const layout of layouts) layout.findings?.push(readingWarning("pages-undescribed", counts));
  return layouts;
}

async function withoutThumbnails(directories: Directory[]): Promise<Directory[]> {
  const kept = [];
  for (const directory of directories) {
    if (((await directory.integer("subfileType", 0)) & NOT_A_FRAME) === 0) kept.push(directory);
  }
  return kept.length > 0 ? kept : directories;
}

async function layoutsOf(description: string, pages: readonly Page[]): Promise<PageLayout[]> {
  const { directory } = pages[0];
  if (description.startsWith("ImageJ="))
    return [imageJLayout(description, pages.length, await readResolution(directory))];
  const planes = Math.max(pages.length, directory.count("metamorphPlanes"));
  return (await shapedLayouts(pages)) ?? [{ extents: [{ length: planes }], plain: true }];
}

async function readResolution(directory: Directory): Promise<number[]> {
  const [x = NaN] = await directory.numbers("xResolution", 1);
  const [y = x] = await directory.numbers("yResolution", 1);
  return [x, y];
}

async function pixelSizeFromTags(directory: Directory) {
  const unit = await directory.integer("resolutionUnit", 0);
  if (unit !== INCH && unit !== CENTIMETRE) return undefined;
  const [x, y] = (await readResolution(directory)).map((count) =>
    unit === INCH ? count : 2.54 * count,
  );
  if (PRINTING_DPI.some((dpi) => Math.abs(x / dpi - 1) < 1e-3)) return undefined;
  return pixelSizeOf(micrometresOf(25.4 / x, "mm"), micrometresOf(25.4 / y, "mm"));
}

export async function arrayOf(layout: PageLayout, held: readonly Page[]): Promise<StoredArray> {
  const pages = layout.pageNumbers?.map((page) => held[page]) ?? held;
  const [first] = pages;
  const odd = pages.findIndex((page) => pageText(page) !== pageText(first));
  if (odd >= 0) {
    const message = `Its frames differ in size or type: page 1 has ${pageText(first)}, but page ${odd + 1} has ${pageText(pages[odd])}. Save frames of one kind only.`;
    throw new LumitauError("invalid-input", message);
  }
  const { directory, bits, type } = first;
  const { extents, hasOpacity } = await pageExtents(first, layout.guessed === true);
  const fill = await fillOf(pages, countValues(layout.extents));
  const signed = layout.offsetBinary === true && bits === 16 && type === "uint16";
  const turned = (await directory.integer("orientation", 1)) > 1;
  return {
    name: layout.name ?? "",
    axes: rowMajor(layout.arrayExtents ?? [...layout.extents, ...extents]),
    convention: "pages",
    pixelType: signed ? "int16" : widenedType(type),
    bitDepth: bits < 8 * bytesPerValue(type) ? bits : undefined,
    hasOpacity,
    timing: layout.timing,
    pageTimesSeconds: layout.pageTimesSeconds,
    gap: layout.gap,
    calibration: {
      ...layout.calibration,
      pixelSize: layout.calibration?.pixelSize ?? (await pixelSizeFromTags(directory)),
    },
    findings: [...(layout.findings ?? []), ...(turned ? [readingNote("orientation-ignored")] : [])],
    fill: signed ? (target, start) => fill(target, start).then(() => removeOffset(target)) : fill,
  };
}

async function pageExtents(
  page: Page,
  guessed: boolean,
): Promise<{ extents: AxisExtent[]; hasOpacity?: boolean }> {
  const { directory, width, height, samples, planar } = page;
  const image: AxisExtent[] = [
    { length: height, name: "y" },
    { length: width, name: "x" },
  ];
  if (samples === 1)
    return {
      extents: guessed && width > 1 && height > 1 ? [{ length: height }, { length: width }] : image,
    };
  // tifffile stores any three or four planes as colours, whatever they hold.
  if (guessed && planar && page.bits > 8) return { extents: [{ length: samples }, ...image] };
  const extra = await directory.integers("extraSamples", 2);
  const hasOpacity = extra.length === 1 && extra[0] > 0;
  const isColour = hasOpacity || (await directory.integer("photometric", 1)) > 1;
  const sample: AxisExtent = { length: samples, name: isColour ? "colour" : "channel" };
  return { extents: planar ? [sample, ...image] : [...image, sample], hasOpacity };
}

async function fillOf(pages: readonly Page[], planes: number): Promise<StoredArray["fill"]> {
  const last = pages[pages.length - 1];
  const { source } = last.directory.file;
  const pageValues = last.width * last.height * last.samples;
  const bytes = (planes * pageValues * last.bits) / 8;
  // The last page is the first to suffer when a copy is cut short.
  const encoding = await readEncoding(last);
  const segments = await readSegments(last, encoding);
  if (planes === pages.length) {
    const files = new Set(pages.map(({ directory }) => directory.file.source));
    const size = sum(files, (file) => file.size);
    if (bytes > size * MAX_COMPRESSION)
      throw damaged(`its ${size} bytes cannot hold ${planes} pages of ${pageText(last)}`);
    const allocate = () => allocatePixels(widenedType(last.type), pageValues);
    return fillFromPieces(pageValues, allocate, (target, page) => {
      const decode = () => decodePage(pages[page], target);
      return files.size > 1
        ? concerning(fileNameOf(pages[page].directory.file.source), decode)
        : decode();
    });
  }
  // ImageJ and MetaMorph may describe only the first plane, which the others follow.
  const raw = pages.length === 1 && asRawValues(last, encoding, segments);
  if (!raw) throw fewerPages(planes, pages.length);
  requireBytes(source, raw.offset + bytes, `its ${planes} images`);
  return (target, start) => fillRaw(raw, target, start);
}

async function removeOffset(values: NumericArray): Promise<void> {
  for (const piece of piecesOf(values)) {
    await withWorkspace((workspace) => {
      const block = copyBytesIn(workspace, piece);
      flipBits(workspace, block, 0x8000);
      bytesOf(piece).set(workspace.view(block));
    });
  }
}
