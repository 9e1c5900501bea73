import { readFileSync } from "node:fs";
import { join } from "node:path";
import { batchFiles } from "../files.js";
import { commandSeconds, inChromium, inNode, scratch } from "../hosts.js";
import { agreement, duration, printTable, times } from "../report.js";
import type { Measurement, Request } from "../scenarios.js";

async function batch(rows: number, workers: number): Promise<Measurement> {
  const flags = [
    ...batchFiles(rows),
    "--out",
    scratch(`batch-${rows}`),
    "--workers",
    String(workers),
  ];
  const seconds = await commandSeconds(["oxygen", ...flags], 20);
  return { seconds, digest: readFileSync(join(scratch(`batch-${rows}`), "regions.csv"), "utf8") };
}

export async function workers(): Promise<void> {
  const row = printTable("Workers", ["Job", "Where", "One", "Two", "Speed-up", "Difference"]);
  type Host = (workers: number) => Measurement | Promise<Measurement | undefined>;
  const compare = async (title: string, where: string, host: Host) => {
    const [one, two] = [await host(1), await host(2)];
    if (!one || !two) return row(title, `skipped: no ${where}`);
    const difference = agreement(one.digest === two.digest ? 0 : Infinity, 0);
    row(
      title,
      where,
      duration(one.seconds),
      duration(two.seconds),
      times(one.seconds / two.seconds),
      difference,
    );
  };

  for (const rows of [24, 72]) {
    await compare(`A batch of ${rows} stacks`, "Node", (count) => batch(rows, count));
  }
  const cases: [string, Request][] = [
    ["`edge`, 4096×4096×10", { job: "edge", size: [4096, 4096], seconds: 6 }],
    ["Reconstruction, 31×31×16", { job: "slab" }],
    ["Reconstruction, 49×49×25, 20 steps", { job: "fineSlab" }],
    ["`rls`, 600×485×10 (too small for workers)", { job: "rls", seconds: 3 }],
  ];
  for (const [title, request] of cases) {
    await compare(title, "Node", (count) => inNode({ ...request, workers: count }));
    await compare(title, "Chromium", (count) => inChromium({ ...request, workers: count }));
  }
}
