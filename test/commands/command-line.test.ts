import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { commandLine } from "../../src/commands/command-line.js";

const job = {
  command: "oxygen",
  inputs: ["it's $(here) `x`;*.tif", "-eye.tif"],
  settings: { "phase-offset": "-3", reverse: "true", force: "no", phases: "0,120,240" },
  out: "~",
};

test.runIf(process.platform !== "win32")("a POSIX shell reads every name back unchanged", () => {
  const script = `lumitau() { printf '%s\\n' "$@"; }; ${commandLine(job, "posix")}`;
  const words = execFileSync("sh", ["-c", script], { encoding: "utf8" }).trimEnd().split("\n");
  expect(words.toSorted()).toEqual(
    [
      "oxygen",
      job.inputs[0],
      "./-eye.tif",
      "--phase-offset=-3",
      "--reverse",
      "--phases",
      "0,120,240",
      "--out",
      "~",
    ].sort(),
  );
});

test("for PowerShell, quotes are doubled and lists are quoted", () => {
  const line = commandLine({ ...job, inputs: ["it’s 'a'.tif"] }, "powershell");
  expect(line).toContain("lumitau oxygen 'it’’s ''a''.tif' ");
  expect(line).toContain("--phases '0,120,240'");
});
