// The job of convolution.c, on the same numbers, by the convolveRows kernel.
import { allocateImage, prepareConvolution } from "../../src/wasm/smoothing/linear.js";
import type { Workspace } from "../../src/wasm/workspace.js";

const SIZE = { width: 600, height: 485 };
const DISTANCES = [0, 1, 2, 3, 4, 5, 6];

export function prepare(workspace: Workspace): { run(): void; checksum(): number } {
  const [source, out] = [allocateImage(workspace, SIZE), allocateImage(workspace, SIZE)];
  const values = Float32Array.from({ length: source.length }, (_, i) => ((i * 7919) % 1009) / 1009);
  workspace.write(source, values);
  const window = DISTANCES.map((y) => DISTANCES.map((x) => 1 / (1 + y * y + 2 * x * x)));
  const convolve = prepareConvolution(workspace, SIZE, window);
  return {
    run: () => convolve(out, source),
    checksum: () => workspace.view(out).reduce((sum, value) => sum + value, 0),
  };
}
