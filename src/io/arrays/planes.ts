// Turns values in a file's own order into frames, row after row.
import { group } from "d3-array";
import type { NumericArray } from "../../core/images.js";
import { subBlock } from "../../wasm/arena.js";
import { gatherPlane } from "../../wasm/codecs.js";
import { withWorkspace } from "../../wasm/workspace.js";
import { allocatePixels, bytesPerValue } from "./pixel-types.js";
import type { ArrayAxis, StoredArray } from "./stored-array.js";

const BAND_BYTES = 2 ** 24;

export interface ImageAxes {
  x: ArrayAxis;
  y: ArrayAxis;
}

/** Whether other axes run between the rows or columns of a plane. */
export function isInterleaved({ x, y }: ImageAxes): boolean {
  return Math.max(x.stride * x.length, y.stride * y.length) > x.length * y.length;
}

/** The planes whose first values are at `offsets`, one after another. */
export async function readPlanes(
  array: StoredArray,
  axes: ImageAxes,
  offsets: readonly number[],
): Promise<NumericArray> {
  const { x, y } = axes;
  const pixels = x.length * y.length;
  const planes = allocatePixels(array.pixelType, offsets.length * pixels);
  if (isInterleaved(axes)) return gatherPlanes(array, axes, offsets, planes);

  // Neighbours are read together, since a compressed chunk may span several planes.
  for (let first = 0, end = 1; first < offsets.length; first = end++) {
    while (offsets[end] === offsets[end - 1] + pixels) end++;
    await array.fill(planes.subarray(first * pixels, end * pixels), offsets[first]);
  }
  if (y.stride < x.stride) await transposePlanes(planes, axes);
  return planes;
}

function transposePlanes(planes: NumericArray, { x, y }: ImageAxes): Promise<void> {
  const layout = { width: x.length, height: y.length, xStride: x.stride, yStride: y.stride };
  return withWorkspace((workspace) => {
    for (let start = 0; start < planes.length; start += x.length * y.length) {
      workspace.scope(() => {
        const stored = workspace.copyIn(planes.subarray(start, start + x.length * y.length));
        planes.set(workspace.view(gatherPlane(workspace, stored, layout)), start);
      });
    }
  });
}

/** Reads each slab of interleaved planes once, in bands along its slowest axis. */
async function gatherPlanes(
  array: StoredArray,
  { x, y }: ImageAxes,
  offsets: readonly number[],
  planes: NumericArray,
): Promise<NumericArray> {
  const outer = y.stride * y.length >= x.stride * x.length ? y : x;
  const slabLength = outer.stride * outer.length;
  const bandSteps = Math.ceil(BAND_BYTES / (outer.stride * bytesPerValue(array.pixelType)));
  const band = allocatePixels(array.pixelType, Math.min(bandSteps, outer.length) * outer.stride);

  for (const [slab, members] of group(offsets.keys(), (i) => Math.floor(offsets[i] / slabLength))) {
    for (let first = 0; first < outer.length; first += bandSteps) {
      const steps = Math.min(bandSteps, outer.length - first);
      const values = band.subarray(0, steps * outer.stride);
      await array.fill(values, slab * slabLength + first * outer.stride);
      const [width, height] = outer === y ? [x.length, steps] : [steps, y.length];
      const layout = { width, height, xStride: x.stride, yStride: y.stride };
      const corner = outer === y ? first * x.length : first;
      await withWorkspace((workspace) => {
        const block = workspace.copyIn(values);
        for (const i of members) {
          workspace.scope(() => {
            const part = gatherPlane(workspace, subBlock(block, offsets[i] % slabLength), layout);
            const target = planes.subarray(i * x.length * y.length + corner);
            copyRows(target, x.length, workspace.view(part), { width, height, stride: width });
          });
        }
      });
    }
  }
  return planes;
}

/** Copies a rectangle whose rows are `stride` apart to one whose rows are `targetStride` apart. */
export function copyRows(
  target: NumericArray,
  targetStride: number,
  source: NumericArray,
  { width, height, stride }: { width: number; height: number; stride: number },
): void {
  if (width === stride && width === targetStride)
    return target.set(source.subarray(0, width * height));
  for (let row = 0; row < height; row++) {
    target.set(source.subarray(row * stride, row * stride + width), row * targetStride);
  }
}
