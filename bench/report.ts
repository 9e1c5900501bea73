export function duration(seconds: number): string {
  const [value, unit] = seconds >= 1 ? [seconds, "s"] : [1000 * seconds, "ms"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

export const times = (ratio: number) => `${Number(ratio.toPrecision(3))}×`;
export const megabytes = (bytes: number) => `${Math.round(bytes / 1e6)} MB`;

/** A time beside a peer's, in words that say which is ahead. */
export function against(seconds: number, peer: { name: string; seconds?: number }): string {
  if (peer.seconds === undefined) return `${peer.name} skipped: not installed`;
  const theirs = `${peer.name} (${duration(peer.seconds)})`;
  return peer.seconds > seconds
    ? `${times(peer.seconds / seconds)} as fast as ${theirs}`
    : `${times(seconds / peer.seconds)} the time of ${theirs}, which is ahead`;
}

/** Starts a Markdown table, and returns what prints its rows as they are measured. */
export function printTable(title: string, headings: string[]): (...cells: string[]) => void {
  const row = (...cells: string[]) => console.log(`| ${cells.join(" | ")} |`);
  console.log(`\n## ${title}\n`);
  row(...headings);
  row(...headings.map(() => "---"));
  return row;
}

/** A time means nothing for a wrong result, so a disagreement fails the run. */
export function agreement(difference: number, tolerance: number, unit = ""): string {
  const text = `${difference === 0 ? 0 : difference.toExponential(0)}${unit}`;
  if (difference <= tolerance) return text;
  process.exitCode = 1;
  return `DISAGREES: ${text}`;
}
