// The places where a measurement runs: a fresh Node process, Chromium, Python and the command.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { findChromium, launchChromium } from "../test/support/chromium.js";
import type { Measurement, Request } from "./scenarios.js";
import { bestSeconds } from "./timing.js";

const folder = mkdtempSync(join(tmpdir(), "lumitau-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** A path in this run's temporary folder, with `content` written there if it is given. */
export function scratch(name: string, content?: string | NodeJS.ArrayBufferView): string {
  if (content !== undefined) writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const [{ text: bundle }] = buildSync({
  entryPoints: ["bench/scenarios.ts"],
  bundle: true,
  globalName: "scenarios",
  write: false,
}).outputFiles;

/** Runs the body of an async function, with `scenarios` in scope, and gives what it returns. */
export function evaluateInNode(body: string) {
  const script = `${bundle}\n(async () => { ${body} })().then((value) => console.log(JSON.stringify(value)));`;
  const flags = ["--expose-gc", scratch("scenario.cjs", script)];
  return JSON.parse(execFileSync(process.execPath, flags, { encoding: "utf8" }));
}

export function inNode(request: Request): Measurement & { peakBytes: number } {
  return evaluateInNode(`
    const measurement = await scenarios.runScenario(${JSON.stringify(request)});
    return { ...measurement, peakBytes: 1024 * process.resourceUsage().maxRSS };`);
}

/** Undefined if Chromium is not installed. The page is opened from disk, as the app is. */
export async function inChromium(request: Request): Promise<Measurement | undefined> {
  if (!findChromium()) return undefined;
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(scratch("page.html", "<!doctype html>")).href);
    await page.addScriptTag({ content: bundle });
    return await page.evaluate(`scenarios.runScenario(${JSON.stringify(request)})`);
  } finally {
    await browser.close();
  }
}

const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };

/** A peer's best time in seconds, or undefined if Python or the `library` is not installed. */
export function inPython(
  library: string,
  script: string,
  ...values: (string | number)[]
): number | undefined {
  const python = process.env.PYTHON ?? "python3";
  if (spawnSync(python, ["-c", `import ${library}`]).status !== 0) return undefined;
  const flags = ["-B", join("bench", "peers", script), ...values.map(String)];
  const env = { ...process.env, ...ONE_THREAD };
  return JSON.parse(execFileSync(python, flags, { encoding: "utf8", env })).seconds;
}

export function node(...flags: string[]): void {
  execFileSync(process.execPath, flags, { stdio: "pipe" });
}

export const COMMAND = join("dist", "cli", "main.js");

/** The command's best time into an empty folder, since replacing a result first checks its files. */
export function commandSeconds(flags: string[], budgetSeconds: number): Promise<number> {
  const out = flags.includes("--out") ? flags[flags.indexOf("--out") + 1] : undefined;
  const empty = () => out && rmSync(out, { recursive: true, force: true });
  return bestSeconds(() => node(COMMAND, ...flags), budgetSeconds, empty);
}

/** The peak memory of one run of the command. */
export function commandPeakBytes(...flags: string[]): number {
  const probe = `process.on("exit", () => console.log(1024 * process.resourceUsage().maxRSS));`;
  const all = ["--require", scratch("peak.cjs", probe), COMMAND, ...flags];
  const printed = execFileSync(process.execPath, all, { encoding: "utf8", stdio: "pipe" });
  return Number(printed.trim().split("\n").at(-1));
}
