import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, inject, test } from "vitest";
import { folderWith, listing } from "../support/command.js";
import { npm } from "./npm.js";

const PROGRAM = `
  import { simulateCurves } from "lumitau";
  import { formatCurves } from "lumitau/io";
  const curves = await simulateCurves({
    units: { length: "mm", time: "ns" },
    domain: { size: [20, 20], spacing: 1 },
    medium: { mua: 0.01, musp: 1, n: 1.4 },
    optodes: [[10, 0], [10, 20]],
    time: { step: 0.1, count: 10 },
  });
  console.log(formatCurves(curves));`;

function installFromGit(): string {
  const project = folderWith({ "package.json": '{ "type": "module" }' });
  npm(project, "install", `git+${pathToFileURL(resolve(".")).href}`);
  return project;
}

test.each([
  ["a tarball", () => inject("project")],
  ["the last commit", installFromGit],
])("installed from %s, the demo and the library run", (_, install) => {
  const project = install();
  const out = folderWith();
  npm(project, "exec", "--no", "--", "lumitau", "demo", "--out", out);
  expect(listing(out)).toEqual(expect.arrayContaining(["oxygen/po2.png", "tomography/mua.png"]));

  writeFileSync(join(project, "program.js"), PROGRAM);
  const csv = execFileSync(process.execPath, ["program.js"], { cwd: project, encoding: "utf8" });
  expect(csv).toMatch(/^time_ns,s1d2,s2d1\n(.+\n){10}/m);
});

describe("the tarball", () => {
  test("passes publint and arethetypeswrong", () => {
    const tool = (...words: string[]) => npm(".", "exec", "--no", "--", ...words);
    expect(tool("publint", "run", inject("tarball"), "--strict")).toContain("All good");
    expect(tool("attw", inject("tarball"), "--profile", "esm-only")).toContain("lumitau/io");
  });

  test("holds only what users need", () => {
    const files = listing(join(inject("project"), "node_modules", "lumitau"));
    const needed =
      /^(dist|schema|package\.json|LICENSE|(README|CHANGELOG|NOTICES)\.md|CITATION\.cff)/;
    expect(files.filter((name) => !needed.test(name) || /\.(map|wasm)$/.test(name))).toEqual([]);
  });

  test("depends only on what the library imports, since the command is bundled", () => {
    const root = join(inject("project"), "node_modules", "lumitau");
    const library = listing(root)
      .filter((name) => /^dist\/(?!cli\/).*\.js$/.test(name))
      .map((name) => readFileSync(join(root, name), "utf8"))
      .join("\n");
    const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const isImported = (name: string) => RegExp(`(from |import\\()['"]${name}['"/]`).test(library);
    expect(Object.keys(dependencies).filter((name) => !isImported(name))).toEqual([]);
  });

  test("does no work when it is imported", () => {
    const program = `
      const before = Object.getOwnPropertyNames(globalThis);
      for (const name of ["compile", "instantiate", "Module", "Instance"]) delete WebAssembly[name];
      await import("lumitau");
      await import("lumitau/io");
      const added = Object.getOwnPropertyNames(globalThis).filter((name) => !before.includes(name));
      // zod keeps its own settings there.
      console.log(JSON.stringify(added.filter((name) => !name.startsWith("__zod"))));`;
    const flags = ["--input-type=module", "--eval", program];
    const cwd = inject("project");
    expect(execFileSync(process.execPath, flags, { cwd, encoding: "utf8" }).trim()).toBe("[]");
  });

  test("has types that a strict program without Node's can use", () => {
    const project = inject("project");
    writeFileSync(join(project, "typed.ts"), PROGRAM);
    const compilerOptions = { strict: true, module: "nodenext", types: [], noEmit: true };
    writeFileSync(
      join(project, "tsconfig.json"),
      JSON.stringify({ compilerOptions, files: ["typed.ts"] }),
    );
    expect(npm(".", "exec", "--no", "--", "tsc", "--project", project)).toBe("");
  });

  test("has the version that the citation gives", () => {
    const { version } = JSON.parse(readFileSync("package.json", "utf8"));
    expect(readFileSync("CITATION.cff", "utf8")).toContain(`\nversion: ${version}\n`);
  });
});
