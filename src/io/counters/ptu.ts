// PicoQuant's files of photon records, in T3 mode.
import { extent, max } from "d3-array";
import type { Finding } from "../../core/finding.js";
import { MAX_SCAN_SIDE, requireAtMost } from "../arrays/limits.js";
import { damaged, partOf, requireBytes, unsupported } from "../binary.js";
import type { Source } from "../source.js";
import { counterError, counterNote, counterWarning } from "./messages.js";
import type { ScanMarkers } from "./raster.js";
import { histogramRecords, surveyRecords, type Records, type RecordCounts } from "./records.js";
import { readTags, type Tags } from "./tags.js";
import type { CounterChannel, CounterFile, ScanRange } from "./types.js";

type RecordType = Omit<Records, "source">;

/** Four bits of channel, of which 15 is special, 12 of bin or markers, and 16 of pulses. */
const PICOHARP: RecordType = {
  layout: {
    pulseBits: 16,
    binBits: 12,
    photonKeys: 0xf000,
    overflowKeys: [0xf000, 1],
    markerKeys: [0xf001, 0xfff],
    overflowCountMask: 0,
  },
  markerShift: 16,
};

/** A bit for special records, six of channel or markers, 15 of bin, and 10 of pulses. */
const hydraHarp = (overflowCountMask: number): RecordType => ({
  layout: {
    pulseBits: 10,
    binBits: 15,
    photonKeys: 64 << 15,
    overflowKeys: [127 << 15, 1 << 15],
    markerKeys: [65 << 15, 15 << 15],
    overflowCountMask,
  },
  markerShift: 25,
});

const RECORD_TYPES: Partial<Record<number, RecordType>> = {
  0x00010303: PICOHARP,
  0x00010304: hydraHarp(0),
  // HydraHarp 2, TimeHarp 260 N and P, and MultiHarp or PicoHarp 330 join successive overflows.
  0x01010304: hydraHarp(0x3ff),
  0x00010305: hydraHarp(0x3ff),
  0x00010306: hydraHarp(0x3ff),
  0x00010307: hydraHarp(0x3ff),
};

const T2_MODE = 2;
const [LINE_SCAN, IMAGE_SCAN] = [2, 3];
const MARKER_INPUTS = 4;
const STOPPED_BY_OVERRUN = 4;
/** The bin width is stored in single precision. */
const BIN_ROUNDING = 1e-6;

function rasterOf(tags: Tags): ScanMarkers | undefined {
  const subMode = tags.find("Measurement_SubMode");
  const isScan = subMode === LINE_SCAN || subMode === IMAGE_SCAN;
  const dimensions = tags.find("ImgHdr_Dimensions") ?? (tags.find("ImgHdr_PixX") ? subMode : 1);
  if (!isScan || dimensions === 1) return undefined;
  const isImage = dimensions !== LINE_SCAN;
  const [lineStartMask, lineStopMask, frameMask] = ["LineStart", "LineStop", "Frame"].map(
    (name) => {
      const input = tags.find(`ImgHdr_${name}`) ?? 0;
      return input >= 1 && input <= MARKER_INPUTS ? 1 << (input - 1) : 0;
    },
  );
  if (!lineStartMask || !lineStopMask || lineStartMask === lineStopMask) {
    throw unsupported(
      "It is a scan whose header does not name one marker for the start of a line and another for its end, so its photons cannot be given pixels. Export the image from SymPhoTime.",
    );
  }
  const [width, height] = [tags.whole("ImgHdr_PixX"), isImage ? tags.whole("ImgHdr_PixY") : 1];
  requireAtMost(MAX_SCAN_SIDE, Math.max(width, height), "pixels along a side");
  const isBidirectional = Boolean(tags.find("ImgHdr_BiDirect"));
  if (isBidirectional && !isImage)
    throw unsupported("It is a bidirectional scan of one line, which lumitau cannot read.");
  const sinePercent = tags.find("ImgHdr_SinCorrection") ?? 0;
  if (!(sinePercent >= 0 && sinePercent <= 100))
    throw damaged(`its sinusoidal correction is ${sinePercent}%`);
  const marksFrames = isImage && !(frameMask & (lineStartMask | lineStopMask));
  return {
    width,
    height,
    lineStartMask,
    lineStopMask,
    frameMask: marksFrames ? frameMask : 0,
    isBidirectional,
    sineShare: sinePercent / 100,
  };
}

export async function readPtuHeader(source: Source) {
  const tags = await readTags(source, "PQTTTR");
  const code = tags.whole("TTResultFormat_TTTRRecType");
  if (((code >> 8) & 0xff) === T2_MODE) {
    throw unsupported(
      "It holds T2 records, which time photons from the start of the measurement and not from each pulse. lumitau reads T3 records: measure in T3 mode, or export a histogram.",
    );
  }
  const type = RECORD_TYPES[code];
  if (!type) throw unsupported(`Its records are of an unknown type, 0x${code.toString(16)}.`);
  // A measurement that was broken off leaves the count at 0.
  const count = tags.find("TTResult_NumberOfRecords")
    ? tags.whole("TTResult_NumberOfRecords")
    : Math.floor((source.size - tags.end) / 4);
  requireBytes(source, tags.end + 4 * count, `its ${count} records`);
  return {
    tags,
    records: { ...type, source: partOf(source, tags.end, 4 * count) },
    raster: rasterOf(tags),
    binWidthSeconds: tags.positive("MeasDesc_Resolution"),
    periodSeconds: tags.positive("MeasDesc_GlobalResolution"),
  };
}

/** The scans that are whole. A measurement may start and stop in the middle of one. */
function wholeScans({ scans, startsWithFrameMarker }: RecordCounts, { height }: ScanMarkers) {
  if (scans.length === 0) throw damaged("it is a scan, but its records mark no line");
  const lines = scans.map((scan) => scan.lines);
  const findings: Finding[] = [];
  let [first, end] = [0, lines.length];
  // Some scanners do not mark the end of their last line.
  const isShort = (scan: number) => lines[scan] < height - 1;
  if (end > 1 && (isShort(0) || (!startsWithFrameMarker && lines[0] < lines[1]))) {
    findings.push(
      counterNote("scan-incomplete", { which: "first", lines: lines[first++], height }),
    );
  }
  if (end - first > 1 && isShort(end - 1)) {
    findings.push(counterNote("scan-incomplete", { which: "last", lines: lines[--end], height }));
  }
  const [minLines = 0, maxLines = 0] = extent(lines.slice(first, -1));
  if (minLines < maxLines) findings.push(counterWarning("scans-uneven", { minLines, maxLines }));
  if (end - first === 1 && isShort(first))
    findings.push(counterWarning("lines-missing", { lines: lines[first], height }));
  const stepPulses = (scans[end - 1].firstPulse - scans[first].firstPulse) / (end - 1 - first);
  return { first, count: end - first, stepPulses, findings };
}

async function surveyOf(records: Records, raster?: ScanMarkers) {
  const survey = await surveyRecords(records, raster);
  const isUnmarked = raster?.frameMask && !survey.hasFrameMarker;
  if (!isUnmarked || (survey.scans.at(0)?.lines ?? 0) <= raster.height) return { survey, raster };
  // The header names a frame marker that was not connected.
  return surveyOf(records, { ...raster, frameMask: 0 });
}

export async function openPtu(source: Source): Promise<CounterFile> {
  const { tags, records, binWidthSeconds, periodSeconds, ...header } = await readPtuHeader(source);
  const { survey, raster } = await surveyOf(records, header.raster);
  const scans = raster && wholeScans(survey, raster);
  const { curves } = survey;
  if (curves.size === 0) throw counterError("invalid-input", "channels-empty", { channels: [] });

  const lastBin = max(curves.values(), (curve) => curve.findLastIndex((count) => count > 0)) ?? 0;
  const periodBins = Math.min(periodSeconds / binWidthSeconds, 2 ** records.layout.binBits);
  const bins = Math.max(Math.ceil(periodBins * (1 - BIN_ROUNDING)), lastBin + 1);
  const pitch = tags.find("ImgHdr_PixResol") ?? 0;
  const hasPitch = pitch > 0 && pitch < Infinity;
  const imageOf = (channel: number): CounterChannel["image"] =>
    scans && {
      width: raster.width,
      height: raster.height,
      pixelSize: hasPitch ? { xMicrometres: pitch, yMicrometres: pitch } : undefined,
      scans: scans.count,
      scanStepSeconds: scans.count > 1 ? scans.stepPulses * periodSeconds : undefined,
      pixelType: "uint32",
      readFrames(summed: number, { first, count }: ScanRange) {
        const request = { channel, bins, summed, scans: { first: scans.first + first, count } };
        return histogramRecords(records, raster, survey, request);
      },
    };
  // A PicoHarp counts its inputs from 1, and the others from 0.
  const firstInput = records.layout === PICOHARP.layout && !curves.has(0) ? 1 : 0;
  const channels = [...curves].map(([channel, counts]): CounterChannel => ({
    number: channel - firstInput + 1,
    clock: "tcspc",
    bins,
    binWidthSeconds,
    openBins: Math.min(bins, Math.max(periodBins * (1 + BIN_ROUNDING), lastBin)),
    periodSeconds,
    image: imageOf(channel),
    readCurve: () => Promise.resolve(Float64Array.from(counts.subarray(0, bins))),
  }));
  const isOverrun = tags.find("TTResult_StopReason") === STOPPED_BY_OVERRUN;
  const overrun = isOverrun ? [counterWarning("records-lost")] : [];
  return { channels, findings: [...(scans?.findings ?? []), ...overrun] };
}
