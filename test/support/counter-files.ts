// Writers of photon counters' and cameras' files, from the formats' descriptions.
import { zipSync } from "fflate";

type Field = [at: number, type: "Uint16" | "Uint32" | "Float32", value: number];

function struct(length: number, fields: Field[]): Buffer {
  const view = new DataView(new ArrayBuffer(length));
  for (const [at, type, value] of fields) view[`set${type}`](at, value, true);
  return Buffer.from(view.buffer);
}

const raw = (values: ArrayBufferView) =>
  Buffer.from(values.buffer, values.byteOffset, values.byteLength);

export interface SdtBlock {
  /** One histogram after another. */
  counts: Uint16Array | Uint32Array | Float64Array;
  bins: number;
  binWidthSeconds: number;
  content?: keyof typeof SDT_CONTENTS;
  width?: number;
  height?: number;
  detectors?: number;
  compressed?: boolean;
  rateHz?: number;
  sideMicrometres?: number;
}

const SDT_CONTENTS = {
  decay: 0x00,
  page: 0x10,
  correlation: 0x20,
  trace: 0x50,
  image: 0x60,
  scaler: 0x70,
  "scaler image": 0x80,
};
const MACRO_TIME_SECONDS = 25e-9;
const SDT_DESCRIPTION_BYTES = 2048;

function sdtDescription(block: SdtBlock): Buffer {
  const { bins, binWidthSeconds, content = "decay", width = 0, height = 0, rateHz = -1 } = block;
  const isScaler = content.startsWith("scaler");
  const grid = content === "page" ? 173 : 309;
  const description = struct(SDT_DESCRIPTION_BYTES, [
    // A scaler's block also has the settings of the fast converter, which do not apply to it.
    [64, "Float32", isScaler ? 5e-8 : 4 * bins * binWidthSeconds],
    [68, "Uint16", 4],
    [82, "Uint16", isScaler ? 64 : bins],
    [231, "Float32", rateHz],
    [247, "Float32", rateHz],
    [275, "Uint32", MACRO_TIME_SECONDS * 1e10],
    [grid, "Uint32", width],
    [grid + 4, "Uint32", height],
    [grid + 8, "Uint32", block.detectors ?? 1],
    [grid + 12, "Uint32", 1],
    [351, "Float32", content === "trace" ? 1e3 * binWidthSeconds : 0],
    [355, "Uint32", content === "trace" ? bins : 0],
    [363, "Uint16", isScaler ? bins : 0],
    [367, "Uint32", isScaler ? Math.round(binWidthSeconds / MACRO_TIME_SECONDS) : 0],
    [774, "Float32", block.sideMicrometres ?? 0],
  ]);
  description[511] = 1;
  return description;
}

export function buildSdt(blocks: SdtBlock[]): Uint8Array {
  const info = Buffer.from("*IDENTIFICATION\r\n  ID : \x04SPC FCS Data File\x04\r\n*END\r\n\r\n");
  const described = 42 + info.length;
  let at = described + blocks.length * SDT_DESCRIPTION_BYTES;
  const header = struct(42, [
    [0, "Uint16", 0x28f],
    [2, "Uint32", 42],
    [6, "Uint16", info.length],
    [14, "Uint32", at],
    [18, "Uint16", blocks.length],
    [24, "Uint32", described],
    [28, "Uint16", blocks.length],
    [30, "Uint16", SDT_DESCRIPTION_BYTES],
    [32, "Uint16", 0x5555],
  ]);
  const parts = blocks.flatMap(({ counts, content = "decay", compressed }, index) => {
    const stored = compressed
      ? zipSync({ data_block: raw(counts) }, { mtime: "2020-01-01", level: 3 })
      : raw(counts);
    const valueType = Math.log2(counts.BYTES_PER_ELEMENT) - 1;
    const type = 9 | SDT_CONTENTS[content] | (valueType << 8) | (compressed ? 0x1000 : 0);
    const start = at + 22;
    at = start + stored.length;
    const blockHeader = struct(22, [
      [2, "Uint32", start],
      [6, "Uint32", at],
      [10, "Uint16", type],
      [12, "Uint16", index],
      [18, "Uint32", counts.byteLength],
    ]);
    return [blockHeader, stored];
  });
  return Buffer.concat([header, info, ...blocks.map(sdtDescription), ...parts]);
}

/** A bigint is an integer tag, and a list is a tag with indices. */
type TagValue = number | bigint | string;
export type TagValues = Record<string, TagValue | TagValue[] | undefined>;

function tag(name: string, index: number, value?: TagValue): Buffer {
  const textBytes = typeof value === "string" ? 8 * Math.ceil((value.length + 1) / 8) : 0;
  const bytes = Buffer.alloc(48 + textBytes);
  bytes.write(name);
  bytes.writeInt32LE(index, 32);
  const types: Record<string, number> = {
    number: 0x20000008,
    bigint: 0x10000008,
    string: 0x4001ffff,
  };
  bytes.writeUInt32LE(types[typeof value] ?? 0xffff0008, 36);
  if (typeof value === "number") bytes.writeDoubleLE(value, 40);
  else bytes.writeBigInt64LE(typeof value === "bigint" ? value : BigInt(textBytes), 40);
  if (typeof value === "string") bytes.write(value, 48);
  return bytes;
}

function taggedHeader(signature: string, values: TagValues): Buffer {
  const tags = Object.entries({ File_Comment: "A test", ...values }).flatMap(
    ([name, value]: [string, TagValues[string]]) => {
      if (Array.isArray(value)) return value.map((each, index) => tag(name, index, each));
      return value === undefined ? [] : [tag(name, -1, value)];
    },
  );
  const preamble = Buffer.from(`${signature.padEnd(8, "\0")}1.0.00\0\0`);
  return Buffer.concat([preamble, ...tags, tag("Header_End", -1)]);
}

export function buildPhu(curves: Uint32Array[], binWidthSeconds: number, rateHz = 0): Uint8Array {
  const headerWith = (start: number) =>
    taggedHeader("PQHISTO", {
      HistoResult_NumberOfCurves: BigInt(curves.length),
      HistResDscr_HWBaseResolution: curves.map(() => 1e-12),
      HistResDscr_MDescResolution: curves.map(() => binWidthSeconds),
      HistResDscr_SyncRate: curves.map(() => BigInt(rateHz)),
      HistResDscr_HistogramBins: curves.map(({ length }) => BigInt(length)),
      HistResDscr_DataOffset: curves.map((_, index) =>
        BigInt(start + Buffer.concat(curves.slice(0, index).map(raw)).length),
      ),
    });
  return Buffer.concat([headerWith(headerWith(0).length), ...curves.map(raw)]);
}

export const T3_TYPES = {
  PicoHarp: 0x00010303,
  "HydraHarp 1": 0x00010304,
  "HydraHarp 2": 0x01010304,
  "TimeHarp 260 N": 0x00010305,
  "TimeHarp 260 P": 0x00010306,
  MultiHarp: 0x00010307,
};

/** A photon, whose channel counts from 1, or markers. */
export type T3Event =
  { pulse: number; channel: number; bin: number } | { pulse: number; markers: number };

export const [LINE_START, LINE_STOP, FRAME] = [1, 2, 4];

export function encodeT3(events: Iterable<T3Event>, type: number): Uint32Array {
  const isPicoHarp = type === T3_TYPES.PicoHarp;
  const wrap = isPicoHarp ? 65536 : 1024;
  const maxJoined = isPicoHarp || type === T3_TYPES["HydraHarp 1"] ? 1 : 1023;
  const records: number[] = [];
  let overflows = 0;
  for (const event of events) {
    for (let due; (due = Math.floor(event.pulse / wrap) - overflows) > 0;) {
      const joined = Math.min(due, maxJoined);
      records.push(isPicoHarp ? 0xf0000000 : (127 << 25) | (maxJoined > 1 ? joined : 0));
      overflows += joined;
    }
    const pulse = event.pulse % wrap;
    if ("markers" in event) {
      const { markers } = event;
      records.push(pulse | (isPicoHarp ? (15 << 28) | (markers << 16) : (64 + markers) << 25));
    } else {
      const { channel, bin } = event;
      const key = isPicoHarp ? (channel << 28) | (bin << 16) : ((channel - 1) << 25) | (bin << 10);
      records.push(pulse | key);
    }
  }
  return Uint32Array.from(records);
}

export interface PtuPlan {
  type?: number;
  binWidthSeconds: number;
  periodSeconds: number;
  /** Of an image. */
  width?: number;
  height?: number;
  tags?: TagValues;
}

export function ptuHeader(plan: PtuPlan, records: number): Uint8Array {
  const { type = T3_TYPES["HydraHarp 2"], width, height = 1 } = plan;
  const image = width && {
    ImgHdr_Dimensions: 3n,
    ImgHdr_PixX: BigInt(width),
    ImgHdr_PixY: BigInt(height),
    ImgHdr_LineStart: 1n,
    ImgHdr_LineStop: 2n,
    ImgHdr_Frame: 3n,
  };
  return taggedHeader("PQTTTR", {
    Measurement_Mode: 3n,
    Measurement_SubMode: width ? 3n : 0n,
    ...image,
    MeasDesc_Resolution: plan.binWidthSeconds,
    MeasDesc_GlobalResolution: plan.periodSeconds,
    TTResult_NumberOfRecords: BigInt(records),
    TTResultFormat_TTTRRecType: BigInt(type),
    TTResultFormat_BitsPerRecord: 32n,
    ...plan.tags,
  });
}

export function buildPtu(events: Iterable<T3Event>, plan: PtuPlan): Uint8Array {
  const records = encodeT3(events, plan.type ?? T3_TYPES["HydraHarp 2"]);
  return Buffer.concat([ptuHeader(plan, records.length), raw(records)]);
}

export interface ScanPlan {
  width: number;
  height: number;
  scans: number;
  pixelPulses: number;
  isBidirectional?: boolean;
  /** Lines after each scan's last row. */
  returnLines?: number;
  frameMarker?:
    "before the scan" | "after the scan" | "in the first line" | "in the last line" | "none";
  /** The photons of a pixel. */
  photonsAt: (scan: number, x: number, y: number) => { channel: number; bin: number }[];
}

/** A scanner's markers and photons, with a stray photon on each way back. */
export function* scanEvents(plan: ScanPlan): Generator<T3Event> {
  const { width, height, pixelPulses, returnLines = 0, frameMarker = "before the scan" } = plan;
  const lines = height + returnLines;
  let pulse = 7;
  for (let scan = 0; scan < plan.scans; scan++) {
    if (frameMarker === "before the scan") yield { pulse: pulse++, markers: FRAME };
    for (let y = 0; y < lines; y++) {
      yield { pulse, markers: LINE_START };
      if (frameMarker === "in the first line" && y === 0) yield { pulse, markers: FRAME };
      for (let step = 0; step < width; step++, pulse += pixelPulses) {
        const x = plan.isBidirectional && y % 2 ? width - 1 - step : step;
        const photons = plan.photonsAt(scan, x, y % height);
        for (const [index, photon] of photons.entries())
          yield { ...photon, pulse: pulse + Math.floor((index * pixelPulses) / photons.length) };
      }
      if (frameMarker === "in the last line" && y === lines - 1) yield { pulse, markers: FRAME };
      const endsScan = frameMarker === "after the scan" && y === lines - 1;
      yield { pulse, markers: LINE_STOP | (endsScan ? FRAME : 0) };
      yield { pulse: pulse + 1, channel: 1, bin: 0 };
      pulse += 3 * pixelPulses;
    }
  }
}

interface Frames {
  data: Uint16Array;
  width: number;
  height: number;
}

const frameOf = ({ data, width, height }: Frames, frame: number) =>
  raw(data.subarray(frame * width * height, (frame + 1) * width * height));

export function buildFlif(stack: Frames, phasesDegrees: number[], frequencyHz: number): Uint8Array {
  const header = struct(640, [
    [514, "Uint16", phasesDegrees.length],
    [516, "Uint32", phasesDegrees.length],
    [520, "Uint32", stack.width],
    [524, "Uint32", stack.height],
    [552, "Float32", frequencyHz / 1e6],
  ]);
  header.write("\x89FLF\r\n0\n", "latin1");
  const frames = phasesDegrees.flatMap((phase, frame) => [
    struct(64, [[8, "Float32", phase]]),
    frameOf(stack, frame),
  ]);
  return Buffer.concat([header, ...frames]);
}

/** The first and the last of a sequence of gates. */
interface GateSequence {
  delaysNs: [number, number];
  widthsNs: [number, number];
}

export function buildSpe2(stack: Frames, gates?: GateSequence & { stepMode?: number }): Uint8Array {
  const { data, width, height } = stack;
  const times = gates ? [...gates.widthsNs, ...gates.delaysNs] : [];
  const header = struct(4100, [
    [42, "Uint16", width],
    [108, "Uint16", 3],
    [110, "Uint16", gates ? 1 : 0],
    ...times.map((ns, index): Field => [126 + 4 * index, "Float32", ns / 1000]),
    [142, "Uint16", gates?.stepMode ?? 1],
    [656, "Uint16", height],
    [1446, "Uint32", data.length / (width * height)],
    [1992, "Float32", 2.5],
    [2996, "Uint32", 0x01234567],
  ]);
  return Buffer.concat([header, raw(data)]);
}

/** `trackedNs` are the delays that were recorded with each frame. */
export function buildSpe3(areas: Frames[], gates: GateSequence, trackedNs?: number[]): Uint8Array {
  const count = areas[0].data.length / (areas[0].width * areas[0].height);
  const frames = Array.from({ length: count }, (_, frame) =>
    Buffer.concat([
      ...areas.map((area) => frameOf(area, frame)),
      raw(Float64Array.from(trackedNs ? [0, trackedNs[frame]] : [])),
    ]),
  );
  const regions = areas.map(
    ({ width, height }) =>
      `<DataBlock type="Region" width="${width}" height="${height}" stride="${2 * width * height}" />`,
  );
  const pulses = ["StartingGate", "EndingGate"].map(
    (name, end) =>
      `<${name}><Pulse delay="${gates.delaysNs[end]}" width="${gates.widthsNs[end]}" /></${name}>`,
  );
  const tracking = `<MetaFormat><MetaBlock id="1"><FrameTrackingNumber bitDepth="64" /><GateTracking component="Delay" bitDepth="64" /></MetaBlock></MetaFormat>`;
  const footer = `<SpeFormat version="3.0"><DataFormat><DataBlock type="Frame" count="${count}" pixelFormat="MonochromeUnsigned16" stride="${frames[0].length}">${regions.join("")}</DataBlock></DataFormat>${trackedNs ? tracking : ""}<Gating><Mode type="GatingMode">Sequential</Mode><Sequential>${pulses.join("")}</Sequential></Gating></SpeFormat>`;
  const header = struct(4100, [
    [678, "Uint32", 4100 + count * frames[0].length],
    [1992, "Float32", 3],
    [2996, "Uint32", 0x01234567],
  ]);
  return Buffer.concat([header, ...frames, Buffer.from(footer)]);
}
