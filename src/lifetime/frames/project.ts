// One pass over the stack: the weighted sums of its frames, and what the field as a whole shows.
import { bisectLeft, range } from "d3-array";
import type { NumericArray } from "../../core/images.js";
import { subBlock, type Floats } from "../../wasm/arena.js";
import {
  allocatePlane,
  copyWeightsIn,
  OVERRUN,
  projectFrames,
  sumPixels,
  sumTiles,
  tallyPixels,
  TILE_UNIT,
  type FrameBand,
  type PixelTally,
} from "../../wasm/lifetime/project.js";
import type { Workspace } from "../../wasm/workspace.js";
import type { Compute } from "../../workers/compute.js";
import type { PhasorPlanes } from "../smoothing/index.js";
import { readWindow, rowBands, type Frames, type PixelWindow } from "./frames.js";
import { merge, type FrameSums } from "./groups.js";
import type { FrameWeights } from "./weights.js";

/** What a pass counts. */
export interface PixelSurvey extends PixelTally {
  /** The usable pixels of each square tile that has any, and of all together. */
  tiles: FrameSums[];
  field: FrameSums;
}

/** The values of a band, over all its frames: few enough to stay in the processor's cache. */
const BAND_VALUES = 1 << 17;
const ROWS_AT_ONCE = 4;
/** Tiles are later grouped by their own noisy values, which biases the groups if they are many. */
const MAX_TILES = 256;

/** The blocks that hold one band after another. */
class Bands {
  readonly #workspace: Workspace;
  readonly #frames: Frames;
  readonly #values: FrameBand["values"];
  readonly #stride: number;
  /** Whether the kernel gets corrected frames, in place of the stack's own values. */
  readonly #corrected: boolean;
  readonly dark: Floats;
  readonly ceiling: number;

  constructor(workspace: Workspace, frames: Frames, pixels: number) {
    const { stack, used, dark } = frames;
    this.#workspace = workspace;
    this.#frames = frames;
    this.#corrected = Boolean(frames.shifts ?? frames.fading);
    this.#stride = OVERRUN * Math.ceil(pixels / OVERRUN + 1);
    const areWords = stack.data instanceof Uint16Array || stack.data instanceof Uint8Array;
    this.#values =
      areWords && !this.#corrected
        ? workspace.allocate(Uint16Array, used.length * this.#stride)
        : workspace.allocate(Float32Array, used.length * this.#stride);
    this.dark = allocatePlane(workspace, pixels);
    workspace.view(this.dark).fill(typeof dark === "number" && !this.#corrected ? dark : 0);
    this.ceiling = this.#corrected ? Infinity : frames.ceiling;
  }

  load(window: PixelWindow): FrameBand {
    const [workspace, values, stride] = [this.#workspace, this.#values, this.#stride];
    const { stack, used, dark } = this.#frames;
    const [start, count] = [window.row * window.width, window.height * window.width];
    if (this.#corrected) {
      for (const [index, frame] of used.entries()) {
        readWindow(
          workspace,
          this.#frames,
          frame,
          window,
          subBlock(values as Floats, index * stride),
        );
      }
    } else {
      const view = workspace.view<NumericArray>(values);
      for (const [index, frame] of used.entries()) {
        const from = frame * stack.width * stack.height + start;
        view.set(stack.data.subarray(from, from + count), index * stride);
      }
      if (typeof dark !== "number")
        workspace.view(this.dark).set(dark.subarray(start, start + count));
    }
    return { values, stride, frames: used.length, count };
  }
}

function addTally(total: PixelTally, band: PixelTally): void {
  total.usable += band.usable;
  total.clipped += band.clipped;
  if (band.top > total.top) Object.assign(total, { top: band.top, pixelsAtTop: 0 });
  if (band.top === total.top) total.pixelsAtTop += band.pixelsAtTop;
}

function inFours<T>(items: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / ROWS_AT_ONCE) }, (_, group) =>
    items.slice(group * ROWS_AT_ONCE, (group + 1) * ROWS_AT_ONCE),
  );
}

/** Fills the planes. `a1` is NaN where a pixel is not finite, clipped, or outside the mask. */
export function project(
  { workspace, pacer }: Compute,
  frames: Frames,
  { weights, mask }: { weights: FrameWeights; mask?: NumericArray },
  planes: PhasorPlanes,
): Promise<PixelSurvey> {
  const { stack, used } = frames;
  const windows = rowBands(stack, BAND_VALUES / used.length);
  const pixels = windows[0].height * stack.width;
  return workspace.scopeAsync(async () => {
    const bands = new Bands(workspace, frames, pixels);
    const { dark, ceiling } = bands;
    const rows = [weights.a0, weights.a1, weights.b1, ...weights.noise];
    const tables = inFours(rows.map((row) => used.map((frame) => row[frame]))).map((group) =>
      copyWeightsIn(workspace, group),
    );
    const targets = inFours([planes.a0, planes.a1, planes.b1, ...planes.noiseImages]);
    const [peaks, spare, inside] = [0, 1, 2].map(() => allocatePlane(workspace, pixels));
    const keep = workspace.allocate(Int16Array, pixels + OVERRUN);
    const { width, height } = stack;
    const side = TILE_UNIT * Math.ceil(Math.sqrt((width * height) / MAX_TILES) / TILE_UNIT);
    const tileCount = Math.ceil(width / side) * Math.ceil(height / side);
    const [sums, darkSums, counts] = [used.length, 1, 1].map((each) =>
      workspace.zeros(Float64Array, each * tileCount),
    );
    const ones = allocatePlane(workspace, pixels);
    workspace.view(ones).fill(1);
    const darkVaries = typeof frames.dark !== "number";
    const total = { usable: 0, clipped: 0, top: -Infinity, pixelsAtTop: 0 };
    for (const [done, window] of windows.entries()) {
      const band = bands.load(window);
      const start = window.row * stack.width;
      const cut = (plane: Floats) => subBlock(plane, start, band.count);
      for (const [group, table] of tables.entries()) {
        const outputs = [...targets[group].map(cut), spare, spare, spare];
        projectFrames(workspace, band, { weights: table, dark, ceiling }, peaks, outputs);
      }
      if (mask) workspace.view(inside).set(mask.subarray(start, start + band.count));
      const limits = { peaks, mask: mask && inside, ceiling };
      addTally(total, tallyPixels(workspace, cut(planes.a1), limits, keep));
      const tiling = { width, row: window.row, side };
      const onePlane = (values: Floats) => ({ ...band, values, frames: 1 });
      sumTiles(workspace, band, keep, tiling, sums);
      sumTiles(workspace, onePlane(ones), keep, tiling, counts);
      if (darkVaries) sumTiles(workspace, onePlane(dark), keep, tiling, darkSums);
      await pacer.checkpoint({ stage: "fitting", done: done + 1, total: windows.length });
    }
    const [all, darks, usable] = [sums, darkSums, counts].map((block) => workspace.view(block));
    const [level] = workspace.view(dark);
    const tiles = range(tileCount)
      .filter((tile) => usable[tile] > 0)
      .map((tile) => {
        const offset = darkVaries ? darks[tile] : level * usable[tile];
        const own = all.subarray(tile * used.length, (tile + 1) * used.length);
        return { pixels: usable[tile], sums: own.map((sum) => sum - offset) };
      });
    return { ...total, tiles, field: merge(tiles, used.length) };
  });
}

/** Each used frame's sum over each set of ascending pixels, but for those where `gate` is NaN. */
export function sumRegions(
  { workspace, pacer }: Compute,
  frames: Frames,
  gate: Floats,
  regions: readonly Uint32Array[],
): Promise<Float64Array[]> {
  const { stack, used } = frames;
  const windows = regions.length > 0 ? rowBands(stack, BAND_VALUES / used.length) : [];
  return workspace.scopeAsync(async () => {
    const bands = new Bands(workspace, frames, (windows[0]?.height ?? 0) * stack.width);
    const blocks = regions.map(() => workspace.zeros(Float64Array, used.length + 1));
    for (const window of windows) {
      const first = window.row * stack.width;
      const band = bands.load(window);
      const dark = { ...band, values: bands.dark, frames: 1 };
      for (const [index, region] of regions.entries()) {
        const [from, to] = [first, first + band.count].map((pixel) => bisectLeft(region, pixel));
        if (from === to) continue;
        workspace.scope(() => {
          const chosen = { pixels: workspace.copyIn(region.subarray(from, to)), first, gate };
          sumPixels(workspace, band, chosen, blocks[index]);
          sumPixels(workspace, dark, chosen, subBlock(blocks[index], used.length));
        });
      }
      await pacer.checkpoint();
    }
    return blocks.map((block) => {
      const sums = workspace.view(block);
      return sums.subarray(0, used.length).map((sum) => sum - sums[used.length]);
    });
  });
}
