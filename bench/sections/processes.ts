import { OXYGEN_FLAGS, stackFile, threeDiscsFiles } from "../files.js";
import { COMMAND, commandPeakBytes, node, scratch } from "../hosts.js";
import { forwardPeer } from "../peer-times.js";
import { duration, megabytes, printTable, times } from "../report.js";
import { bestSeconds } from "../timing.js";

export async function processes(): Promise<void> {
  const row = printTable("Whole processes, on one core", [
    "Command",
    "Time",
    "Against a peer",
    "Peak memory",
  ]);
  const start = {
    name: "Node's own start",
    seconds: await bestSeconds(() => node(scratch("empty.js", "")), 2),
  };
  const general = ["--out", scratch("result"), "--overwrite", "--workers", "1"];
  const oxygen = ["oxygen", stackFile("stack.tif"), ...OXYGEN_FLAGS, ...general];
  const reconstruct = ["dot", "reconstruct", ...(await threeDiscsFiles()), ...general];
  const cases = [
    ["`--help`", ["--help"], start],
    ["`oxygen --method rls`, 600×485×10", [...oxygen, "--method", "rls"], start],
    ["`oxygen`, 600×485×10", oxygen, start],
    ["`dot reconstruct --reference`, three discs", reconstruct, await forwardPeer()],
  ] as const;
  for (const [title, flags, peer] of cases) {
    const seconds = await bestSeconds(() => node(COMMAND, ...flags), 4);
    const ratio = peer.seconds
      ? `${times(seconds / peer.seconds)} ${peer.name}`
      : `${peer.name} skipped`;
    row(title, duration(seconds), ratio, megabytes(commandPeakBytes(...flags)));
  }
}
