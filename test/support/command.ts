// Runs the built command, as a user does.
import { spawn, type ChildProcess } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll } from "vitest";

export const MAIN = resolve("dist/cli/main.js");

const folders: string[] = [];
afterAll(() => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true })));

/** A new folder holding `files`, which is removed after the test file. */
export function folderWith(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "lumitau-test-"));
  folders.push(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** Everything under a folder, with `/` between names. */
export function listing(folder: string): string[] {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.map((name) => name.replaceAll("\\", "/")).sort();
}

/** The files under a folder, with a character for each byte. Unfinished files are left out. */
export function contents(folder: string): Record<string, string> {
  const names = listing(folder).filter(
    (name) => !name.includes(".lumitau-") && statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(
    names.map((name) => [name, readFileSync(join(folder, name), "latin1")]),
  );
}

export interface Ended {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** `watch` sees standard error so far, each time that it grows. */
export function ended(child: ChildProcess, watch?: (stderr: string) => void): Promise<Ended> {
  const printed = { stdout: "", stderr: "" };
  child.stdout?.setEncoding("utf8").on("data", (text) => (printed.stdout += text));
  child.stderr?.setEncoding("utf8").on("data", (text) => {
    printed.stderr += text;
    watch?.(printed.stderr);
  });
  return new Promise((done, fail) => {
    child.on("error", fail).on("close", (status) => done({ status, ...printed }));
  });
}

export function lumitau(cwd: string, ...words: string[]): Promise<Ended> {
  return ended(spawn(process.execPath, [MAIN, ...words], { cwd }));
}

/** Presses Ctrl-C once standard error matches `cue`. */
export function interrupted(cwd: string, cue: RegExp, ...words: string[]): Promise<Ended> {
  const child = spawn(process.execPath, [MAIN, ...words], { cwd });
  return ended(child, (stderr) => cue.test(stderr) && !child.killed && child.kill("SIGINT"));
}

/** A run's nth change to the disk, or its nth of one kind, such as `renameSync`. */
export interface Step {
  count: number;
  call?: string;
}

function spawnWithFault(cwd: string, fault: Step & { action: string }, words: string[]) {
  const preload = pathToFileURL(resolve("test/support/disk-fault.js")).href;
  const env = { ...process.env, DISK_FAULT: JSON.stringify(fault) };
  return spawn(process.execPath, ["--import", preload, MAIN, ...words], { cwd, env });
}

/** The status is null if the run got as far as `step`. */
export function killedAt(cwd: string, step: Step, ...words: string[]): Promise<Ended> {
  return ended(spawnWithFault(cwd, { ...step, action: "kill" }, words));
}

export function failingAt(cwd: string, step: Step, ...words: string[]): Promise<Ended> {
  return ended(spawnWithFault(cwd, { ...step, action: "fail" }, words));
}

/** Holds a run before `step` while `meanwhile` runs, unless it ends before that step. */
export async function pausedAt(
  cwd: string,
  step: Step,
  words: string[],
  meanwhile: () => unknown,
): Promise<Ended> {
  const child = spawnWithFault(cwd, { ...step, action: "pause" }, words);
  let onPause: () => void;
  const pause = new Promise<true>((resolve) => (onPause = () => resolve(true)));
  const end = ended(child, (stderr) => stderr.includes("<paused>") && onPause());
  try {
    if ((await Promise.race([pause, end])) === true) await meanwhile();
  } finally {
    child.stdin.end();
  }
  return end;
}
