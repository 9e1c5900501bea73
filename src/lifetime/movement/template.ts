// Each frame beside the sum of all the others, both lightly blurred, on one window.
import { allocatePlane } from "../../wasm/lifetime/project.js";
import {
  addScaledPlane,
  allocatePatch,
  filterPlane,
  type Filter,
  type Patch,
} from "../../wasm/lifetime/resample.js";
import type { Workspace } from "../../wasm/workspace.js";
import { copyWindow, readWindow, type Frames, type PixelWindow } from "../frames/frames.js";
import type { Projection } from "../frames/projection.js";
import { cutAt, scatterOf } from "./search.js";

const BLUR = [0.25, 0.5, 0.25];

/** It is a pixel smaller than the window on each side. */
export function blurred(
  workspace: Workspace,
  frames: Frames,
  frame: number,
  window: PixelWindow,
): Patch {
  const result = allocatePatch(workspace, window.width - 2, window.height - 2);
  workspace.scope(() => {
    const source = readWindow(workspace, frames, frame, window);
    const across = allocatePatch(workspace, result.width, window.height);
    filterPlane(workspace, source, { axis: "x", taps: BLUR }, across);
    filterPlane(workspace, across, { axis: "y", taps: BLUR }, result);
  });
  return result;
}

/** A blurred window that is 0 inside the mask and NaN outside it. */
function blank({ compute: { workspace }, frames, mask }: Projection, window: PixelWindow): Patch {
  const inner = {
    column: window.column + 1,
    row: window.row + 1,
    width: window.width - 2,
    height: window.height - 2,
  };
  const plane = allocatePlane(workspace, inner.width * inner.height);
  const values = workspace.view(plane).fill(0);
  if (mask) {
    copyWindow(values, { ...frames.stack, data: mask }, inner);
    values.set(values.map((inside) => (inside ? 0 : NaN)));
  }
  return { ...inner, values: plane };
}

/** Inner products, once the template's own share, which is the frame's gain, is taken out. */
export interface TemplateProducts {
  pixels: number;
  /** Of the template's derivative along a direction, with the frame. */
  withFrame(direction: Direction): number;
  /** Of a derivative along one direction with one along another, each of the template or the frame. */
  between(first: Side, along: Direction, second: Side, across?: Direction): number;
  /** The frame's sum of squares. */
  misfit: number;
}

type Direction = readonly [x: number, y: number];
type Side = "template" | "frame";

function compareWithTemplate(
  workspace: Workspace,
  template: Patch,
  frame: Patch,
  taps: readonly number[],
): TemplateProducts {
  const filters: Filter[] = [
    cutAt(1, 1),
    { axis: "x", taps, row: 1 },
    { axis: "y", taps, column: 1 },
  ];
  const parts = filters.flatMap((filter) =>
    [template, frame].map((patch) => [patch, filter] as const),
  );
  const inner = { width: frame.width - 2, height: frame.height - 2 };
  const { matrix, pixels } = scatterOf(workspace, parts, inner);
  const product = (i: number, j: number) =>
    matrix[i][j] - (matrix[i][0] * matrix[0][j]) / matrix[0][0];
  const mix = (side: Side, [x, y]: Direction, term: (row: number) => number) =>
    side === "template" ? x * term(2) + y * term(4) : x * term(3) + y * term(5);
  return {
    pixels,
    misfit: product(1, 1),
    withFrame: (direction) => mix("template", direction, (i) => product(i, 1)),
    between: (first, along, second, across = along) =>
      mix(first, along, (i) => mix(second, across, (j) => product(i, j))),
  };
}

/**
 * Visits each used frame, with derivatives by the three `taps`. A frame's noise is not its template's,
 * so it cancels in their products. `visit` may change the frame's shift, and later frames see that.
 */
export function compareFrames(
  projection: Projection,
  { frames, window, taps }: { frames: Frames; window: PixelWindow; taps: readonly number[] },
  visit: (frame: number, comparison: TemplateProducts) => void,
): Promise<void> {
  const { workspace, pacer } = projection.compute;
  return workspace.scopeAsync(async () => {
    const sum = blank(projection, window);
    const add = (frame: number, scale: number) => {
      const own = blurred(workspace, frames, frame, window);
      addScaledPlane(workspace, sum.values, own.values, scale);
      return own;
    };
    for (const frame of frames.used) {
      workspace.scope(() => add(frame, 1));
      await pacer.checkpoint();
    }
    for (const frame of frames.used) {
      workspace.scope(() =>
        visit(frame, compareWithTemplate(workspace, sum, add(frame, -1), taps)),
      );
      workspace.scope(() => add(frame, 1));
      await pacer.checkpoint();
    }
  });
}
