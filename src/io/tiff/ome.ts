// OME-TIFF describes its images in XML, and says which page of which file holds each plane.
import type { Finding } from "../../core/finding.js";
import { MAX_ARRAYS, requireAtMost } from "../arrays/limits.js";
import { axisNamed, countValues, type AxisExtent } from "../arrays/stored-array.js";
import { damaged } from "../binary.js";
import { readingNote, readingWarning } from "../messages.js";
import { attribute, elements, localName, readXml, type XmlElement } from "../xml.js";
import { micrometresOf, pixelSizeOf, secondsOf, type PageLayout } from "./layout.js";
import { readFold } from "./ome-modulo.js";
import type { Page } from "./page.js";
import { arrangePlanes, type PlacedPlane } from "./places.js";

/** The pages at hand, of one file or of several in a row. */
export interface Pages {
  pages: readonly Page[];
  /** The pages of the file that a `UUID` element names, if that is at hand. */
  locate(file: XmlElement | undefined): { first: number; count: number } | undefined;
}

/** One of Z, C and T. */
interface Dimension {
  letter: string;
  /** By the header. */
  stated: number;
  /** By the planes, where they show more. */
  size: number;
}

const ORDERS = ["XYZCT", "XYZTC", "XYCZT", "XYCTZ", "XYTZC", "XYTCZ"];

/** The `OME` element, if that is what the text holds. */
export function readOme(description: string): XmlElement | undefined {
  const namesOme = description.includes("<OME") || description.includes(":OME");
  if (!namesOme || !description.trimStart().startsWith("<")) return undefined;
  return elements(readXml(description, "its OME description"), "OME").at(0);
}

function countOf(element: XmlElement | undefined, key: string, fallback?: number): number {
  const count = Number(attribute(element, key) ?? fallback);
  if (Number.isSafeInteger(count) && count >= 0) return count;
  throw damaged(`its OME description has no valid ${key}`);
}

/** One file's pages. Each file of a set describes the whole set, and names files by UUID and name. */
export function pagesOfOneFile(ome: XmlElement, name: string, pages: readonly Page[]): Pages {
  const idOf = (file: XmlElement) => file.text.trim() || attribute(file, "FileName");
  const files = elements(ome, "UUID");
  const own =
    files.find((file) => idOf(file) === attribute(ome, "UUID")) ??
    files.find((file) => attribute(file, "FileName") === name) ??
    (new Set(files.map(idOf)).size === 1 ? files[0] : undefined);
  const all = { first: 0, count: pages.length };
  return {
    pages,
    locate: (file) => (!file || (own && idOf(file) === idOf(own)) ? all : undefined),
  };
}

/** One layout for each image that has planes among these pages. */
export function omeLayouts(ome: XmlElement, held: Pages): PageLayout[] {
  const images = elements(ome, "Image");
  requireAtMost(MAX_ARRAYS, images.length, "images");
  const annotations = new Map(
    elements(ome, "XMLAnnotation").map((each) => [attribute(each, "ID"), elements(each)]),
  );
  const layouts: PageLayout[] = [];
  let nextPage = 0;
  for (const image of images) {
    const linked = new Set(elements(image, "AnnotationRef").map((ref) => attribute(ref, "ID")));
    const annotated = [...linked].flatMap((id) => annotations.get(id) ?? []);
    const layout = imageLayout(pixelsOf(image), annotated, held, nextPage);
    if (!layout) continue;
    layouts.push(layout);
    nextPage += countValues(layout.extents);
  }
  if (layouts.length === 1) return layouts;
  if (layouts.length > 1) return layouts.map((layout, i) => ({ ...layout, name: String(i + 1) }));
  const { length } = held.pages;
  const calibration = images.length > 0 ? calibrationOf(pixelsOf(images[0])) : undefined;
  const findings = length > 1 ? [readingWarning("ome-set-incomplete")] : [];
  return [{ extents: [{ length }], plain: true, calibration, findings }];
}

function pixelsOf(image: XmlElement): XmlElement {
  const pixels = elements(image, "Pixels").at(0);
  if (!pixels) throw damaged("its OME description has an image with no Pixels");
  return pixels;
}

/** Slowest first. The `samples` of a page count among the channels. */
function dimensionsOf(pixels: XmlElement, samples: number): Dimension[] {
  const order = ORDERS.find((each) => each === attribute(pixels, "DimensionOrder"));
  if (!order) throw damaged("its OME description has no valid DimensionOrder");
  const [blocks, planes] = ["TiffData", "Plane"].map((name) => elements(pixels, name));
  const distinct = (among: XmlElement[], key: string) =>
    new Set(among.map((each) => countOf(each, key, 0))).size;
  return Array.from(order.slice(2), (letter) => {
    const stated = Math.ceil(countOf(pixels, `Size${letter}`) / (letter === "C" ? samples : 1));
    if (stated === 0) throw damaged("its OME description has an image with no planes");
    const shown = [distinct(blocks, `First${letter}`), distinct(planes, `The${letter}`)];
    const isSamples = letter === "C" && samples > 1;
    return { letter, stated, size: isSamples ? stated : Math.max(stated, ...shown) };
  }).reverse();
}

/** Each plane's `DeltaT`, by its place. */
function planeTimes(pixels: XmlElement, dimensions: Dimension[]): Map<string, number> {
  const entries = elements(pixels, "Plane").map((plane) => {
    const place = dimensions.map(({ letter }) => countOf(plane, `The${letter}`, 0));
    const unitSeconds = secondsOf(1, attribute(plane, "DeltaTUnit") ?? "s") ?? NaN;
    return [place.join(), Number(attribute(plane, "DeltaT")) * unitSeconds] as const;
  });
  return new Map(entries);
}

/** The place after this one, or undefined after the last. */
function nextPlace(place: number[], dimensions: Dimension[]): number[] | undefined {
  const axis = dimensions.findLastIndex(({ size }, i) => place[i] + 1 < size);
  return axis < 0 ? undefined : place.map((at, i) => (i < axis ? at : i === axis ? at + 1 : 0));
}

/** Each block of TiffData puts a run of pages at a run of planes. With none, they start at `firstPage`. */
function placePages(pixels: XmlElement, dimensions: Dimension[], held: Pages, firstPage: number) {
  const blocks = elements(pixels, "TiffData");
  const times = planeTimes(pixels, dimensions);
  const planes = new Map<string, PlacedPlane>();
  let isPart = false;
  for (const block of blocks.length > 0 ? blocks : [undefined]) {
    const file = held.locate(elements(block, "UUID").at(0));
    isPart ||= !file;
    if (!file) continue;
    const start = countOf(block, "IFD", block ? 0 : firstPage);
    const usual = attribute(block, "IFD") === undefined ? file.count : 1;
    const count = countOf(block, "PlaneCount", countOf(block, "NumPlanes", usual));
    let place: number[] | undefined = dimensions.map(({ letter }) =>
      countOf(block, `First${letter}`, 0),
    );
    for (let page = start; place && page < Math.min(start + count, file.count); page++) {
      const key = place.join();
      if (planes.has(key)) break;
      planes.set(key, { place, page: file.first + page, seconds: times.get(key) ?? NaN });
      place = nextPlace(place, dimensions);
    }
    if (planes.size > held.pages.length)
      throw damaged("its OME description gives one page to several planes");
  }
  return { planes: [...planes.values()], isPart };
}

function imageLayout(
  pixels: XmlElement,
  annotated: XmlElement[],
  held: Pages,
  firstPage: number,
): PageLayout | undefined {
  const { pages } = held;
  const block = elements(pixels, "TiffData").at(0);
  const page = pages.at(countOf(block, "IFD", block ? 0 : firstPage)) ?? pages[0];
  const dimensions = dimensionsOf(pixels, page.samples);
  const { planes, isPart } = placePages(pixels, dimensions, held, firstPage);
  if (planes.length === 0) return undefined;

  const findings = dimensions.flatMap(({ letter, stated, size }): Finding[] =>
    size > stated ? [readingNote("planes-outnumber-header", { letter, stated, size })] : [],
  );
  const folds = dimensions.map(({ letter, size }) => {
    const modulo = annotated.find((each) => localName(each) === `ModuloAlong${letter}`);
    return modulo && readFold(modulo, size, findings);
  });
  // Each dimension becomes two axes, of which the second has one step unless it is folded.
  const inner = folds.map((fold): AxisExtent => fold?.extent ?? { length: 1 });
  const declared = dimensions.flatMap(({ letter, size }, i) => [
    { name: axisNamed(letter), length: size / inner[i].length },
    inner[i],
  ]);
  const unfolded = planes.map((plane) => ({
    ...plane,
    place: plane.place.flatMap((at, i) => [Math.floor(at / inner[i].length), at % inner[i].length]),
  }));
  const { extents, ...arranged } = arrangePlanes(declared, unfolded);
  const counts = { planned: countValues(declared), held: planes.length };
  const used = arranged.pageNumbers.length;
  if (isPart) findings.push(readingWarning("ome-set-incomplete"));
  else if (used < counts.planned)
    findings.push(readingWarning("run-stopped-early", { ...counts, used }));

  const { width, height } = pages[arranged.pageNumbers[0]];
  const stated = [countOf(pixels, "SizeX", width), countOf(pixels, "SizeY", height)];
  if (stated[0] !== width || stated[1] !== height)
    findings.push(readingWarning("frame-size-contradicted", { stated, width, height }));
  const timed = [...folds.keys()].filter((i) => inner[i].name && inner[i].length > 1);
  const frames = timed.length === 1 ? extents[2 * timed[0] + 1] : undefined;
  return {
    ...arranged,
    extents: extents.filter((_, axis) => axis % 2 === 0 || folds[axis >> 1]),
    timing:
      frames && frames.length > 1
        ? folds[timed[0]]?.timingOf?.(frames.run?.first ?? 0, frames.length)
        : undefined,
    calibration: calibrationOf(pixels),
    findings,
  };
}

function calibrationOf(pixels: XmlElement): PageLayout["calibration"] {
  const [x, y, z] = ["X", "Y", "Z"].map((letter) =>
    micrometresOf(
      Number(attribute(pixels, `PhysicalSize${letter}`)),
      attribute(pixels, `PhysicalSize${letter}Unit`) ?? "um",
    ),
  );
  const timeStepSeconds = secondsOf(
    Number(attribute(pixels, "TimeIncrement")),
    attribute(pixels, "TimeIncrementUnit") ?? "s",
  );
  return { pixelSize: pixelSizeOf(x, y), zStepMicrometres: z, timeStepSeconds };
}
