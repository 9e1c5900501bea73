import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { dataPath } from "../support/shared-data.js";

// In 40 trials, one that is wrong or refused is 2.5%, and chance moves the coverage by 2.5 points.
// Flight's photons span four decades, so its median stated error is 2.1 to 3.8 in sets of 40.
test.each([
  ["phases", 0.4, 0.7],
  ["decays", 0.7, 1.1],
  ["flight", 1.6, 4.5],
])("the command is right on 40 random %s", (family, error, stated) => {
  const script = [dataPath("../trials/run.py"), family, "--count", "40"];
  const output = execFileSync(process.env.PYTHON ?? "python3", script, { encoding: "utf8" });
  const figures = output.trim().split("\n").at(-1)!.split("; ");
  const [wrong, refused, warned, covered, ...medians] = figures.map((text) =>
    Number(text.split(" ").at(-1)),
  );
  expect(wrong + refused, output).toBeLessThanOrEqual(2.5);
  expect(warned, output).toBeLessThanOrEqual(10);
  expect(covered, output).toBeGreaterThanOrEqual(88);
  expect(medians[0], output).toBeLessThanOrEqual(error);
  expect(medians[1], output).toBeLessThanOrEqual(stated);
});
