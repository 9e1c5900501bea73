import { inflateSync } from "node:zlib";
import { finiteExtremes, selectQuantiles } from "../../../src/wasm/quantiles.js";
import * as raster from "../../../src/wasm/raster.js";
import type { Workspace } from "../../../src/wasm/workspace.js";
import { randomValues, type KernelCase } from "../kernel-case.js";

type Versions = [kernel: () => ArrayLike<number>, plain: () => ArrayLike<number>];

/** A case on a noisy map with holes, whose two versions return their results. */
function mapCase(
  name: string,
  tolerance: number,
  versions: (workspace: Workspace, values: Float32Array, width: number, height: number) => Versions,
): KernelCase {
  return {
    name,
    tolerance,
    prepare(workspace, size) {
      const [width, height] = size === "test" ? [37, 11] : [600, 485];
      const values = Float32Array.from(randomValues(width * height, 1), (value, index) =>
        index % 7 === 0 || index % width > width - 5 ? NaN : value,
      );
      const [kernel, plain] = versions(workspace, values, width, height);
      const results: ArrayLike<number>[] = [];
      return {
        kernel: () => (results[0] = kernel()),
        plain: () => (results[1] = plain()),
        results: () => [results[0], results[1]],
      };
    },
  };
}

const overlap = (index: number, start: number, end: number) =>
  Math.max(0, Math.min(index + 1, end) - Math.max(index, start));

const binOf = (value: number, bins: number) =>
  Math.abs(value) <= 0.9 ? Math.floor(((value + 0.9) / 1.8) * bins) : NaN;

export const cases: KernelCase[] = [
  mapCase("addEdges and paintCoverage", 0.005, (workspace, _, width, height) => {
    // All that lies under a sloping line, which leaves the picture on both sides.
    const heightAt = (x: number) => 1.3 + (0.6 * height * x) / width;
    const [left, right, foot] = [-4.5, width + 3, 2 * height];
    const corners = [left, heightAt(left), right, heightAt(right), right, foot, left, foot];
    const edges = workspace.copyIn(
      Float64Array.from({ length: 16 }, (_, i) => corners[(2 * (i >> 2) + (i % 4)) % 8]),
    );
    const pixels = workspace.allocate(Uint32Array, width * height);
    const box = { left: 0, top: 0, width, height };
    const covered = (pixel: number) => {
      const [x, y] = [pixel % width, Math.floor(pixel / width)];
      let area = 0;
      for (let step = 0.5; step < 16; step++) area += overlap(y, heightAt(x + step / 16), foot);
      return (255 * area) / 16;
    };
    return [
      () => {
        workspace.view(pixels).fill(0);
        raster.fillEdges(workspace, { pixels, width, height }, box, edges, 255);
        return workspace.view(pixels);
      },
      () => new Float64Array(width * height).map((_, pixel) => covered(pixel)),
    ];
  }),
  mapCase("resampleRow", 1e-4, (workspace, values, width, height) => {
    const rows = workspace.copyIn(values);
    const out = workspace.allocate(Float32Array, Math.round(width / 2.7));
    const [top, bottom, step] = [0.4, height - 0.3, width / out.length];
    const average = (column: number) => {
      let [sum, weight] = [0, 0];
      for (let y = 0; y < height; y++) {
        for (let x = Math.floor(column * step); x < (column + 1) * step; x++) {
          if (!Number.isFinite(values[y * width + x])) continue;
          const area = overlap(y, top, bottom) * overlap(x, column * step, (column + 1) * step);
          sum += area * values[y * width + x];
          weight += area;
        }
      }
      return weight >= 0.5 * step * (bottom - top) ? sum / weight : NaN;
    };
    const columns = raster.columnShares(workspace, width, out.length);
    return [
      () => (
        raster.resampleRow(workspace, out, rows, columns, { top, bottom }),
        workspace.view(out)
      ),
      () => new Float64Array(out.length).map((_, column) => average(column)),
    ];
  }),
  mapCase("colourValues", 0, (workspace, values) => {
    const colours = Uint32Array.from({ length: 257 }, (_, level) => 1000 + 3 * level);
    const [block, table] = [workspace.copyIn(values), workspace.copyIn(colours)];
    const pixels = workspace.allocate(Uint32Array, values.length);
    const level = (value: number) =>
      Math.max(0, Math.min(255, Math.floor(256 * Math.fround(value + 0.5))));
    return [
      () => {
        raster.colourValues(workspace, pixels, block, [-0.5, 0.5], table);
        return workspace.view(pixels);
      },
      () => values.map((value) => colours[Number.isNaN(value) ? 256 : level(value)]),
    ];
  }),
  mapCase("compressRaster, inflated by zlib", 0, (workspace, values, width, height) => {
    const colours = Uint32Array.from(values, (value) => 123457 * Math.round(40 * value));
    colours.copyWithin(3 * width, 2 * width, 3 * width);
    const pixels = workspace.copyIn(colours);
    const plain = () => {
      const out = new Uint8Array((1 + 3 * width) * height);
      for (let y = 0, offset = 0; y < height; y++) {
        const row = colours.subarray(y * width, (y + 1) * width);
        const repeats = row.every((colour, x) => colour === colours[(y - 1) * width + x]);
        out[offset++] = repeats ? 2 : 0;
        for (const colour of row) {
          for (let shift = 0; shift < 24; shift += 8) out[offset++] = repeats ? 0 : colour >> shift;
        }
      }
      return out;
    };
    return [() => inflateSync(raster.compressRaster(workspace, { pixels, width, height })), plain];
  }),
  mapCase("selectQuantiles", 0, (workspace, values) => {
    const shares = [0, 0.01, 0.3, 0.5, 0.99, 1];
    return [
      () => selectQuantiles(workspace, values, shares).quantiles,
      () => {
        const sorted = values.filter(Number.isFinite).sort();
        return shares.map((share) => sorted[Math.round(share * (sorted.length - 1))]);
      },
    ];
  }),
  mapCase("finiteExtremes", 0, (workspace, values) => {
    const finite = () => values.filter(Number.isFinite);
    return [
      () => finiteExtremes(workspace, values),
      () => [Math.min, Math.max].map((pick) => finite().reduce((a, b) => pick(a, b))),
    ];
  }),
  mapCase("countValues", 0, (workspace, values) => {
    const [block, counts] = [workspace.copyIn(values), workspace.zeros(Uint32Array, 13)];
    const plainCounts = new Float64Array(13);
    return [
      () => (raster.addToHistogram(workspace, counts, block, [-0.9, 0.9]), workspace.view(counts)),
      () => (values.forEach((value) => plainCounts[binOf(value, 13)]++), plainCounts),
    ];
  }),
  mapCase("gatherValues", 0, (workspace, values) => {
    const block = workspace.copyIn(values);
    const indices = Uint32Array.from({ length: 99 }, (_, index) => 5 * index);
    return [
      () =>
        workspace.scope(() => workspace.copyOut(raster.gatherValues(workspace, block, indices))),
      () => Array.from(indices, (index) => values[index] ?? NaN),
    ];
  }),
  mapCase("polarToCartesian", 1e-5, (workspace, radii) => {
    const degrees = Float32Array.from(randomValues(radii.length, 2, -400, 400));
    const [x, y] = [workspace.copyIn(radii), workspace.copyIn(degrees)];
    const join = (first: Float32Array, second: Float32Array) => {
      const both = new Float32Array(2 * radii.length);
      both.set(first);
      both.set(second, radii.length);
      return both;
    };
    const along = (wave: (radians: number) => number) =>
      radii.map((radius, index) => radius * wave((degrees[index] * Math.PI) / 180));
    return [
      () => {
        workspace.write(x, radii);
        workspace.write(y, degrees);
        raster.polarToCartesian(workspace, x, y);
        return join(workspace.view(x), workspace.view(y));
      },
      () => join(along(Math.cos), along(Math.sin)),
    ];
  }),
  mapCase("logDensity", 1e-6, (workspace, xs) => {
    const ys = xs.toReversed();
    const range = [-0.9, 0.9] as const;
    const x = { values: workspace.copyIn(xs), range, bins: 13 };
    const y = { values: workspace.copyIn(ys), range, bins: 7 };
    return [
      () => raster.logDensity(workspace, x, y),
      () => {
        const counts = new Float64Array(13 * 7);
        xs.forEach((value, index) => counts[13 * binOf(ys[index], 7) + binOf(value, 13)]++);
        return counts.map(Math.log10);
      },
    ];
  }),
];
