import { LumitauError } from "../../core/errors.js";
import type { Remarks } from "../../core/finding.js";
import { Findings } from "../../core/findings.js";
import type { Stack } from "../../core/images.js";
import { Pacer, type RunOptions } from "../../core/run.js";
import { addScaledPlane } from "../../wasm/lifetime/resample.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import { selectQuantiles } from "../../wasm/quantiles.js";
import { withWorkspace, type Workspace } from "../../wasm/workspace.js";
import { checkStack } from "../check.js";
import { FULL_SCALES, withFloorRestored } from "../frames/clipping.js";
import { framesOf, readWindow, type Frames } from "../frames/frames.js";
import { MESSAGES } from "../messages.js";
import type { AcquisitionOptions } from "../options.js";

/** The settings of `sumStacks`. */
export type SumOptions = Pick<AcquisitionOptions, "dark" | "saturation"> & RunOptions;

const shapeOf = ({ width, height, frames }: Stack) => `${width}×${height}×${frames}`;

function addFrames(workspace: Workspace, sum: Float32Array, frames: Frames): void {
  const { width, height } = frames.stack;
  const count = width * height;
  for (const frame of frames.used) {
    workspace.scope(() => {
      const part = sum.subarray(frame * count, (frame + 1) * count);
      const total = allocatePlane(workspace, count);
      const { values } = readWindow(workspace, frames, frame, { column: 0, row: 0, width, height });
      workspace.view(total).set(part);
      addScaledPlane(workspace, total, values, 1);
      part.set(workspace.view(total));
    });
  }
}

/**
 * Sums repeated acquisitions, frame by frame and without aligning them. The dark level stays in the
 * sum once, so the estimate takes the same `dark`. A value that is clipped in any of them becomes
 * NaN, so the estimate takes no `saturation`.
 *
 * @example
 * const stack = await sumStacks([first, second], { dark: 100 });
 */
export function sumStacks(
  stacks: Iterable<Stack> | AsyncIterable<Stack>,
  options: SumOptions = {},
): Promise<Stack<Float32Array> & Remarks> {
  return withWorkspace(async (workspace) => {
    const [findings, pacer] = [new Findings(MESSAGES), new Pacer(options)];
    const { dark, saturation } = options;
    let sum: Stack<Float32Array> | undefined;
    for await (const stack of stacks) {
      checkStack(stack, "A stack to sum");
      if (sum && shapeOf(sum) !== shapeOf(stack)) {
        const fault = `Stacks of ${shapeOf(sum)} and ${shapeOf(stack)} cannot be summed.`;
        throw new LumitauError("invalid-input", fault);
      }
      // A sum would hide both ends of the camera's range.
      const taken = framesOf(workspace, stack, { dark: sum && dark, saturation });
      const [top] = selectQuantiles(workspace, stack.data, [1]).quantiles;
      const ceiling = saturation === undefined && FULL_SCALES.includes(top) ? top : taken.ceiling;
      if (top >= ceiling) findings.warn("summed-values-clipped", { counts: ceiling });
      const { width, height, frames } = stack;
      sum ??= { data: new Float32Array(stack.data.length), width, height, frames };
      addFrames(workspace, sum.data, withFloorRestored({ ...taken, ceiling }, findings));
      await pacer.checkpoint();
    }
    if (!sum) throw new LumitauError("invalid-input", "There is no stack to sum.");
    return { ...sum, ...findings.remarks() };
  });
}
