import { inChromium, inNode } from "../hosts.js";
import { forwardPeer, rlsPeer, type Peer } from "../peer-times.js";
import { against, duration, megabytes, printTable } from "../report.js";
import type { Request } from "../scenarios.js";

export async function jobs(): Promise<void> {
  const [scipy, opencv, forward] = [
    await rlsPeer("scipy"),
    await rlsPeer("opencv"),
    await forwardPeer(),
  ];
  const peerRow = printTable("Peers, on one core", ["Peer", "Time", "Difference from lumitau"]);
  for (const { name, seconds, agreement = "" } of [scipy, opencv, forward]) {
    peerRow(name, seconds === undefined ? "skipped: not installed" : duration(seconds), agreement);
  }

  const row = printTable("Warm calls, on one core", [
    "Job",
    "Node",
    "Against its peers",
    "Peak memory",
    "Chromium",
  ]);
  const cases: [string, Request["job"], Peer[]][] = [
    ["`rls`, 600×485×10: a sine, with no fading or alignment", "idealRls", [scipy, opencv]],
    ["`rls`, the same with the defaults", "rls", [scipy, opencv]],
    ["`edge`, 600×485×10", "edge", [scipy]],
    ["`simulateCurves`, 41×41, uniform", "square", [forward]],
    ["`simulateCurves`, the same with three discs", "squareWithDiscs", [forward]],
    ["`reconstructMedium`, three discs", "threeDiscs", [forward]],
  ];
  for (const [title, job, peers] of cases) {
    const request = { job, seconds: 3 };
    const { seconds, peakBytes } = inNode(request);
    const ratios = peers.map((peer) => against(seconds, peer));
    const browser = await inChromium(request);
    row(
      title,
      duration(seconds),
      ratios.join("; "),
      megabytes(peakBytes),
      browser ? duration(browser.seconds) : "skipped: no Chromium",
    );
  }
}
