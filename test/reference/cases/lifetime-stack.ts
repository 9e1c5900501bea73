import { subBlock } from "../../../src/wasm/arena.js";
import {
  allocatePlane,
  copyWeightsIn,
  OVERRUN,
  projectFrames,
  sumPixels,
  sumTiles,
  tallyPixels,
} from "../../../src/wasm/lifetime/project.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

const FRAMES = 10;
const CEILING = 64_000;

/** One band's whole pass, as its kernels make it: the planes, the tally, and the sums of tiles and of a region. */
function passCase(type: Uint16ArrayConstructor | Float32ArrayConstructor): KernelCase {
  return {
    name: `projectFrames, tallyPixels, sumTiles and sumPixels (${type.name})`,
    tolerance: 1e-6,
    prepare(workspace, size) {
      const [width, height, side] = size === "test" ? [19, 11, 8] : [600, 24, 40];
      const count = width * height;
      const tiles = Math.ceil(width / side) * Math.ceil(height / side);
      const region = Uint32Array.from({ length: count >> 3 }, (_, i) => 5 * i);
      const chosen = workspace.copyIn(region);
      const stride = OVERRUN * Math.ceil(count / OVERRUN);
      const data = new type(randomValues(FRAMES * stride, 1, 0, 65_535));
      const rows = [2, 3, 4, 5].map((seed) => Array.from(randomValues(FRAMES, seed)));
      const dark = new Float32Array(randomValues(stride, 6, 50, 150));
      const mask = Float32Array.from({ length: stride }, (_, i) => i % 7);
      const band = {
        values: workspace.copyIn(data as Float32Array),
        stride,
        frames: FRAMES,
        count,
      };
      const inputs = {
        weights: copyWeightsIn(workspace, rows),
        dark: workspace.copyIn(dark),
        ceiling: CEILING,
      };
      const [peaks, ...planes] = [0, 1, 2, 3, 4].map(() => allocatePlane(workspace, count));
      const limits = { peaks, mask: workspace.copyIn(mask), ceiling: CEILING };
      const keep = workspace.allocate(Int16Array, stride);
      const sums = workspace.zeros(Float64Array, FRAMES * (tiles + 1));
      const expected = {
        planes: new Float64Array(4 * count),
        sums: new Float64Array(FRAMES * (tiles + 1)),
        tally: [0],
      };
      let tally = [0];
      const means = (totals: Float64Array) => totals.map((total) => total / count);
      return {
        kernel() {
          projectFrames(workspace, band, inputs, peaks, planes);
          const counted = tallyPixels(workspace, planes[1], limits, keep);
          sumTiles(workspace, band, keep, { width, row: 0, side }, sums);
          sumPixels(
            workspace,
            band,
            { pixels: chosen, first: 0, gate: planes[1] },
            subBlock(sums, FRAMES * tiles),
          );
          tally = Object.values(counted);
        },
        plain() {
          let [usable, clipped, top, pixelsAtTop] = [0, 0, -Infinity, 0];
          for (let i = 0; i < count; i++) {
            let peak = -Infinity;
            for (let frame = 0; frame < FRAMES; frame++)
              peak = Math.max(peak, data[frame * stride + i]);
            for (let row = 0; row < 4; row++) {
              let sum = peak >= CEILING || (row === 1 && !mask[i]) ? NaN : 0;
              for (let frame = 0; frame < FRAMES; frame++)
                sum += rows[row][frame] * (data[frame * stride + i] - dark[i]);
              expected.planes[row * count + i] = sum;
            }
            if (mask[i] && peak >= CEILING) clipped++;
            if (!mask[i] || peak >= CEILING) continue;
            usable++;
            if (peak > top) [top, pixelsAtTop] = [peak, 0];
            if (peak === top) pixelsAtTop++;
            const tile =
              Math.floor(i / width / side) * Math.ceil(width / side) +
              Math.floor((i % width) / side);
            const isChosen = i % 5 === 0 && i < 5 * region.length;
            for (let frame = 0; frame < FRAMES; frame++) {
              expected.sums[FRAMES * tile + frame] += data[frame * stride + i];
              if (isChosen) expected.sums[FRAMES * tiles + frame] += data[frame * stride + i];
            }
          }
          expected.tally = [usable, clipped, top, pixelsAtTop];
        },
        results: () => [
          [
            ...planes.flatMap((plane) => [...workspace.view(plane)]),
            ...tally,
            ...means(workspace.view(sums)),
          ],
          [...expected.planes, ...expected.tally, ...means(expected.sums)],
        ],
      };
    },
  };
}

export const cases: KernelCase[] = [passCase(Uint16Array), passCase(Float32Array)];
