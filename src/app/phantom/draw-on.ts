import type { Studio } from "../studio.js";

/** Starts the phantom afresh on a setup file, unless it is drawn on that one already. */
export function drawOn({ change, show }: Studio, source: string): void {
  change("phantom", () => ({ source }));
  show("phantom");
}
