import { describe, expect, it } from "vitest";
import type { Stack } from "../../../src/core/images.js";
import { encodeTiff } from "../../../src/io/tiff/writer.js";
import { oxygenScene, renderPhaseStack } from "../../../src/lifetime/phantoms/index.js";
import { evenBins, expectedDecay, noisyDetector, renderDecayStack } from "../../support/decays.js";
import { PROBE, runLine, tiffOf, USUAL } from "../../support/oxygen-jobs.js";

const [width, height] = [24, 16];
const added = (a: Stack, b: Stack) => ({
  ...a,
  data: Float32Array.from(a.data, (value, i) => value + b.data[i]),
});
const rounded = (rows: any[]) => rows.map((row) => Math.round(row.po2_mmhg));
const sceneOf = (mmHg: number, counts: number) =>
  oxygenScene(width, height, () => ({ mmHg, counts }));

/** Light of next to no lifetime, on the camera's offset. */
const prompt = (counts: number, seed: number) =>
  renderPhaseStack(sceneOf(1e6, counts), { snrDb: 50, darkCounts: 100, seed });
const eye = (promptCounts: number) =>
  added(renderPhaseStack(sceneOf(25, 2000), { snrDb: 50 }), prompt(promptCounts, 2));

describe("--blank", () => {
  const line = `oxygen eye.tif ${USUAL} --dark 100`;
  const inputs = { "eye.tif": tiffOf([eye(300)]), "pre.tif": tiffOf([prompt(300, 3)]) };

  it("takes prompt light out of a phase stack", async () => {
    expect(rounded((await runLine(line, inputs)).rows)[0]).toBeGreaterThan(28);
    const { rows, summary } = await runLine(`${line} --blank pre.tif`, inputs);
    expect(rounded(rows)).toEqual([25]);
    expect(summary.settings.files.blank).toBe("pre.tif");
    expect(summary.notes).toContain("The blank, pre.tif, is subtracted.");
  });

  it("may be a folder of frames", async () => {
    const { data, frames } = prompt(300, 3);
    const files = Array.from({ length: frames }, (_, frame) => [
      `pre/${frame}.tif`,
      encodeTiff({
        data: data.slice(frame * width * height, (frame + 1) * width * height),
        width,
        height,
      }),
    ]);
    const { rows } = await runLine(`${line} --blank pre`, {
      ...inputs,
      ...Object.fromEntries(files),
    });
    expect(rounded(rows)).toEqual([25]);
  });

  it.each([
    ["serves every point of a series", [300, 300], [300]],
    ["follows a series whose points it has", [300, 900], [300, 900]],
  ])("%s", async (_, inEye, inBlank) => {
    const { rows } = await runLine(`${line} --frames-per-point 10 --blank pre.tif`, {
      "eye.tif": tiffOf(inEye.map(eye)),
      "pre.tif": tiffOf(inBlank.map((counts) => prompt(counts, 3))),
    });
    expect(rounded(rows)).toEqual([25, 25]);
  });

  it("serves every optical section, and is never cut to the first of its own", async () => {
    const enFace = `${line} --frames-per-point 10 --en-face x=2:20 --blank`;
    const files = { ...inputs, "eye.tif": tiffOf([300, 300, 300, 300].map(eye)) };
    expect(rounded((await runLine(`${enFace} pre.tif`, files)).rows)).toEqual([25]);
    await expect(runLine(`${enFace} eye.tif`, files)).rejects.toThrow(/--blank holds 4 sections/);
  });

  it("takes another decay out of a stack of decays", async () => {
    const decay = (lifetimeSeconds: number, counts: number, seed: number) => {
      const expected = expectedDecay({ lifetimeSeconds, counts }, evenBins(30, 8e-6));
      return renderDecayStack(width, height, () => expected, noisyDetector(seed));
    };
    const { rows } = await runLine(`oxygen a.tif ${PROBE} --bin-width 8us --blank pre.tif`, {
      "a.tif": tiffOf([added(decay(1 / (1 / 637e-6 + 381 * 40), 1e5, 1), decay(20e-6, 3e4, 2))]),
      "pre.tif": tiffOf([decay(20e-6, 3e4, 3)]),
    });
    expect(rounded(rows)).toEqual([40]);
  });
});
