import fc from "fast-check";
import { expect, test } from "vitest";
import { folderNames } from "../../../src/commands/study/folder-names.js";

test.each([
  [
    ["data/a.tif", "data/b.ome.tif"],
    ["a", "b"],
  ],
  [
    ["rat1/eye.tif", "rat2/eye.tif", "rat2/ear.tif"],
    ["rat1-eye", "rat2-eye", "ear"],
  ],
  [
    ["eye.tif", "eye.npy"],
    ["eye.tif", "eye.npy"],
  ],
  [
    ["C:\\scans\\run 1\\", "../run 2/"],
    ["run 1", "run 2"],
  ],
  [
    ["eye.tif", "eye.tif"],
    ["eye", "eye-2"],
  ],
  [
    ["con.tif", ".."],
    ["_con", "_"],
  ],
])("%j get the folders %j", (paths, expected) => {
  expect(folderNames(paths)).toEqual(expected);
});

test("names are distinct in any letter case, and never leave the study's folder", () => {
  const path = fc.string({ unit: fc.constantFrom(..."aA./\\-2: ".split("")), maxLength: 8 });
  fc.assert(
    fc.property(fc.array(path, { maxLength: 12 }), (paths) => {
      const names = folderNames(paths);
      expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(paths.length);
      for (const name of names) expect(name).toMatch(/^[^./\\:][^/\\:]*$/);
    }),
    { seed: 1 },
  );
});
