import { inNode } from "../hosts.js";
import { duration, printTable, times } from "../report.js";

export function components(): void {
  const row = printTable("Decays of 256×256×256, on one core", [
    "Fit",
    "Time",
    "Two lifetimes over it",
  ]);
  const fits = [
    ["Two lifetimes, with a response", "twoLifetimes"],
    ["One, with a response", "oneLifetime"],
    ["One, from the tail", "tail"],
  ] as const;
  const seconds = fits.map(([, job]) => inNode({ job, seconds: 3 }).seconds);
  for (const [index, [title]] of fits.entries()) {
    row(title, duration(seconds[index]), times(seconds[0] / seconds[index]));
  }
}
