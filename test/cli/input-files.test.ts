import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { InputFiles } from "../../src/cli/input-files.js";
import { folderWith } from "../support/command.js";

test("a file that rows share is read for its digest once, until it changes", async () => {
  const path = join(folderWith({ "dark.tif": "dark" }), "dark.tif");
  const inputs = new InputFiles();
  const digestAndReads = async () => {
    const sources = await inputs.open(path);
    const read = vi.spyOn(sources[0], "read");
    return [await inputs.digest(path, sources), read.mock.calls.length];
  };
  const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
  expect(await digestAndReads()).toEqual([sha256("dark"), 1]);
  expect(await digestAndReads()).toEqual([sha256("dark"), 0]);
  writeFileSync(path, "darker");
  expect(await digestAndReads()).toEqual([sha256("darker"), 1]);
});
