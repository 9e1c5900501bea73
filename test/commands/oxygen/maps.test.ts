import { mean, sum } from "d3-array";
import { decode } from "fast-png";
import { describe, expect, it } from "vitest";
import { sourceFromBytes } from "../../../src/io/source.js";
import { encodeTiff } from "../../../src/io/tiff/writer.js";
import { oxygenExample } from "../../../src/commands/demo/oxygen-example.js";
import { VIEW } from "../../../src/commands/oxygen/study-view.js";
import { estimateOxygen } from "../../../src/lifetime/index.js";
import {
  digitise,
  oxygenScene,
  PHANTOM_PROBE,
  renderPhaseStack,
  type RenderOptions,
} from "../../../src/lifetime/phantoms/index.js";
import { runInMemory } from "../../support/jobs.js";
import { PROBE, runLine, tiffOf, UNCALIBRATED, USUAL } from "../../support/oxygen-jobs.js";

const [width, height] = [32, 20];
const TRUTH = [60, 50, 35, 25];
const scene = oxygenScene(width, height, (x) => ({ mmHg: TRUTH[x >> 3], label: 1 + (x >> 3) }));
const render = (options: RenderOptions = {}) => renderPhaseStack(scene, { snrDb: 50, ...options });
const steps = (count: number, step: number, first = 0) =>
  Array.from({ length: count }, (_, i) => first + i * step);
const plane = (value: (pixel: number) => number) => ({
  data: new Float32Array(width * height).map((_, i) => value(i)),
  width,
  height,
});
const stack = render();
const pixelSize = { xMicrometres: 5, yMicrometres: 8 };
const inputs = {
  "eye.tif": tiffOf([stack], { pixelSize }),
  "labels.tif": encodeTiff(scene.labels),
};
const EYE = `oxygen eye.tif ${USUAL} --regions labels.tif`;

function expectTruth(rows: any[]) {
  expect(rows.slice(0, 4).map((row) => Math.round(row.po2_mmhg))).toEqual(TRUTH);
}

describe("outputs", () => {
  it("are the library's maps with the pixel size, a figure, a table, a report and a summary", async () => {
    const { files, map, openMap, summary, rows, lines, report } = await runLine(
      `${EYE} --method rls`,
      inputs,
    );
    expect(Object.keys(files).sort().join(" ")).toBe(
      "intensity.tif lifetime.tif modulation.tif phase.tif po2-sd.tif po2.png po2.tif regions.csv report.html summary.json",
    );
    const options = {
      frequencyHz: 1600,
      phaseOffsetDegrees: 0,
      probe: PHANTOM_PROBE,
      method: "rls",
      pixelAspect: 1.6,
    } as const;
    const expected = await estimateOxygen(stack, {
      ...options,
      maps: ["po2Sd", "lifetime", "phase", "modulation", "intensity"],
    });
    for (const name of ["po2", "po2Sd", "lifetime", "phase", "modulation", "intensity"] as const) {
      expect(await map(`${name.replace("Sd", "-sd")}.tif`)).toEqual(expected[name].data);
    }
    expect(await openMap("po2.tif")).toMatchObject({
      width,
      height,
      pixelType: "float32",
      pixelSize,
    });
    expectTruth(rows);
    expect(rows[0].po2_se_mmhg).toBeCloseTo(summary.regions[0].po2SeMmHg, 6);
    expect(summary.settings).toMatchObject({
      frequencyHz: 1600,
      smoothing: { beta: 5, window: 13 },
      pixelSize,
    });
    expect(summary.warnings).toEqual([]);
    expect(rows[0].reduced_chi2).toBeCloseTo(summary.regions[0].reducedChi2, 5);
    expect(rows[0]).not.toHaveProperty("modulation_lifetime_us");
    expect(report).toMatch(/Reduced χ²[^]*<h2>Fits[^]*Residuals are/);
    expect(report).not.toContain("Modulation lifetime");
    expect(lines[1]).toMatch(/region 1 +(59\.9|60\.0)\d* ± 0\.\d+ mmHg/);
    expect(decode(files["po2.png"]).width).toBeGreaterThan(1000);
    expect(report.match(/<img/g)).toHaveLength(4);
    expect(report).not.toMatch(/https?:|`|NaN |undefined/);
  });

  it("of `lifetime` need no probe, and give the whole field where there are no regions", async () => {
    const flat = renderPhaseStack(
      { brightness: plane(() => 900), lifetimeSeconds: plane(() => 2.5e-9) },
      { frequencyHz: 8e7, snrDb: 60 },
    );
    const { files, rows, lines } = await runLine(
      "lifetime cells.tif --frequency 80MHz --phase-offset 0",
      {
        "cells.tif": tiffOf([flat]),
      },
    );
    expect(Object.keys(files).filter((name) => /^(po2|lifetime)/.test(name))).toEqual([
      "lifetime.tif",
      "lifetime-sd.tif",
      "lifetime.png",
    ]);
    expect(rows).toMatchObject([{ kind: "field", lifetime_us: expect.closeTo(0.0025, 5) }]);
    expect(lines[1]).toMatch(/whole field +2\.[45]\d+ ± .* ns/);
  });

  it("pool groups, and give the arteriovenous difference", async () => {
    const flags = "--region-names A1,A2,V1,V2 --groups outer=A1,V2 --arteries A1,A2 --veins V1";
    const { rows } = await runLine(`${EYE} ${flags}`, inputs);
    expect(rows.map((row) => row.region)).toEqual([
      "A1",
      "A2",
      "V1",
      "V2",
      "outer",
      "arteries",
      "arteriovenous difference",
    ]);
    expect(rows[4].pixels).toBe(320);
    expect(rows[6].po2_mmhg).toBeCloseTo(rows[5].po2_mmhg - rows[2].po2_mmhg, 4);
    expect(rows[6].po2_se_mmhg).toBeCloseTo(
      Math.hypot(rows[5].po2_se_mmhg, rows[2].po2_se_mmhg),
      4,
    );
  });

  it("keep names as text", async () => {
    const line = `oxygen <b>.tif ${USUAL} --regions labels.tif --region-names 1=<i>,2=@SUM(A1)`;
    const { report, rows } = await runLine(line, { ...inputs, "<b>.tif": inputs["eye.tif"] });
    expect(report).not.toMatch(/<[bi]>/);
    expect(report).toContain("&#60;i&#62;");
    expect(rows[1].region).toBe("'@SUM(A1)");
  });

  it("can be drawn again on a study's colour range", async () => {
    const [plain, ranged] = [
      await runLine(EYE, inputs),
      await runLine(`${EYE} --colour-range 0,100`, inputs),
    ];
    const redrawn = await VIEW.redraw(
      plain.summary,
      async (name) => sourceFromBytes(name, plain.files[name]),
      [[0, 100]],
    );
    expect(VIEW.maps(plain.summary)[0].range.map((end) => 5 * Math.round(end / 5))).toEqual([
      25, 60,
    ]);
    expect(ranged.files["po2.png"].equals(redrawn.files[0].content as Uint8Array)).toBe(true);
    expect(ranged.files["po2.png"].equals(plain.files["po2.png"])).toBe(false);
  });
});

describe("the instrument's flags", () => {
  it.each<[string, RenderOptions]>([
    ["--phases 0,40,100,200,300", { phasesDegrees: [0, 40, 100, 200, 300] }],
    ["--delay 74us", { phasesDegrees: steps(10, 360 * 1600 * 74e-6) }],
    ["--waveform sine", { phasesDegrees: steps(4, 90) }],
    ["--reverse", { phasesDegrees: steps(10, -36) }],
    ["--phase-offset 20", { phasesDegrees: steps(10, 36, -20) }],
  ])("%s", async (flag, options) => {
    expectTruth(
      (await runLine(`${EYE} ${flag}`, { ...inputs, "eye.tif": tiffOf([render(options)]) })).rows,
    );
  });

  it("--waveform square --duty, on four frames", async () => {
    const [light, gain] = [0.3, 0.5];
    const data = new Float32Array(4 * width * height).map((_, index) => {
      const [frame, pixel] = [Math.floor(index / (width * height)), index % (width * height)];
      const tangent = 2 * Math.PI * 1600 * scene.lifetimeSeconds.data[pixel];
      const sinc = (x: number) => Math.sin(Math.PI * x) / (Math.PI * x);
      const harmonic = (n: number) =>
        (2 *
          sinc(n * light) *
          sinc(n * gain) *
          Math.cos((n * frame * Math.PI) / 2 - Math.atan(n * tangent))) /
        Math.hypot(1, n * tangent);
      return 1000 * (1 + sum(steps(60, 1, 1), harmonic)) + Math.sin(index ** 2);
    });
    const files = { ...inputs, "eye.tif": tiffOf([{ data, width, height, frames: 4 }]) };
    expectTruth((await runLine(`${EYE} --waveform square --duty 30%,50%`, files)).rows);
    await expect(runLine(EYE, files)).rejects.toThrow(/4 phases.*--waveform/);
  });

  it("calibrate on a reference, with the dark level as a number or a frame", async () => {
    const instrument = { phasesDegrees: steps(10, 36, -25), darkCounts: 500, snrDb: 55 };
    const sample = { brightness: plane(() => 3000), lifetimeSeconds: plane(() => 1e-4) };
    const files = {
      ...inputs,
      "eye.tif": tiffOf([render(instrument)]),
      "known.tif": tiffOf([renderPhaseStack(sample, { ...instrument, seed: 2 })]),
      "dark.tif": encodeTiff(plane(() => 500)),
    };
    const line = `oxygen eye.tif ${UNCALIBRATED} --regions labels.tif --reference known.tif --reference-lifetime 100us --axes fyx --dark`;
    const [number, frame] = [
      await runLine(`${line} 500`, files),
      await runLine(`${line} dark.tif`, files),
    ];
    expectTruth(number.rows);
    expect(number.rows[0].modulation_lifetime_us / number.rows[0].lifetime_us).toBeCloseTo(1, 1);
    expect(number.report).toContain("Modulation lifetime (µs)");
    expect(number.rows[0].intensity).toBeCloseTo(2000, -1);
    expect(frame.rows[0].modulation).toBeCloseTo(number.rows[0].modulation, 5);
    expect(frame.summary.settings.files).toMatchObject({
      dark: "dark.tif",
      reference: "known.tif",
    });
  });

  it("leave out masked and clipped pixels, and skipped frames", async () => {
    const spoiled = digitise(stack);
    spoiled.data.fill(0, 0, width * height);
    spoiled.data[3 * width * height + 100] = 4000;
    const files = {
      ...inputs,
      "eye.tif": tiffOf([spoiled]),
      "mask.tif": encodeTiff(plane((i) => Number(i >= width))),
    };
    const { map, rows, summary } = await runLine(
      `${EYE} --mask mask.tif --skip-frames 1 --saturation 4000 --method ls`,
      files,
    );
    const po2 = await map("po2.tif");
    expect([...po2.keys()].filter((i) => Number.isNaN(po2[i]))).toEqual([...steps(width, 1), 100]);
    expect(summary.corrections.clippedPixels).toBe(1);
    expectTruth(rows);
  });

  it("read a folder of frames in natural order, and a probe file", async () => {
    const frames = steps(10, 1).map((frame) => [
      `eye/phase${frame + 1}.tif`,
      encodeTiff(plane((i) => stack.data[frame * width * height + i])),
    ]);
    const files = { ...Object.fromEntries(frames.reverse()), "probe.yaml": "tau0: 637us\nkq: 381" };
    const { map } = await runLine(
      "oxygen eye --frequency 1.6kHz --phase-offset 0 --probe probe.yaml --method ls",
      files,
    );
    expect(mean(await map("po2.tif"))).toBeCloseTo(42.5, 0);
  });
});

describe("errors name the flag", () => {
  const files = {
    ...inputs,
    "small.tif": encodeTiff({ data: new Uint8Array(6).fill(1), width: 3, height: 2 }),
  };

  it.each([
    [PROBE, "invalid-option", /--frequency/],
    ["--frequency 1600Hz", "invalid-option", /--tau0 and --kq, or --probe/],
    ["--frequency 1600Hz --tau0 637 --kq 381", "invalid-option", /--tau0.*unit/],
    ["--frequency 1600Hz --tau0 637us", "invalid-option", /--tau0 also needs --kq/],
    ["--frequency 1600Hz --phase-offset 0 --tau0 637us --kq -3", "invalid-option", /--kq/],
    [`${USUAL} --probe p.yaml`, "invalid-option", /--probe or --tau0/],
    [UNCALIBRATED, "invalid-option", /--reference.*--phase-offset/],
    [
      `${USUAL} --reference none.tif --reference-lifetime 1us`,
      "invalid-option",
      /--reference or --phase-offset, not both/,
    ],
    [`${USUAL} --duty 30%`, "invalid-option", /--duty.*--waveform must be square/],
    [`${USUAL} --weighting equal`, "invalid-option", /--weighting is for decays/],
    [`${USUAL} --fit-to 5us`, "invalid-option", /--fit-to is for decays/],
    [
      `${USUAL} --bin-width 2us`,
      "invalid-option",
      /--phase-offset is for phase steps.*--bin-width/,
    ],
    [
      `${PROBE} --gate-times 1us,2us --waveform sine`,
      "invalid-option",
      /--waveform is for phase steps.*--gate-times/,
    ],
    [`${PROBE} --bin-width 2us --duty 30%`, "invalid-option", /--duty is for phase steps/],
    [`${USUAL} --skip-frames 9-12`, "invalid-input", /--skip-frames names frame 11/],
    [`${USUAL} --blank small.tif`, "invalid-input", /small\.tif.*--blank/],
    [`${USUAL} --blank labels.tif`, "invalid-input", /--blank has 1 frames?, but the stack has 10/],
    [`${UNCALIBRATED} --reference eye.tif`, "invalid-option", /--reference-lifetime/],
    [`${USUAL} --regions labels.tif --arteries 1,2 --veins 2`, "invalid-option", /both name "2"/],
    [`${USUAL} --method rls --window 12`, "invalid-option", /--window is 12/],
    [`${USUAL} --method blur`, "invalid-option", /--method.*edge/],
    [`${USUAL} --en-face z=1:2`, "invalid-option", /--en-face.*x=40:80/],
    [`${USUAL} --fit-from 5us`, "invalid-option", /--fit-from is for decays/],
    [`${USUAL} --phases 0,90,180`, "invalid-input", /eye\.tif.*--phases/],
    [`${USUAL} --reverse`, "refused", /eye\.tif.*--reverse/],
    [`${USUAL} --frames-per-point 4`, "invalid-input", /--frames-per-point 4/],
    [`${USUAL} --en-face x=1:2`, "invalid-input", /--frames-per-point/],
    [`${USUAL} --mask small.tif`, "invalid-input", /small\.tif.*3×2.*--mask.*32×20/],
    [`${USUAL} --dark small.tif`, "invalid-input", /small\.tif.*--dark/],
    [`${USUAL} --regions small.tif`, "invalid-input", /small\.tif.*3×2/],
    [`${USUAL} --dark none.tif`, "unreadable-file", /none\.tif/],
  ])("%s", async (flags, code, message) => {
    const expected = { code, message: expect.stringMatching(message) };
    await expect(runLine(`oxygen eye.tif ${flags}`, files)).rejects.toMatchObject(expected);
  });

  it("before any file is read, if the calibration is missing", async () => {
    await expect(runLine(`oxygen none.tif ${UNCALIBRATED}`, {})).rejects.toMatchObject({
      code: "invalid-option",
      findings: [{ code: "calibration-missing" }],
    });
  });

  it("and --force turns a refusal into a warning", async () => {
    const { summary, report } = await runLine(`${EYE} --reverse --force`, inputs);
    expect(summary.warnings.join()).toContain("--reverse");
    expect(report).toMatch(/Warning\.<\/strong>[^<]*--reverse/);
  });
});

it("the demo's job finds the phantom's veins at 35 mmHg", async () => {
  const { files, job } = await oxygenExample();
  const examples = Object.fromEntries(files.map(({ name, content }) => [name, content]));
  const { summary } = await runInMemory(job, examples);
  expect(summary).toMatchObject({
    regions: [{ name: "artery" }, { name: "vein", po2MmHg: expect.closeTo(35, 0) }],
    warnings: [],
  });
});
