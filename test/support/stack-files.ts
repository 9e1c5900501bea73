import { encodeTiff } from "../../src/io/index.js";
import { digitise, oxygenScene, renderPhaseStack } from "../../src/lifetime/phantoms/index.js";

/** What `uniformStackFile` was taken with. */
export const STACK_FLAGS =
  "--frequency 1600Hz --phase-offset 0 --tau0 637us --kq 381 --dark 100".split(" ");

/** A TIFF of ten phase steps over a field at one pO2. */
export function uniformStackFile(mmHg: number, width = 64, height = 48): Uint8Array {
  const scene = oxygenScene(width, height, () => ({ mmHg }));
  const { frames, ...image } = digitise(renderPhaseStack(scene, { snrDb: 35, darkCounts: 100 }));
  return encodeTiff({ ...image, depth: frames });
}
