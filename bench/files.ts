// The benchmark's inputs as files, for the command.
import { mkdirSync } from "node:fs";
import { range, transpose } from "d3-array";
import { simulateCurves, type Setup } from "lumitau";
import { encodeTiff, formatCurves } from "lumitau/io";
import { scratch } from "./hosts.js";
import { measure, pointDecays, retinaStack, SQUARE, THREE_DISCS } from "./inputs.js";

export const OXYGEN_FLAGS =
  "--frequency 1600Hz --phase-offset 0 --tau0 637us --kq 381 --dark 1500".split(" ");

export function stackFile(name: string, width?: number, height?: number): string {
  const { frames, ...image } = retinaStack(width, height);
  return scratch(name, encodeTiff({ ...image, depth: frames }));
}

/** The arguments of `oxygen` for a batch. No two rows have the same colour range of their own. */
export function batchFiles(rows: number, width?: number, height?: number): string[] {
  const { frames, ...image } = retinaStack(width, height);
  const stack = encodeTiff({ ...image, depth: frames });
  const lines = range(rows).map(
    (row) => `${scratch(`row-${rows}-${row}.tif`, stack)},${300 + (200 * row) / rows}\n`,
  );
  const manifest = scratch(`batch-${rows}.csv`, `stack,kq\n${lines.join("")}`);
  return ["--manifest", manifest, ...OXYGEN_FLAGS];
}

/** The arguments of `oxygen` for a series of 200×200 points. */
export function seriesFile(points: number): string[] {
  const { frames, data, ...size } = retinaStack(200, 200);
  const all = new Uint16Array(points * data.length);
  for (let point = 0; point < points; point++) all.set(data, point * data.length);
  const path = scratch("series.tif", encodeTiff({ ...size, data: all, depth: points * frames }));
  return [path, "--frames-per-point", String(frames), ...OXYGEN_FLAGS];
}

export function decayTableFile(count: number): string {
  const heading = ["time_us", ...range(count).map((point) => `point ${point + 1}`)];
  const rows = [heading, ...transpose([range(256), ...pointDecays(count)])];
  return scratch(`decays-${count}.csv`, rows.map((row) => `${row.join(",")}\n`).join(""));
}

/** The arguments of `dot fit` for a time course. */
export async function timeCourseFiles(acquisitions: number): Promise<string[]> {
  const setup: Setup = { ...SQUARE, optodes: SQUARE.optodes?.slice(0, 4) };
  const folder = `course-${acquisitions}`;
  mkdirSync(scratch(folder));
  for (let seed = 1; seed <= acquisitions; seed++) {
    const curves = await simulateCurves(setup, { photons: 1e6, seed });
    scratch(`${folder}/t${seed}.csv`, formatCurves(curves));
  }
  return [scratch("course.json", JSON.stringify(setup)), scratch(folder), "--series"];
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
