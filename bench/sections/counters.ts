import { readFileSync, rmSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { openSeries, type Source } from "lumitau/io";
import { commandPeakBytes, inPython, scratch } from "../hosts.js";
import { agreement, duration, megabytes, printTable, times } from "../report.js";
import { bestSeconds } from "../timing.js";

/** A title, the file, its pixels along a side, a pixel's photons in one scan, and its scans. */
const FILES = [
  [".sdt, compressed, 256×256×256, 300 photons a pixel", "bright.sdt", 256, 300, 0],
  [".sdt, compressed, 512×512×256, 1 photon a pixel", "dim.sdt", 512, 1, 0],
  [".sdt, not compressed, 256×256×256", "plain.sdt", 256, 300, 1],
  [".ptu, 256×256×256, 50 scans, 33 million photons", "scan.ptu", 256, 10, 50],
] as const;

async function readStack(path: string) {
  const file = await open(path);
  const source: Source = {
    name: path,
    size: statSync(path).size,
    async read(offset, length) {
      const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, offset);
      return buffer.subarray(0, bytesRead);
    },
  };
  try {
    return await (await openSeries(source)).readPoint(0);
  } finally {
    await file.close();
  }
}

export async function counters(): Promise<void> {
  const row = printTable("Reading photon counters' files", [
    "File",
    "Time",
    "Peer",
    "Time over the peer's",
    "The same, with the peer's bins put first",
    "Difference",
  ]);
  for (const [title, name, ...scene] of FILES) {
    const [path, result] = [scratch(name), scratch("frames.bin")];
    const peer = name.endsWith(".sdt") ? "sdtfile" : "ptufile";
    const run = (...values: (string | number)[]) => inPython(peer, "counters.py", ...values);
    if (run("write", path, ...scene) === undefined) {
      row(title, "", `skipped: ${peer} is not installed`);
      continue;
    }
    const [asStored = NaN, asFrames = NaN] = [run("read", path), run("read", path, result)];
    const seconds = await bestSeconds(() => readStack(path), 2);
    const { data } = await readStack(path);
    const isSame = readFileSync(result).equals(
      new Uint8Array(data.buffer, data.byteOffset, data.byteLength),
    );
    const ratios = [asStored, asFrames].map((theirs) => times(seconds / theirs));
    row(title, duration(seconds), peer, ...ratios, agreement(isSame ? 0 : 1, 0));
    rmSync(path);
  }

  const large = scratch("large.ptu");
  if (inPython("ptufile", "counters.py", "write", large, 256, 10, 770) === undefined) return;
  const peakBytes = commandPeakBytes(
    "lifetime",
    large,
    "--out",
    scratch("large"),
    "--workers",
    "1",
  );
  console.log(
    `\n\`lifetime\` on a .ptu file of ${megabytes(statSync(large).size)} and 256×256×256 bins peaks at ${megabytes(peakBytes)}.`,
  );
  rmSync(large);
}
