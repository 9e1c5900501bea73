import { expect, test } from "vitest";
import { readCurves, readSetup } from "../../src/io/index.js";
import type { SolverOptions } from "../../src/index.js";
import { curveErrors } from "../support/exact-curves.js";
import { boxErrors, curveOf, simulate } from "../support/forward.js";
import { openData } from "../support/shared-data.js";

async function loadSetup(path: string) {
  return (await readSetup(await openData(path), () => Promise.reject(new Error("No maps here."))))
    .setup;
}

async function errorsOn(
  folder: string,
  spacing: number,
  options?: SolverOptions,
  file = "exact.csv",
  setupFile = "setup.yaml",
) {
  const setup = await loadSetup(`${folder}/${setupFile}`);
  const exact = await readCurves(await openData(`${folder}/${file}`));
  const curves = await simulate({ ...setup, domain: { ...setup.domain, spacing } }, options);
  expect(curves.pairs).toEqual(exact.pairs);
  return curveErrors(curves, ({ row }, _, bin) => curveOf(exact, row)[bin]);
}

test.each(["square", "box"])("the uniform %s has no grid's error", async (folder) => {
  expect((await errorsOn(folder, 1)).worst).toBeLessThan(0.001);
});

test("three discs at 1 mm match an independent simulation at 0.25 mm", async () => {
  const { median, worst } = await errorsOn("three-discs", 1, {}, "noise-free.csv", "truth.yaml");
  expect(median).toBeLessThan(0.005);
  expect(worst).toBeLessThan(0.015);
});

test("the implicit solver converges on the square", async () => {
  const errors = [];
  for (const [spacing, substeps] of [
    [1, 1],
    [1, 4],
    [0.5, 16],
    [0.5, 64],
  ]) {
    errors.push((await errorsOn("square", spacing, { solver: "implicit", substeps })).worst);
  }
  for (const i of [1, 2, 3]) expect(errors[i]).toBeLessThan(0.65 * errors[i - 1]);
  expect(errors[3]).toBeLessThan(0.025);
});

test("the tests' own exact solution matches the file", async () => {
  const setup = await loadSetup("square/setup.yaml");
  const exact = await readCurves(await openData("square/exact.csv"));
  expect((await boxErrors(setup, () => Promise.resolve(exact))).worst).toBeLessThan(1e-4);
});
