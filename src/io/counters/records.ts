// The two passes through a PTU file's records: a survey, and the histograms of some scans.
import { subBlock } from "../../wasm/arena.js";
import { bytesEqual } from "../../wasm/codecs.js";
import { placePhotons, RecordCursor, type Counts, type RecordLayout } from "../../wasm/photons.js";
import { withWorkspace, type Workspace } from "../../wasm/workspace.js";
import { MAX_LINE_RECORDS, MAX_SCANS, requireAtMost } from "../arrays/limits.js";
import { readExactly } from "../binary.js";
import type { Source } from "../source.js";
import {
  columnsInTime,
  isInImage,
  passMarkers,
  type ScanMarkers,
  type ScanPosition,
} from "./raster.js";
import type { ScanRange } from "./types.js";

export interface Records {
  /** The records, and nothing else. */
  source: Source;
  layout: RecordLayout;
  /** The bit of a record at which its markers start. */
  markerShift: number;
}

/** Where a pass can start. */
interface Checkpoint {
  offset: number;
  overflows: number;
  position: ScanPosition;
}

export interface RecordCounts {
  /** The counts in each bin, by the channel's number in the records, of those that have any. */
  curves: Map<number, Uint32Array>;
  scans: { lines: number; firstPulse: number }[];
  /** Whether any frame marker came, and whether one came before the first line. */
  hasFrameMarker: boolean;
  startsWithFrameMarker: boolean;
  maxLineRecords: number;
  checkpoints: Checkpoint[];
}

const CHUNK_RECORDS = 2 ** 18;
/** Frames whose size is a power of two would all compete for the same lines of the cache. */
const FRAME_PADDING = 17 * 16;

interface Pass {
  /** Before each chunk. Returning false ends the pass. */
  goesOn(offset: number): boolean;
  /** Reads up to the next marker, and returns how many records that is. */
  read(records: Counts): number;
  mark(markers: number, pulse: number): void;
}

async function runPass(
  workspace: Workspace,
  { source, layout, markerShift }: Records,
  cursor: RecordCursor,
  start: number,
  pass: Pass,
): Promise<void> {
  const chunk = workspace.allocate(Uint32Array, CHUNK_RECORDS);
  const pulsesPerOverflow = 2 ** layout.pulseBits;
  for (let at = start; at < source.size && pass.goesOn(at); at += 4 * CHUNK_RECORDS) {
    const length = Math.min(CHUNK_RECORDS, (source.size - at) / 4);
    const bytes = await readExactly(source, at, 4 * length, "its records");
    workspace.write({ ...chunk, type: Uint8Array, length: bytes.length }, bytes);
    for (let next = 0; next < length; next++) {
      next += pass.read(subBlock(chunk, next, length - next));
      if (next === length) break;
      const record = workspace.view(chunk)[next];
      const pulse = cursor.overflows * pulsesPerOverflow + (record % pulsesPerOverflow);
      pass.mark((record >>> markerShift) & 0xf, pulse);
    }
  }
}

function curvesIn(workspace: Workspace, counts: Counts, { binBits, photonKeys }: RecordLayout) {
  const bins = 2 ** binBits;
  const empty = workspace.zeros(Uint8Array, 4 * bins);
  const curves = new Map<number, Uint32Array>();
  for (let channel = 0; channel * bins < photonKeys; channel++) {
    const curve = subBlock(counts, channel * bins, bins);
    if (!bytesEqual(workspace, empty, { ...empty, pointer: curve.pointer }))
      curves.set(channel, workspace.copyOut(curve));
  }
  return curves;
}

/** With a `raster`, only the photons within its rows are counted. */
export function surveyRecords(records: Records, raster?: ScanMarkers): Promise<RecordCounts> {
  return withWorkspace(async (workspace) => {
    const cursor = new RecordCursor(workspace, records.layout);
    const counts = workspace.zeros(Uint32Array, records.layout.photonKeys + 1);
    const position: ScanPosition = { scan: -1, row: -1 };
    const survey: Omit<RecordCounts, "curves"> = {
      scans: [],
      hasFrameMarker: false,
      startsWithFrameMarker: false,
      maxLineRecords: 0,
      checkpoints: [],
    };
    let lineRecords = 0;
    await runPass(workspace, records, cursor, 0, {
      goesOn(offset) {
        survey.checkpoints.push({ offset, overflows: cursor.overflows, position: { ...position } });
        return true;
      },
      read(part) {
        const count = cursor.count(
          part,
          !raster || isInImage(position, raster) ? counts : undefined,
        );
        if (position.linePulse !== undefined) lineRecords += count;
        return count;
      },
      mark(markers, pulse) {
        if (!raster) return;
        const wasMarked = position.framePulse !== undefined;
        const line = passMarkers(position, raster, markers, pulse);
        survey.hasFrameMarker ||= position.framePulse !== undefined;
        if (!line) return;
        if (survey.scans.length === 0)
          survey.startsWithFrameMarker = wasMarked && position.framePulse === undefined;
        requireAtMost(MAX_SCANS, line.scan + 1, "scans or more");
        (survey.scans[line.scan] ??= { lines: 0, firstPulse: line.firstPulse }).lines++;
        survey.maxLineRecords = Math.max(survey.maxLineRecords, lineRecords);
        lineRecords = 0;
      },
    });
    requireAtMost(MAX_LINE_RECORDS, survey.maxLineRecords, "records in one line");
    return { ...survey, curves: curvesIn(workspace, counts, records.layout) };
  });
}

export interface FrameRequest {
  /** As the records number it. */
  channel: number;
  bins: number;
  summed: number;
  scans: ScanRange;
}

/** A line's photons are kept until its end is known, and then spread evenly between its markers. */
export function histogramRecords(
  records: Records,
  raster: ScanMarkers,
  { checkpoints, maxLineRecords }: RecordCounts,
  { channel, bins, summed, scans }: FrameRequest,
): Promise<Uint32Array> {
  const { width, height } = raster;
  const frames = Math.ceil(bins / summed);
  const pixels = width * height;
  const frameStride = pixels + FRAME_PADDING;
  const last = scans.first + scans.count - 1;
  // The line in progress at a checkpoint may be the next scan's first.
  const isEarly = ({ position: { scan, linePulse } }: Checkpoint) =>
    scan + (linePulse === undefined ? 0 : 1) < scans.first;
  const start = checkpoints.findLast(isEarly) ?? checkpoints[0];
  const position = { ...start.position };
  return withWorkspace(async (workspace) => {
    const cursor = new RecordCursor(workspace, records.layout, start.overflows);
    const photons = workspace.allocate(Uint32Array, 2 * (maxLineRecords + CHUNK_RECORDS + 1));
    const sweep = columnsInTime(raster);
    const back = raster.isBidirectional ? sweep.toReversed() : sweep;
    const sweeps = [sweep, back].map((columns) => workspace.copyIn(columns));
    const frameStarts = workspace.copyIn(
      new Uint32Array(2 ** records.layout.binBits).map(
        (_, bin) => Math.min(Math.floor(bin / summed), frames - 1) * frameStride,
      ),
    );
    const stack = workspace.zeros(Uint32Array, frames * frameStride);
    await runPass(workspace, records, cursor, start.offset, {
      // A line that is longer than any of the survey's never ends.
      goesOn: () => position.scan <= last && cursor.collected <= maxLineRecords,
      read: (part) =>
        position.linePulse === undefined || cursor.collected > maxLineRecords
          ? cursor.count(part)
          : cursor.collect(part, photons, channel),
      mark(markers, pulse) {
        const line = passMarkers(position, raster, markers, pulse);
        if (!line) return;
        const { scan, row, firstPulse, pulses } = line;
        if (scan >= scans.first && scan <= last && row < height && pulses > 0) {
          const placement = { firstPulse, pulses, columns: sweeps[row % 2], frameStarts };
          const collected = subBlock(photons, 0, 2 * cursor.collected);
          placePhotons(workspace, subBlock(stack, row * width), collected, placement);
        }
        cursor.forgetCollected();
      },
    });
    const counts = workspace.view(stack);
    for (let frame = 1; frame < frames; frame++)
      counts.copyWithin(frame * pixels, frame * frameStride, frame * frameStride + pixels);
    return workspace.takeOut(subBlock(stack, 0, frames * pixels));
  });
}
