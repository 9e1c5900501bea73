// OME-TIFF describes its images in XML. Only the attributes of a few elements are needed.
import { range } from "d3-array";
import { MOST_ARRAYS, requireAtMost } from "../arrays/limits.js";
import { axisNamed, countValues, rowMajor, type Extent } from "../arrays/stored-array.js";
import { damaged } from "../binary.js";
import { readingWarning } from "../messages.js";
import { fewerPages, micrometresOf, pixelSizeOf, secondsOf, type Layout } from "./layout.js";

interface Element {
  name: string;
  attributes: Map<string, string>;
  /** What follows its opening tag. */
  text: string;
}

/** An element, and those that follow it up to the next of its kind. */
type Section = [Element, ...Element[]];

const ELEMENT =
  /<(?:\w{1,32}:)?(OME|Image|Pixels|TiffData|UUID|AnnotationRef|XMLAnnotation|ModuloAlong[ZCT]|Label)(?=[\s/>])([^<]{0,9999})/g;
const ATTRIBUTE = /\s(\w{1,64})\s{0,8}=\s{0,8}(?:"([^"]*)"|'([^']*)')/g;

const MOST_ELEMENTS = 2 ** 20;

export function isOme(description: string): boolean {
  return /<(\w{1,32}:)?OME[\s>]/.test(description);
}

function parseElements(xml: string): Element[] {
  const unescape = (text: string) =>
    text.replace(/&#(x[\da-f]{1,4}|\d{1,5});/gi, (_, code: string) =>
      String.fromCharCode(Number(`0${code}`)),
    );
  return Array.from(xml.matchAll(ELEMENT), ([, name, rest], index) => {
    requireAtMost(MOST_ELEMENTS, index, "elements of XML or more");
    return {
      name,
      text: rest.slice(rest.lastIndexOf(">") + 1).trim(),
      attributes: new Map(
        Array.from(rest.matchAll(ATTRIBUTE), (match) => [match[1], unescape(match[2] ?? match[3])]),
      ),
    };
  });
}

function sectionsOf(elements: readonly Element[], name: string): Section[] {
  const sections: Section[] = [];
  for (const element of elements) {
    if (element.name === name) sections.push([element]);
    else sections.at(-1)?.push(element);
  }
  return sections;
}

function countOf(element: Element, key: string, fallback?: number): number {
  const count = Number(element.attributes.get(key) ?? fallback);
  if (Number.isSafeInteger(count) && count >= 0) return count;
  throw damaged(`its OME description has no valid ${key}`);
}

/** One layout for each image. `samples` are those of a page, which count among the channels. */
export function omeLayouts(
  xml: string,
  pages: number,
  samplesOf: (page: number) => number,
): Layout[] {
  const elements = parseElements(xml);
  const described = sectionsOf(elements, "Image");
  requireAtMost(MOST_ARRAYS, described.length, "images");
  const images = imagesInThisFile(described, elements);
  const folds = new Map(
    sectionsOf(elements, "XMLAnnotation").map((section) => [
      section[0].attributes.get("ID"),
      foldsOf(section),
    ]),
  );
  if (images.length === 0) {
    const calibration = described.length > 0 ? calibrationOf(pixelsOf(described[0])) : undefined;
    const findings = pages > 1 ? [readingWarning("ome-set-incomplete")] : [];
    return [{ extents: [{ length: pages }], plain: true, calibration, findings }];
  }

  let firstPage = 0;
  return images.map((image, i) => {
    const pixels = pixelsOf(image);
    const order = /^XY(ZCT|ZTC|CZT|CTZ|TZC|TCZ)$/.exec(
      pixels.attributes.get("DimensionOrder") ?? "",
    )?.[1];
    if (!order) throw damaged("its OME description has no valid DimensionOrder");
    const letters = Array.from(order).toReversed();
    const blocks = image.filter(({ name }) => name === "TiffData");
    const samples = samplesOf(blocks.length > 0 ? countOf(blocks[0], "IFD", 0) : firstPage);
    const extents = letters.map((letter) => ({
      name: axisNamed(letter),
      length: Math.ceil(countOf(pixels, `Size${letter}`) / (letter === "C" ? samples : 1)),
    }));
    const planes = countValues(extents);
    if (firstPage + planes > pages) throw fewerPages(firstPage + planes, pages);
    if (planes === 0) throw damaged("its OME description has an image with no planes");
    const pageNumbers =
      blocks.length > 0
        ? placePages(blocks, letters, extents, pages)
        : range(firstPage, firstPage + planes);
    firstPage += planes;
    const linked = image.map(({ name, attributes }) =>
      name === "AnnotationRef" ? folds.get(attributes.get("ID")) : undefined,
    );
    return {
      name: images.length > 1 ? String(i + 1) : "",
      extents: extents.flatMap((extent, axis) =>
        unfold(extent, linked.map((each) => each?.get(letters[axis])).find(Boolean)),
      ),
      pageNumbers,
      calibration: calibrationOf(pixels),
    };
  });
}

/** Each file of a set describes the whole set, and names files by their UUID. */
function imagesInThisFile(images: Section[], elements: readonly Element[]): Section[] {
  const filesOf = (section: readonly Element[]) =>
    section.filter(({ name }) => name === "UUID").map(({ text }) => text);
  if (new Set(filesOf(elements)).size <= 1) return images;
  const own = elements.find(({ name }) => name === "OME")?.attributes.get("UUID");
  return images.filter((image) => filesOf(image).every((uuid) => uuid === own));
}

function pixelsOf(image: Section): Element {
  const pixels = image.find(({ name }) => name === "Pixels");
  if (!pixels) throw damaged("its OME description has an image with no Pixels");
  return pixels;
}

/** Each block of TiffData puts a run of pages at a run of planes. */
function placePages(
  blocks: Element[],
  letters: string[],
  extents: Extent[],
  pages: number,
): number[] {
  const axes = rowMajor(extents);
  const pageNumbers = Array.from({ length: countValues(axes) }, () => pages);
  for (const block of blocks) {
    const plane = axes.reduce(
      (sum, { stride }, i) => sum + stride * countOf(block, `First${letters[i]}`, 0),
      0,
    );
    const page = countOf(block, "IFD", 0);
    const count = countOf(
      block,
      "PlaneCount",
      countOf(block, "NumPlanes", block.attributes.has("IFD") ? 1 : pages),
    );
    for (let i = 0; i < count && pageNumbers[plane + i] === pages; i++)
      pageNumbers[plane + i] = page + i;
  }
  if (pageNumbers.every((page) => page < pages)) return pageNumbers;
  throw damaged("its OME description names no page for some of its planes");
}

/** OME has only five axes, so phases and lifetime bins are folded into one of those. */
function foldsOf(annotation: Section): Map<string, Extent> {
  const folds = new Map<string, Extent>();
  let labelled: Extent | undefined;
  for (const { name, attributes } of annotation) {
    if (name === "Label" && labelled) labelled.length++;
    if (!name.startsWith("ModuloAlong")) continue;
    const [start, end, step] = ["Start", "End", "Step"].map((key) =>
      Number(attributes.get(key) ?? 1),
    );
    const isFrame = /^(phase|lifetime)$/i.test(attributes.get("Type") ?? "");
    const fold: Extent = { length: 0, name: isFrame ? "frame" : undefined };
    if (attributes.has("End")) fold.length = Math.floor((end - start) / step + 1e-6) + 1;
    labelled = attributes.has("End") ? undefined : fold;
    folds.set(name.slice(-1), fold);
  }
  return folds;
}

function unfold(extent: Extent, fold: Extent | undefined): Extent[] {
  if (!fold || !(fold.length > 0 && extent.length % fold.length === 0)) return [extent];
  return [{ ...extent, length: extent.length / fold.length }, fold];
}

function calibrationOf({ attributes }: Element): Layout["calibration"] {
  const [x, y, z] = ["X", "Y", "Z"].map((letter) =>
    micrometresOf(
      Number(attributes.get(`PhysicalSize${letter}`)),
      attributes.get(`PhysicalSize${letter}Unit`) ?? "um",
    ),
  );
  const timeStepSeconds = secondsOf(
    Number(attributes.get("TimeIncrement")),
    attributes.get("TimeIncrementUnit") ?? "s",
  );
  return { pixelSize: pixelSizeOf(x, y), zStepMicrometres: z, timeStepSeconds };
}
