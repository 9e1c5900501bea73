import { readFileSync } from "node:fs";
import { mean } from "d3-array";
import { describe, expect, it } from "vitest";
import { readImage } from "../../src/io/image.js";
import { runLine, USUAL } from "../support/oxygen-jobs.js";
import { dataPath, openData } from "../support/shared-data.js";

const load = (...paths: string[]) =>
  Object.fromEntries(paths.map((path) => [path, readFileSync(dataPath(path))]));

describe("the simulated retina", () => {
  const inputs = load("retina/stack-20db.tif", "retina/labels.tif");
  const line = `oxygen retina/stack-20db.tif ${USUAL} --dark 1500 --regions retina/labels.tif --region-names artery,vein`;

  async function vesselError(po2: Float32Array) {
    const [truth, labels] = await Promise.all(
      ["truth-po2", "labels"].map(
        async (name) => (await readImage(await openData(`retina/${name}.tif`))).data,
      ),
    );
    return mean(po2, (value, i) =>
      labels[i] ? Math.abs(Math.min(Math.max(value || 0, 0), 160) - truth[i]) : undefined,
    )!;
  }

  it.each([
    ["ls", 10.87],
    ["rls", 4.28],
  ])("has the known error with %s", async (method, error) => {
    const { map } = await runLine(`${line} --method ${method}`, inputs);
    expect(Math.abs((await vesselError(await map("po2.tif"))) / error - 1)).toBeLessThan(0.01);
  });

  it("is within 1.1 mmHg by default, with its veins at 35", async () => {
    const { map, rows } = await runLine(line, inputs);
    expect(await vesselError(await map("po2.tif"))).toBeLessThan(1.1);
    expect(rows.map((row) => row.region)).toEqual(["artery", "vein", "arteriovenous difference"]);
    expect(Math.abs(rows[1].po2_mmhg - 35)).toBeLessThan(3 * rows[1].po2_se_mmhg);
  });
});

describe("the measured algae", () => {
  const inputs = load("algae/stack.tif");
  const line =
    "lifetime algae/stack.tif --frequency 80.652MHz --phase-offset 0 --dark 59 --reverse";

  it("has the known phases without corrections", async () => {
    const { map, rows } = await runLine(`${line} --method ls --fading off --align off`, inputs);
    expect(rows[0].phase_deg).toBeCloseTo(30.371, 2);
    expect((await map("phase.tif"))[110 * 300 + 150]).toBeCloseTo(31.061, 2);
  });

  it("runs by default, and has its fading corrected", async () => {
    const { rows, report } = await runLine(line, inputs);
    expect(rows[0].phase_deg).toBeCloseTo(31.8, 0);
    expect(report).toMatch(/<li>[^<]*(fad|bright)/i);
  });
});
