import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { ptuFile, sdtFile } from "../counter-files.js";
import { commandPeakBytes, inPython, scratch } from "../hosts.js";
import { agreement, duration, megabytes, printTable, times } from "../report.js";

/** In a process of its own, with the library as it is installed. */
function read(path: string, runs: number): { seconds: number; hash: string; peakBytes: number } {
  const script = `
    import { createHash } from "node:crypto";
    import { openSync, readSync, statSync } from "node:fs";
    import { openSeries } from "lumitau/io";
    const [name, file] = [${JSON.stringify(path)}, openSync(${JSON.stringify(path)})];
    const read = async (offset, length) => {
      const bytes = new Uint8Array(length);
      return bytes.subarray(0, readSync(file, bytes, 0, length, offset));
    };
    let [seconds, data] = [Infinity];
    for (let run = 0; run < ${runs}; run++) {
      const start = process.cpuUsage();
      ({ data } = await (await openSeries({ name, size: statSync(name).size, read })).readPoint(0));
      const { user, system } = process.cpuUsage(start);
      seconds = Math.min(seconds, (user + system) / 1e6);
    }
    const hash = createHash("sha256").update(data).digest("hex");
    console.log(JSON.stringify({ seconds, hash, peakBytes: 1024 * process.resourceUsage().maxRSS }));`;
  const flags = ["--input-type=module", "--eval", script];
  return JSON.parse(execFileSync(process.execPath, flags, { encoding: "utf8" }));
}

export function readers(): void {
  const row = printTable("Photon counters' files into frames, in CPU time", [
    "File",
    "Size",
    "lumitau",
    "Peer",
    "Its time",
    "Time over the peer's",
    "Its time, left pixel by pixel",
    "Difference",
  ]);
  const cases = [
    ["SDT, 512×512×256, compressed, 2 photons a pixel", "sdtfile", 1, () => sdtFile(512, 2, true)],
    [
      "SDT, 256×256×256, compressed, 300 photons a pixel",
      "sdtfile",
      1,
      () => sdtFile(256, 300, true),
    ],
    ["SDT, 256×256×256, not compressed", "sdtfile", 1, () => sdtFile(256, 300, false)],
    ["PTU, 256×256, 1024 bins summed to 256", "ptufile", 4, () => ptuFile(256, 1e8)],
  ] as const;
  for (const [title, peer, summed, make] of cases) {
    const [path, output] = [make(), scratch("frames.bin")];
    const ours = read(path, 4);
    const start = [title, megabytes(statSync(path).size), duration(ours.seconds), peer];
    const seconds = inPython(peer, "readers.py", path, summed, output);
    const asStored = inPython(peer, "readers.py", path, summed, output, "as-stored");
    if (seconds === undefined || asStored === undefined) {
      row(...start, "skipped");
      continue;
    }
    const isSame = createHash("sha256").update(readFileSync(output)).digest("hex") === ours.hash;
    const ratio = times(ours.seconds / seconds);
    row(...start, duration(seconds), ratio, duration(asStored), agreement(isSame ? 0 : 1, 0));
  }

  const large = printTable("A large PTU file", [
    "File",
    "Reading",
    "Its peak memory",
    "Peak memory of `lifetime`",
  ]);
  for (const side of [256, 512]) {
    const path = ptuFile(side, 2e9);
    const { seconds, peakBytes } = read(path, 1);
    const whole = commandPeakBytes(
      "lifetime",
      path,
      "--out",
      scratch("result"),
      "--overwrite",
      "--workers",
      "1",
    );
    const title = `${megabytes(statSync(path).size)}, ${side}×${side}×256`;
    large(title, duration(seconds), megabytes(peakBytes), megabytes(whole));
  }
}
