import { range } from "d3-array";
import { randomLcg, randomPoisson } from "d3-random";
import { expect, test } from "vitest";
import { sourceFromBytes } from "../../../src/io/source.js";
import { readDecayResponse } from "../../../src/commands/oxygen/decay-response.js";
import { OxygenFindings } from "../../../src/commands/oxygen/messages.js";
import {
  buildFlif,
  buildPtu,
  buildSdt,
  buildSpe2,
  scanEvents,
  type SdtBlock,
} from "../../support/counter-files.js";
import { PROBE, runLine } from "../../support/oxygen-jobs.js";

const poisson = randomPoisson.source(randomLcg(1));
const SIZE = { width: 8, height: 8 };
const noisy = (means: number[]) => Uint16Array.from(means, (mean) => poisson(mean)());

/** 64 bins of 4 µs for each pixel. */
function scalerBlock(lifetimeUs: number, pixels: number, peak = 2e4 / pixels): SdtBlock {
  const counts = noisy(
    range(64 * pixels).map((i) => peak * (0.01 + Math.exp((-4 * (i % 64)) / lifetimeUs))),
  );
  const kind =
    pixels > 1 ? ({ content: "scaler image", ...SIZE } as const) : ({ content: "scaler" } as const);
  return { counts, bins: 64, binWidthSeconds: 4e-6, ...kind };
}

const FILES = {
  "scan.sdt": buildSdt([
    { ...scalerBlock(9, 64), content: "image", binWidthSeconds: 5e-11 },
    scalerBlock(40, 64),
  ]),
  "points.sdt": buildSdt([scalerBlock(30, 1), scalerBlock(30, 1, 0), scalerBlock(50, 1)]),
};

async function run(line: string, files: Record<string, Uint8Array> = FILES) {
  const result = await runLine(line, files);
  const codes = result.summary.findings.map(({ code }: { code: string }) => code);
  return { ...result, codes, lifetimesUs: result.rows.map((row) => row.lifetime_us) };
}

const about = (...values: number[]) =>
  values.map((value) => expect.toSatisfy((found: number) => Math.abs(found / value - 1) < 0.03));

test("an image needs no timing, and its phosphorescence is found beside its fluorescence", async () => {
  const { lifetimesUs, files, summary } = await run(`oxygen scan.sdt ${PROBE}`);
  expect(lifetimesUs).toEqual(about(40));
  expect(files).toHaveProperty(["po2.tif"]);
  expect(summary.notes[0]).toMatch(/^Read channel 2 .* left out channel 1/);
});

test("a typed width is that of the file's own bins, and a partial last bin is skipped", async () => {
  const { lifetimesUs, summary } = await run("lifetime scan.sdt --bins 13 --bin-width 2us");
  expect(lifetimesUs).toEqual(about(20));
  expect(summary.notes).toContain("--bin-width overrides the file's bin width of 4 µs.");
  expect(summary.settings.skipFrames).toEqual([13]);
});

test("curves are point decays, without the empty ones", async () => {
  const { rows, lifetimesUs } = await run("lifetime points.sdt");
  expect(rows.map(({ region }) => region)).toEqual(["channel 1", "channel 3"]);
  expect(lifetimesUs).toEqual(about(30, 50));
  const one = await run("lifetime points.sdt --channel 3 --bins 22");
  expect(one.lifetimesUs).toEqual(about(50));
  expect(one.codes).toEqual(["bins-summed"]);
  await expect(run("lifetime points.sdt --channel 2")).rejects.toThrow(
    "channel 2 holds no photons",
  );
});

test("flags of phase steps are refused for a file of decays", async () => {
  await expect(run("lifetime scan.sdt --phase-offset 0")).rejects.toThrow("the file holds decays");
});

test("scans make a series, with their times and the pixel size", async () => {
  const photonsAt = (scan: number) =>
    [...noisy(range(32).map((bin) => 300 * Math.exp(-bin / (4 + 2 * scan))))].flatMap(
      (count, bin) => range(count).map(() => ({ channel: 1, bin })),
    );
  const events = scanEvents({ ...SIZE, scans: 2, pixelPulses: 100, photonsAt });
  const plan = {
    ...SIZE,
    binWidthSeconds: 1e-5,
    periodSeconds: 32e-5,
    tags: { ImgHdr_PixResol: 2 },
  };
  const line = "lifetime scan.ptu --scans-per-point 1 --pixel-size 3um";
  const { lifetimesUs, rows, summary } = await run(line, { "scan.ptu": buildPtu(events, plan) });
  expect(lifetimesUs).toEqual(about(40, 60));
  expect(rows[1].time_s).toBeCloseTo(8 * 11 * 100 * 32e-5, 2);
  expect(summary.notes).toContain("--pixel-size overrides the file's pixel size of 2 × 2 µm.");
});

test("a blank is summed like the stack, and one of more scans gets a warning", async () => {
  const fileOf = (scans: number, peak: number) => {
    const photonsAt = () =>
      [...noisy(range(16).map((bin) => peak * Math.exp(-bin / 3)))].flatMap((count, bin) =>
        range(count).map(() => ({ channel: 1, bin })),
      );
    const events = scanEvents({ ...SIZE, scans, pixelPulses: 100, photonsAt });
    return buildPtu(events, { ...SIZE, binWidthSeconds: 1e-5, periodSeconds: 16e-5 });
  };
  const files = { "a.ptu": fileOf(1, 100), "b.ptu": fileOf(2, 2) };
  const line = "lifetime a.ptu --blank b.ptu";
  expect((await run(line, files)).codes).toContain("companion-unlike");
  expect((await run(`${line} --scans-per-point 1`, files)).codes).not.toContain("companion-unlike");
});

const framesOf = (means: number[]) => ({
  ...SIZE,
  data: noisy(means.flatMap((mean) => range(64).fill(mean))),
});

test("a gated camera's file gives its gates, or else the error asks", async () => {
  const stack = framesOf(range(12).map((gate) => 100 + 5000 * Math.exp(-gate / 3)));
  const gated = buildSpe2(stack, { delaysNs: [1e4, 12e4], widthsNs: [1e4, 1e4] });
  expect((await run("lifetime a.spe", { "a.spe": gated })).lifetimesUs).toEqual(about(30));
  await expect(run("lifetime a.spe", { "a.spe": buildSpe2(stack) })).rejects.toThrow(
    "--gate-times",
  );
});

test("a FLIF file gives its phases, in whatever order", async () => {
  const phases = [0, 180, 90, 270, 45, 225, 135, 315];
  const stack = framesOf(
    phases.map((phase) => 5000 + 2000 * Math.cos(((phase - 45) * Math.PI) / 180)),
  );
  const files = { "a.flif": buildFlif(stack, phases, 1e3) };
  const { lifetimesUs } = await run("lifetime a.flif --phase-offset 0", files);
  expect(lifetimesUs).toEqual(about(1e3 / (2 * Math.PI)));
});

test("a response is read in the decays' channel, and an image is summed", async () => {
  const block = {
    bins: 2,
    binWidthSeconds: 2 ** -30,
    content: "image",
    width: 2,
    height: 1,
  } as const;
  const blocks = [Uint16Array.of(1, 2, 3, 4), Uint16Array.of(5, 6, 7, 8)].map((counts) => ({
    ...block,
    counts,
  }));
  const source = sourceFromBytes("irf.sdt", buildSdt(blocks));
  const [inChannel, definitionError] = [new OxygenFindings(), new OxygenFindings()];
  expect(await readDecayResponse(source, 1, inChannel)).toEqual({
    values: Float64Array.of(4, 6),
    binWidthSeconds: 2 ** -30,
    startSeconds: 0,
  });
  expect((await readDecayResponse(source, undefined, definitionError)).values).toEqual(
    Float64Array.of(12, 14),
  );
  expect([...inChannel.list, ...definitionError.list].map(({ severity }) => severity)).toEqual([
    "note",
    "warning",
  ]);
});
