import { readdirSync, readFileSync } from "node:fs";
import { group } from "d3-array";
import { expect, test } from "vitest";

const EXPORT = /^export (?:async )?(?:function\*?|const|class|interface|type) (\w+)/gm;

test("no two modules export one name", () => {
  const exports = readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((path) => /\.tsx?$/.test(path) && !path.includes("generated"))
    .flatMap((path) => {
      const matches = readFileSync(`src/${path}`, "utf8").matchAll(EXPORT);
      return [...new Set(Array.from(matches, ([, name]) => name))];
    });
  const repeated = [...group(exports, (name) => name)].filter(([, all]) => all.length > 1);
  // Every command's module has an `execute`.
  expect(repeated.map(([name]) => name)).toEqual(["execute"]);
});
