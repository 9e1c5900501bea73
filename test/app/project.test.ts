import { expect, test } from "vitest";
import { madeFile } from "../../src/app/project/files.js";
import { takeIn } from "../../src/app/project/intake.js";
import { EMPTY_PROJECT, withAcquisitions } from "../../src/app/project/project.js";

const settings = { frequency: "1600Hz", force: "true" };

test("an overruled refusal does not carry over to other data", () => {
  const part = withAcquisitions({ paths: ["a.tif"], settings }, ["b.tif"]);
  expect(part.settings).toEqual({ frequency: "1600Hz" });
});

test("settings that were made before any data was open hold for it", () => {
  expect(withAcquisitions({ paths: [], settings }, ["a.tif"]).settings).toEqual(settings);
});

function opened(...paths: string[]) {
  const files = paths.map((path) => madeFile(path, ""));
  const items = paths.map((path) => ({ path, kind: "stack" }));
  const { project, notes } = takeIn(EMPTY_PROJECT, { files, items }, {});
  return { ...project.oxygen, said: notes.map(({ code }) => code) };
}

test("a stack that is called just blank is the blank", () => {
  expect(opened("Blank_2.tif", "eye.tif")).toMatchObject({
    paths: ["eye.tif"],
    settings: { blank: "Blank_2.tif" },
  });
});

test.each(["rat2_blank.tif", "ref-blank.tif", "blank_screen.tif"])(
  "the user places %s, unless it is alone",
  (name) => {
    const { paths, settings, said } = opened(name, "eye.tif");
    expect([paths, settings, said]).toEqual([["eye.tif"], {}, ["maybe-blank"]]);
    expect(opened(name).paths).toEqual([name]);
  },
);
