// The Python peers: their times, and how far their results are from lumitau's.
import { readFileSync } from "node:fs";
import { max, median } from "d3-array";
import { estimateOxygen, simulateCurves } from "lumitau";
import { retinaPhantom } from "../src/lifetime/phantoms/index.js";
import { inPython, scratch } from "./hosts.js";
import { OXYGEN_SETTINGS, retinaStack, SQUARE } from "./inputs.js";
import { agreement } from "./report.js";

export interface Peer {
  name: string;
  /** Undefined if it is not installed. */
  seconds?: number;
  agreement?: string;
}

const WINDOW_REACH = 6;
const bytesOf = (path: string) => Uint8Array.from(readFileSync(path)).buffer;

export async function rlsPeer(library: "scipy" | "opencv"): Promise<Peer> {
  const [name, module] = library === "scipy" ? ["SciPy rls", "scipy"] : ["OpenCV rls", "cv2"];
  const stack = retinaStack();
  const { width, height } = stack;
  const output = scratch("po2.f32");
  const seconds = inPython(
    module,
    "rls.py",
    library,
    scratch("stack.u16", stack.data),
    width,
    height,
    output,
  );
  if (seconds === undefined) return { name };

  const theirs = new Float32Array(bytesOf(output));
  const ours = (await estimateOxygen(stack, { ...OXYGEN_SETTINGS, method: "rls" })).po2.data;
  // SciPy pads with zeros where lumitau mirrors, and outside the vessels there is only noise.
  const isInside = (at: number, size: number) => at >= WINDOW_REACH && at < size - WINDOW_REACH;
  const differences = [...retinaPhantom().labels.data].flatMap((label, i) =>
    label > 0 && isInside(i % width, width) && isInside(Math.floor(i / width), height)
      ? [Math.abs(ours[i] - theirs[i])]
      : [],
  );
  return { name, seconds, agreement: agreement(median(differences) ?? NaN, 0.01, " mmHg") };
}

/** `lifetimesUs` are lumitau's for the same table. They differ by noise, since the peer weighs bins alike. */
export function decaysPeer(table: string, lifetimesUs: readonly number[]): Peer {
  const [name, output] = ["SciPy's `curve_fit` loop", scratch("lifetimes.f64")];
  const seconds = inPython("scipy", "decays.py", table, output);
  if (seconds === undefined) return { name };
  const ratios = new Float64Array(bytesOf(output)).map((theirs, i) => lifetimesUs[i] / theirs);
  return { name, seconds, agreement: agreement(Math.abs((median(ratios) ?? NaN) - 1), 0.005) };
}

export async function forwardPeer(): Promise<Peer> {
  const name = "SciPy forward";
  const output = scratch("curves.f64");
  const seconds = inPython(
    "scipy",
    "forward.py",
    scratch("square.json", JSON.stringify(SQUARE)),
    output,
  );
  if (seconds === undefined) return { name };

  const theirs = new Float64Array(bytesOf(output));
  // The peer's steps are the implicit solver's, so that is what it must agree with.
  const { pairs, timesNs, values } = await simulateCurves(SQUARE, { solver: "implicit" });
  const [count, fibres] = [timesNs.length, SQUARE.optodes?.length ?? 0];
  const errors = pairs.map(({ source, detector }, index) => {
    const ours = values.subarray(index * count, (index + 1) * count);
    const start = ((source - 1) * fibres + detector - 1) * count;
    return (
      Math.max(...ours.map((value, i) => Math.abs(value - theirs[start + i]))) / Math.max(...ours)
    );
  });
  return { name, seconds, agreement: agreement(max(errors) ?? NaN, 1e-3, " of the peak") };
}
