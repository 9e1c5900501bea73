import { readFileSync } from "node:fs";
import { batchFiles, decayTableFile, OXYGEN_FLAGS, stackFile, threeDiscsFiles } from "../files.js";
import { commandPeakBytes, commandSeconds, node, scratch } from "../hosts.js";
import { decaysPeer, forwardPeer, rlsPeer, type Peer } from "../peer-times.js";
import { against, duration, megabytes, printTable } from "../report.js";
import { bestSeconds } from "../timing.js";

const BATCH_ROWS = 24;
const DECAYS = 4000;

const into = (folder: string) => ["--out", scratch(folder), "--workers", "1"];

function lifetimesUsIn(folder: string): number[] {
  const { regions } = JSON.parse(readFileSync(scratch(`${folder}/summary.json`), "utf8"));
  return regions.map((row: { lifetimeSeconds: number }) => 1e6 * row.lifetimeSeconds);
}

export async function processes(): Promise<void> {
  const row = printTable("Whole processes, on one core", [
    "Command",
    "Time",
    "Against a peer",
    "Peak memory",
  ]);
  const compare = async (
    title: string,
    flags: string[],
    peer: () => Peer | Promise<Peer>,
    rows = 1,
  ) => {
    const seconds = (await commandSeconds(flags, 15)) / rows;
    const peak = megabytes(commandPeakBytes(...flags));
    row(title, duration(seconds), against(seconds, await peer()), peak);
  };
  const start = {
    name: "Node's own start",
    seconds: await bestSeconds(() => node(scratch("empty.js", "")), 2),
  };
  const oxygen = ["oxygen", stackFile("stack.tif"), ...OXYGEN_FLAGS, ...into("map")];
  await compare("`--help`", ["--help"], () => start);
  await compare("`oxygen --method rls`, 600×485×10", [...oxygen, "--method", "rls"], () => start);
  await compare("`oxygen`, 600×485×10", oxygen, () => start);
  await compare(
    `A row of a batch of ${BATCH_ROWS} of those`,
    ["oxygen", ...batchFiles(BATCH_ROWS), ...into("batch")],
    () => rlsPeer("scipy"),
    BATCH_ROWS,
  );
  const table = decayTableFile(DECAYS);
  await compare(
    `\`lifetime\`, ${DECAYS} decays of 256 bins`,
    ["lifetime", table, ...into("decays")],
    () => decaysPeer(table, lifetimesUsIn("decays")),
  );
  await compare(
    "`dot reconstruct --reference`, three discs",
    ["dot", "reconstruct", ...(await threeDiscsFiles()), ...into("image")],
    forwardPeer,
  );
}
