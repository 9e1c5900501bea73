// Princeton Instruments' SPE files. Version 2 says all in its header, and version 3 in a footer of XML.
import { sum } from "d3-array";
import type { Finding } from "../core/finding.js";
import { MAX_PLANES, MAX_ARRAYS, MAX_METADATA_BYTES, requireAtMost } from "./arrays/limits.js";
import { allocatePixels, bytesPerValue, type PixelType } from "./arrays/pixel-types.js";
import { fillRaw } from "./arrays/raw.js";
import { fillFromPieces, rowMajor, type StoredArray } from "./arrays/stored-array.js";
import { damaged, readExactly, requireBytes, unsupported, viewOf } from "./binary.js";
import { readingNote } from "./messages.js";
import type { Source } from "./source.js";
import { asTyped, cycleOf } from "./timing.js";
import { elements, readXml, type XmlElement } from "./xml.js";

const HEADER_BYTES = 4100;
const FOOTER = "its footer";
const FOOTER_END = "</SpeFormat>";
const EXPONENTIAL_STEPS = 2;

/** By the header's code in version 2, and by the footer's name in version 3. */
const PIXEL_TYPES: ReadonlyMap<number | string | undefined, PixelType> = new Map<
  number | string,
  PixelType
>([
  [0, "float32"],
  [1, "int32"],
  [2, "int16"],
  [3, "uint16"],
  [5, "float64"],
  [6, "uint8"],
  [8, "uint32"],
  ["MonochromeUnsigned16", "uint16"],
  ["MonochromeUnsigned32", "uint32"],
  ["MonochromeFloating32", "float32"],
]);

interface Layout {
  type: PixelType;
  frames: number;
  frameStride: number;
  /** The areas of the sensor that each frame holds. Offsets count bytes from the frame's start. */
  areas: { width: number; height: number; offset: number }[];
  /** Of each frame's gate. */
  delaysSeconds?: number[];
  widthsSeconds?: number[];
  findings?: Finding[];
}

function pixelTypeOfCode(code: number | string | undefined): PixelType {
  const type = PIXEL_TYPES.get(code);
  if (type) return type;
  throw unsupported(`Its pixels are of an unknown type, ${code}, or it is no camera's SPE file.`);
}

function requireFrames(source: Source, frames: number, frameStride: number): void {
  requireAtMost(MAX_PLANES, frames, "frames");
  requireBytes(source, HEADER_BYTES + frames * frameStride, "its frames");
}

const evenSteps = (first: number, last: number, length: number) =>
  Array.from({ length }, (_, i) => first + ((last - first) * i) / Math.max(1, length - 1));

function layoutOfVersion2(source: Source, header: DataView): Layout {
  const short = (at: number) => header.getUint16(at, true);
  const type = pixelTypeOfCode(short(108));
  const [width, height, frames] = [short(42), short(656), header.getUint32(1446, true)];
  const frameStride = width * height * bytesPerValue(type);
  requireFrames(source, frames, frameStride);
  const layout = { type, frames, frameStride, areas: [{ width, height, offset: 0 }] };
  const isSequential = short(110) !== 0;
  if (!isSequential) return layout;
  if (short(142) === EXPONENTIAL_STEPS)
    return { ...layout, findings: [readingNote("gates-exponential")] };
  const [widthsSeconds, delaysSeconds] = [126, 134].map((at) => {
    const [first, last] = [at, at + 4].map((field) => asTyped(header.getFloat32(field, true)));
    return evenSteps(first / 1e6, last / 1e6, frames);
  });
  return { ...layout, delaysSeconds, widthsSeconds };
}

function wholeNumber(attributes: Readonly<Record<string, string>>, name: string): number {
  const value = Number(attributes[name]);
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw damaged(`${FOOTER} gives no valid ${name} for its frames`);
}

/** Each frame's delay or width: as it was recorded after the frame, or else as the sequence was set. */
async function gateValues(
  source: Source,
  xml: XmlElement | undefined,
  component: "Delay" | "Width",
  { frames, frameStride, pixelBytes }: { frames: number; frameStride: number; pixelBytes: number },
): Promise<number[] | undefined> {
  const fields = elements(elements(xml, "MetaBlock").at(0));
  const field = fields.findIndex(
    ({ name, attributes }) => name === "GateTracking" && attributes.component === component,
  );
  if (field >= 0) {
    const before = fields.slice(0, field);
    const offset = pixelBytes + sum(before, (each) => wholeNumber(each.attributes, "bitDepth") / 8);
    if (!Number.isInteger(offset) || offset + 8 > frameStride)
      throw damaged(`${FOOTER} puts the gates outside their frames`);
    const values = [];
    for (let frame = 0; frame < frames; frame++) {
      const at = HEADER_BYTES + frame * frameStride + offset;
      values.push(viewOf(await readExactly(source, at, 8, "its gates")).getFloat64(0, true) / 1e9);
    }
    return values;
  }
  const gating = elements(xml, "Gating").at(0);
  if (elements(gating, "Mode").at(0)?.text !== "Sequential") return undefined;
  const [first, last] = ["StartingGate", "EndingGate"].map((name) => {
    const pulse = elements(elements(gating, name).at(0), "Pulse").at(0);
    return Number(pulse?.attributes[component.toLowerCase()]) / 1e9;
  });
  return evenSteps(first, last, frames);
}

async function layoutOfVersion3(source: Source, header: DataView): Promise<Layout> {
  const at = Number(header.getBigUint64(678, true));
  if (at < HEADER_BYTES) throw damaged(`it lacks ${FOOTER}, which is written last`);
  requireBytes(source, at + 1, FOOTER);
  requireAtMost(MAX_METADATA_BYTES, source.size - at, `bytes for ${FOOTER}`);
  const text = new TextDecoder().decode(await readExactly(source, at, source.size - at, FOOTER));
  // Some programs pad the file after it.
  const end = text.lastIndexOf(FOOTER_END);
  if (end < 0) throw damaged(`${FOOTER} is cut short`);
  const xml = elements(readXml(text.slice(0, end) + FOOTER_END, FOOTER)).at(0);
  const blocks = elements(xml, "DataBlock").map(({ attributes }) => attributes);
  const frame = blocks.find(({ type }) => type === "Frame");
  if (!frame) throw damaged(`${FOOTER} describes no frames`);
  const type = pixelTypeOfCode(frame.pixelFormat);
  const [frames, frameStride] = [wholeNumber(frame, "count"), wholeNumber(frame, "stride")];
  requireFrames({ ...source, size: at }, frames, frameStride);
  let pixelBytes = 0;
  const regions = blocks.filter((block) => block.type === "Region");
  requireAtMost(MAX_ARRAYS, regions.length, "areas");
  const areas = regions.map((region) => {
    const [width, height, stride] = ["width", "height", "stride"].map((name) =>
      wholeNumber(region, name),
    );
    const offset = pixelBytes;
    pixelBytes += stride;
    if (width * height * bytesPerValue(type) <= stride && pixelBytes <= frameStride)
      return { width, height, offset };
    throw damaged(`${FOOTER} gives an area more pixels than its frames have`);
  });
  const sizes = { frames, frameStride, pixelBytes };
  const delaysSeconds = await gateValues(source, xml, "Delay", sizes);
  const widthsSeconds = await gateValues(source, xml, "Width", sizes);
  return { type, frames, frameStride, areas, delaysSeconds, widthsSeconds };
}

/** The gates of one sequence, which the file may repeat. None if they never move. */
function gatesOf({ delaysSeconds = [], widthsSeconds }: Layout) {
  const count = cycleOf(delaysSeconds);
  if (count < 2 || !delaysSeconds.every(Number.isFinite)) return undefined;
  const hasWidths = widthsSeconds?.every((width) => width > 0 && width < Infinity);
  return {
    gateTimesSeconds: delaysSeconds.slice(0, count),
    gateWidthsSeconds: hasWidths ? widthsSeconds?.slice(0, count) : undefined,
  };
}

export async function openSpe(source: Source): Promise<StoredArray[]> {
  const header = viewOf(await readExactly(source, 0, HEADER_BYTES, "its header"));
  const layout =
    header.getFloat32(1992, true) >= 3
      ? await layoutOfVersion3(source, header)
      : layoutOfVersion2(source, header);
  const { type, frames, frameStride, areas, findings } = layout;
  const timing = gatesOf(layout);
  const gates = timing?.gateTimesSeconds.length ?? frames;
  return areas.map(({ width, height, offset }, index) => ({
    name: areas.length > 1 ? `area ${index + 1}` : "",
    channel: index + 1,
    axes: rowMajor([
      { name: "time", length: gates && frames / gates },
      { name: "frame", length: gates },
      { name: "y", length: height },
      { name: "x", length: width },
    ]),
    convention: "pages",
    pixelType: type,
    timing,
    findings,
    fill: fillFromPieces(
      width * height,
      () => allocatePixels(type, width * height),
      (target, frame) => {
        const at = HEADER_BYTES + frame * frameStride + offset;
        return fillRaw({ source, offset: at, type, littleEndian: true }, target, 0);
      },
    ),
  }));
}
