// `edge` on a whole map, a tile at a time.
import type { Size } from "../../../core/images.js";
import { subBlock, type Floats } from "../../../wasm/arena.js";
import { allocateImage } from "../../../wasm/smoothing/linear.js";
import { Tile } from "../../../wasm/smoothing/tile.js";
import type { Workspace } from "../../../wasm/workspace.js";
import type { Compute } from "../../../workers/compute.js";
import type { Recorder } from "../../../workers/recorder.js";
import type { Extras, NoiseModel, PhasorPlanes, Smoothed } from "../types.js";
import { blendGently } from "./gentle.js";
import { planEdge } from "./plan.js";
import { poolSharply } from "./sharp.js";

/** The most columns or rows that a tile gives results for. */
const MAX_CORE = 768;
/** Each adds 50 to 100 MB, and the calling thread has to cut and paste for them all. */
const MAX_THREADS = 4;
const SECONDS_A_PIXEL = 1.7e-7;

/** Columns or rows: a tile reads `first` to `end`, and gives results from `from` to `to`. */
type Span = Record<"first" | "end" | "from" | "to", number>;

function split(length: number, overlap: number): Span[] {
  const count = Math.ceil(length / MAX_CORE);
  return Array.from({ length: count }, (_, index) => {
    const [from, to] = [index, index + 1].map((edge) => Math.round((edge * length) / count));
    return { first: Math.max(from - overlap, 0), end: Math.min(to + overlap, length), from, to };
  });
}

/** Fills `part` with a piece of a map, in the layout of a tile, with NaN in the gutters. */
function copyTile(
  map: Float32Array,
  { width }: Size,
  columns: Span,
  rows: Span,
  part: Float32Array,
) {
  const stride = part.length / (rows.end - rows.first);
  for (let row = rows.first, at = 0; row < rows.end; row++, at += stride) {
    part.set(map.subarray(row * width + columns.first, row * width + columns.end), at);
    part.fill(NaN, at + columns.end - columns.first, at + stride);
  }
}

/** `part` starts at the row `rows.from`. */
function paste(
  map: Float32Array,
  { width }: Size,
  columns: Span,
  rows: Span,
  part: Float32Array,
): void {
  const stride = part.length / (rows.to - rows.from);
  for (let row = rows.from, at = -columns.first; row < rows.to; row++, at += stride) {
    map.set(part.subarray(at + columns.from, at + columns.to), row * width + columns.from);
  }
}

function allocateResult(workspace: Workspace, size: Size, extras: Extras): Smoothed {
  const plane = () => allocateImage(workspace, size);
  const result: Smoothed = { a1: plane(), b1: plane() };
  if (extras.a0) result.a0 = plane();
  if (extras.phaseSd) result.phaseSd = plane();
  return result;
}

/** A single row is pooled along itself, as if the next were infinitely far away. */
function aspectOf({ width, height, pixelAspect }: PhasorPlanes): number {
  if (height === 1) return Infinity;
  return width === 1 ? 0 : pixelAspect;
}

/** Buffers for the tiles' inputs. Fresh ones would cost page faults, and linger until collected. */
function bufferStore() {
  const free: Float32Array[] = [];
  return {
    take(length: number): Float32Array {
      const fitting = free.findIndex((buffer) => buffer.length >= length);
      return fitting < 0 ? new Float32Array(length) : free.splice(fitting, 1)[0];
    },
    giveBack: (buffer: Float32Array) => free.push(buffer),
  };
}

export async function smoothKeepingEdges(
  { workspace, pool }: Compute,
  planes: PhasorPlanes,
  noise: NoiseModel,
  strength: number,
  extras: Extras,
): Promise<Smoothed> {
  const plan = planEdge(noise, planes.covariance, aspectOf(planes), strength);
  const places = split(planes.height, plan.reach.y).flatMap((rows) =>
    split(planes.width, plan.reach.x).map((columns) => ({ columns, rows })),
  );
  const result = allocateResult(workspace, planes, extras);
  const outputs: (Floats | undefined)[] = [result.a1, result.b1, result.a0, result.phaseSd];
  const buffers = bufferStore();

  const record = (recorder: Recorder, index: number) => {
    const { columns, rows } = places[index];
    const size = { width: columns.end - columns.first, height: rows.end - rows.first };
    const tile = new Tile(recorder, size, plan.reach);
    const raw = tile.planes(3);
    const buffer = buffers.take(3 * tile.count);
    for (const [order, map] of [planes.a1, planes.b1, planes.a0].entries()) {
      const part = buffer.subarray(order * tile.count, (order + 1) * tile.count);
      copyTile(workspace.view(map), planes, columns, rows, part);
      recorder.write(raw[order], part);
    }
    const pooled = poolSharply(tile, plan, raw);
    blendGently(tile, plan, pooled);
    const [start, length] = [rows.from - rows.first, rows.to - rows.from];
    const pastes = outputs.flatMap((map, order) => {
      if (!map) return [];
      const core = subBlock(pooled.field[order], start * tile.stride, length * tile.stride);
      const read = recorder.read(core);
      return () => paste(workspace.view(map), planes, columns, rows, read());
    });
    return () => {
      for (const finish of pastes) finish();
      buffers.giveBack(buffer);
    };
  };

  const estimatedSeconds = SECONDS_A_PIXEL * planes.width * planes.height;
  await pool.run({
    count: places.length,
    estimatedSeconds,
    maxThreads: MAX_THREADS,
    stage: "smoothing",
    record,
  });
  return result;
}
