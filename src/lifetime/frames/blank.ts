import { LumitauError } from "../../core/errors.js";
import type { Stack } from "../../core/images.js";
import { option, words } from "../../core/message.js";
import { allocatePlane } from "../../wasm/lifetime/project.js";
import { cleanFrame } from "../../wasm/lifetime/resample.js";
import type { Compute } from "../../workers/compute.js";
import { checkStack, requireSameSize } from "../check.js";
import { restoreFloor } from "./floor.js";
import type { Frames } from "./frames.js";

/** The frames less the blank's, and NaN where they are clipped. The dark level cancels. */
export async function subtractBlank(
  { workspace, pacer }: Compute,
  { stack, used, ceiling }: Frames,
  blank: Stack,
): Promise<Frames> {
  checkStack(blank, [option("blank")]);
  requireSameSize(blank, stack, [option("blank")]);
  if (blank.frames !== stack.frames) {
    const fault = `has ${blank.frames} frames, but the stack has ${stack.frames}. They must match.`;
    throw new LumitauError("invalid-input", words`${option("blank")} ${fault}`);
  }
  const restored = restoreFloor(blank) ?? blank;
  const count = stack.width * stack.height;
  const data = new Float32Array(stack.data.length);
  for (const frame of used) {
    workspace.scope(() => {
      const [values, level] = [stack, restored].map((source) => {
        const plane = allocatePlane(workspace, count);
        workspace.view(plane).set(source.data.subarray(frame * count, (frame + 1) * count));
        return plane;
      });
      cleanFrame(workspace, values, level, { ceiling, gain: 1, offset: 0 });
      data.set(workspace.view(values), frame * count);
    });
    await pacer.checkpoint();
  }
  return { stack: { ...stack, data }, used, dark: 0, ceiling: Infinity };
}
