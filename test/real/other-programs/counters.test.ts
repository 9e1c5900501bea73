import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { openSeries } from "../../../src/io/index.js";
import { folderWith } from "../../support/command.js";
import { buildPtu, buildSdt, scanEvents, T3_TYPES } from "../../support/counter-files.js";
import { sourcesAt } from "../../support/disk.js";
import { dataPath } from "../../support/shared-data.js";
import { hasPython, runPython } from "./programs.js";

const MEASURED = [
  "cdse-dots.phu",
  "hydraharp-beads.ptu",
  "hydraharp-point.ptu",
  "leica-hazelnut.ptu",
  ...readdirSync(dataPath("counters")).filter((name) => name.endsWith(".sdt")),
];

/** The variants that no measured file has. */
function writeVariants(folder: string): void {
  const size = { width: 6, height: 4 };
  const photonsAt = (scan: number, x: number, y: number) => [
    { channel: 2, bin: 0 },
    { channel: 1, bin: scan + x + 3 * y },
  ];
  for (const [name, type] of Object.entries(T3_TYPES)) {
    for (const isBidirectional of [false, true]) {
      const events = scanEvents({
        ...size,
        scans: 3,
        pixelPulses: 9000,
        isBidirectional,
        photonsAt,
      });
      const tags = { ImgHdr_BiDirect: BigInt(isBidirectional) };
      const bytes = buildPtu(events, {
        ...size,
        type,
        binWidthSeconds: 1e-9,
        periodSeconds: 2e-8,
        tags,
      });
      writeFileSync(
        join(folder, `${name}, ${isBidirectional ? "both ways" : "one way"}.ptu`),
        bytes,
      );
    }
  }
  const counts = Uint32Array.from(range(6 * 4 * 16), (i) => i * i);
  const block = { ...size, counts, bins: 16, binWidthSeconds: 1e-10, content: "image" } as const;
  writeFileSync(join(folder, "oblong.sdt"), buildSdt([block, { ...block, compressed: true }]));
}

const available = hasPython("sdtfile, ptufile");

describe.runIf(available)("sdtfile and ptufile", () => {
  if (!available) return;
  const folder = folderWith();
  for (const name of MEASURED) copyFileSync(dataPath(`counters/${name}`), join(folder, name));
  writeVariants(folder);
  runPython("read_counters.py", folder);

  test.each(readdirSync(folder).filter((name) => name.endsWith(".counts")))("%s", async (name) => {
    const [, file, channel] = /^(.*)\.(\d+)\.counts$/.exec(name) ?? [];
    const options = { channel: Number(channel), bins: 2 ** 16 };
    const series = await openSeries(sourcesAt(join(folder, file)), options);
    const { data, width, height } = await series.readPoint(0);
    const theirs = new Uint32Array(Uint8Array.from(readFileSync(join(folder, name))).buffer);
    for (let at = 0; at < theirs.length; at += 3)
      data[theirs[at] * width * height + theirs[at + 1]] -= theirs[at + 2];
    let differing = 0;
    for (let i = 0; i < data.length; i++) if (data[i] !== 0) differing++;
    // ptufile rounds a pixel's time to whole pulses, which moves a few photons to the next column.
    const tolerance = file === "hydraharp-beads.ptu" ? 0.002 : 0;
    expect(differing).toBeLessThanOrEqual((tolerance * theirs.length) / 3);
  });
});
