import { LumitauError } from "../../core/errors.js";
import type { NumericArray } from "../../core/images.js";
import { words, type Message } from "../../core/message.js";
import { bytesEqual, clearTransparent, copyBytesIn } from "../../wasm/codecs.js";
import { withWorkspace } from "../../wasm/workspace.js";
import { allocatePixels } from "./pixel-types.js";
import { readPlanes, type ImageAxes } from "./planes.js";
import type { ArrayAxis, StoredArray } from "./stored-array.js";

/**
 * Reads grey planes that were saved in colour. Transparent pixels become 0. If the colours
 * differ, the error ends with `remedy`.
 */
export async function readGreyPlanes(
  array: StoredArray,
  axes: ImageAxes & { colour?: ArrayAxis },
  offsets: readonly number[],
  remedy: Message,
): Promise<NumericArray> {
  const { x, y, colour } = axes;
  if (!colour) return readPlanes(array, axes, offsets);
  const pixels = x.length * y.length;
  const grey = allocatePixels(array.pixelType, offsets.length * pixels);
  for (const [i, offset] of offsets.entries()) {
    const starts = Array.from({ length: colour.length }, (_, c) => offset + c * colour.stride);
    const planes = await readPlanes(array, axes, starts);
    const colours = starts.map((_, c) => planes.subarray(c * pixels, (c + 1) * pixels));
    const opacity = array.hasOpacity ? colours.pop() : undefined;
    await withWorkspace((workspace) => {
      const [first, ...others] = colours.map((plane) => copyBytesIn(workspace, plane));
      if (!others.every((other) => bytesEqual(workspace, first, other))) {
        const fault =
          "This is a colour picture, whose channels are neither frames nor one grey value.";
        throw new LumitauError("ambiguous-input", words`${fault} ${remedy}`);
      }
      const values = workspace.copyIn(colours[0]);
      if (opacity) clearTransparent(workspace, values, workspace.copyIn(opacity));
      grey.set(workspace.view(values), i * pixels);
    });
  }
  return grey;
}
