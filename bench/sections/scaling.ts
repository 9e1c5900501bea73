import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  batchFiles,
  decayTableFile,
  OXYGEN_FLAGS,
  seriesFile,
  stackFile,
  timeCourseFiles,
} from "../files.js";
import { commandPeakBytes, evaluateInNode, inNode, scratch } from "../hosts.js";
import { duration, megabytes, printTable, times } from "../report.js";

const METHODS = ["rls", "edge"] as const;
const SIDE = 4096;

function tenTimesThePixels(): void {
  const row = printTable("From 600×485 to ten times the pixels", ["Method", "Time", "Peak memory"]);
  for (const job of METHODS) {
    const [small, large] = [
      inNode({ job, seconds: 3 }),
      inNode({ job, size: [1897, 1534], seconds: 10 }),
    ];
    row(job, times(large.seconds / small.seconds), times(large.peakBytes / small.peakBytes));
  }
}

async function tenTimesTheInput(): Promise<void> {
  const row = printTable("The command at ten times the input", ["Input", "Time", "Peak memory"]);
  const cases: [string, number, (count: number) => string[] | Promise<string[]>][] = [
    ["points of a series", 20, (count) => ["oxygen", ...seriesFile(count)]],
    ["decays", 4000, (count) => ["lifetime", decayTableFile(count)]],
    ["stacks of a batch", 20, (count) => ["oxygen", ...batchFiles(count, 200, 200)]],
    [
      "acquisitions of a time course",
      200,
      async (count) => ["dot", "fit", ...(await timeCourseFiles(count))],
    ],
  ];
  for (const [index, [title, count, flagsFor]] of cases.entries()) {
    const run = async (size: number) => {
      const flags = [...(await flagsFor(size)), "--out", scratch(`scaled-${index}-${size}`)];
      const start = performance.now();
      const peakBytes = commandPeakBytes(...flags, "--workers", "1");
      return { peakBytes, seconds: (performance.now() - start) / 1000 };
    };
    const [small, large] = [await run(count), await run(10 * count)];
    row(
      `${count} to ${10 * count} ${title}`,
      `${times(large.seconds / small.seconds)}, to ${duration(large.seconds)}`,
      `${times(large.peakBytes / small.peakBytes)}, to ${megabytes(large.peakBytes)}`,
    );
  }
}

function largeJobs(): void {
  const row = printTable("Large jobs, on one core", ["Job", "Time", "Peak memory", "Its bound"]);
  const stack = stackFile("large.tif", SIDE, SIDE);
  const bound = (outputBytes: number) => megabytes(3 * statSync(stack).size + outputBytes);
  for (const job of METHODS) {
    const { seconds, peakBytes } = inNode({ job, size: [SIDE, SIDE] });
    row(
      `\`${job}\`, ${SIDE}×${SIDE}×10`,
      duration(seconds),
      megabytes(peakBytes),
      bound(4 * SIDE * SIDE),
    );
  }
  const [out, start] = [scratch("large"), performance.now()];
  const peakBytes = commandPeakBytes(
    "oxygen",
    stack,
    ...OXYGEN_FLAGS,
    "--out",
    out,
    "--workers",
    "1",
  );
  const seconds = (performance.now() - start) / 1000;
  const written = readdirSync(out).reduce((sum, name) => sum + statSync(join(out, name)).size, 0);
  row("`lumitau oxygen`, the same", duration(seconds), megabytes(peakBytes), bound(written));

  const grids = { largeSimulation: "Simulation", largeSteps: "Two reconstruction steps" };
  for (const job of ["largeSimulation", "largeSteps"] as const) {
    const grid = inNode({ job });
    row(
      `${grids[job]}, 100×100×50, 16 sources`,
      duration(grid.seconds),
      megabytes(grid.peakBytes),
      "2000 MB",
    );
  }
}

function repeatedCalls(): void {
  const row = printTable("Memory in use over many calls", ["Job", "After 100", "After 1100"]);
  for (const job of ["rls", "square"]) {
    const sizes: number[] = evaluateInNode(`
      const [call, sizes] = [await scenarios.prepare({ job: "${job}" }), []];
      for (const count of [100, 1000]) {
        for (let i = 0; i < count; i++) await call();
        // Some garbage is released only after a turn of the event loop.
        for (let turn = 0; turn < 3; turn++) await new Promise((resolve) => setTimeout(resolve, 100)).then(() => gc());
        sizes.push(process.memoryUsage().heapUsed + process.memoryUsage().external);
      }
      return sizes;`);
    row(job, ...sizes.map(megabytes));
  }
}

export async function scaling(): Promise<void> {
  tenTimesThePixels();
  await tenTimesTheInput();
}

export function memory(): void {
  repeatedCalls();
  largeJobs();
}
