// The benchmark's inputs as files, for the command.
import { encodeTiff, formatCurves } from "lumitau/io";
import { scratch } from "./hosts.js";
import { measure, retinaStack, SQUARE, THREE_DISCS } from "./inputs.js";

export const OXYGEN_FLAGS =
  "--frequency 1600Hz --phase-offset 0 --tau0 637us --kq 381 --dark 1500".split(" ");

export function stackFile(name: string, width?: number, height?: number): string {
  const { frames, ...image } = retinaStack(width, height);
  return scratch(name, encodeTiff({ ...image, depth: frames }));
}

/** The arguments of `dot reconstruct`. */
export async function threeDiscsFiles(): Promise<string[]> {
  const { curves, reference } = await measure(SQUARE, THREE_DISCS, 0.25);
  return [
    scratch("setup.json", JSON.stringify(SQUARE)),
    scratch("counts.csv", formatCurves(curves)),
    "--reference",
    scratch("reference.csv", formatCurves(reference)),
  ];
}
