import { LumitauError } from "../../core/errors.js";
import { significant } from "../../core/numbers.js";
import type { Problem } from "./problem.js";
import { brief } from "../setup/wording.js";

/** The memory that one job may plan to use. */
const MAX_BYTES = 4 * 2 ** 30;
/** What a node takes in the problem and in a solver with its adjoint, on two threads. */
const BYTES_PER_NODE = 1000;
/** The most values in a table of curves, of traces, or of the weights between them. */
const MAX_TABLE_VALUES = 2 ** 26;

/** Refuses a grid that cannot fit, with a spacing that would. `extraBytesPerNode` are the caller's own. */
export function requireRoom(
  { setup, lengthUnitMm, grid }: Pick<Problem, "setup" | "lengthUnitMm" | "grid">,
  extraBytesPerNode = 0,
): void {
  const maxNodes = MAX_BYTES / (BYTES_PER_NODE + extraBytesPerNode);
  if (grid.nodeCount <= maxNodes) return;
  const size = grid.sizeMm.slice(0, grid.dimensions).map((mm) => mm / lengthUnitMm);
  const nodesAt = (spacing: number) =>
    size.reduce((nodes, side) => nodes * Math.ceil(side / spacing + 0.5), 1);
  let spacing = grid.spacingMm / lengthUnitMm;
  while (nodesAt(spacing) > maxNodes) spacing = significant(1.06 * spacing, 2);
  throw new LumitauError(
    "too-large",
    `A grid of ${grid.shape.slice(0, grid.dimensions).join(" × ")} nodes needs about ${brief((4 * grid.nodeCount) / maxNodes)} GiB, and the limit is 4 GiB. Use a domain.spacing of ${spacing} ${setup.units.length} or more.`,
  );
}

/** Refuses a table that cannot fit. Each side is a count with its name, such as `[240, "pairs"]`. */
export function requireTable(
  rows: [number, string],
  columns: [number, string],
  remedy: string,
): void {
  if (rows[0] * columns[0] <= MAX_TABLE_VALUES) return;
  throw new LumitauError(
    "too-large",
    `This job has ${rows.join(" ")} and ${columns.join(" ")}, and their product may be at most ${MAX_TABLE_VALUES}. ${remedy}`,
  );
}
