import { beforeAll, describe, expect, it } from "vitest";
import { columnsOf, csvOf, dot, simulate, squareSetup } from "../../support/dot-jobs.js";

const TIME = { step: 0.04, count: 40, gate: 0.04 };
const TRUTH = squareSetup({ domain: { size: [24, 24], spacing: 0.5 }, time: TIME });
const GUESS = { medium: { mua: 0.02, musp: 0.6, n: 1.4 }, time: TIME };
const NOISE = { photons: "1e6" };

const fit = (curves, settings = {}, files = {}) =>
  dot("fit setup.json curves", { "setup.json": squareSetup(GUESS), curves, ...files }, settings);

function expectNear({ summary: { bulk } }, { mua, musp }, share: number) {
  expect(Math.abs(bulk.mua / mua - 1)).toBeLessThan(share);
  expect(Math.abs(bulk.musp / musp - 1)).toBeLessThan(share);
}

/** A pulse that leaves the fibre 0.4 ns late. */
function response(stepPs: number): string {
  const time_ps = Array.from({ length: 800 / stepPs }, (_, bin) => (bin + 0.5) * stepPs);
  return csvOf({ time_ps, counts: time_ps.map((ps) => 1e4 * Math.exp(-(((ps - 400) / 90) ** 2))) });
}

let csv: string;
let clean;
beforeAll(async () => {
  csv = String(await simulate(TRUTH, NOISE));
  clean = await fit(csv, { wavelength: "690nm" });
});

describe("dot fit", () => {
  it("finds the bulk from a poor guess", () => {
    expectNear(clean, { mua: 0.01, musp: 1 }, 0.04);
    expect(clean.summary).toMatchObject({
      wavelengthNm: 690,
      units: { length: "mm" },
      warnings: [],
    });
    expect(clean.lines[0]).toMatch(/^Bulk μa at 690 nm +0\.0\d+ ± 0\.000\d+ mm⁻¹$/);
  });

  it("writes the model's curves, a table, figures and a report", async () => {
    expect(Object.keys(clean.files).sort().join(" ")).toBe(
      "fit.csv fit.png pairs.csv pairs.png regions.csv report.html residuals.png summary.json",
    );
    const [model, measured] = [await columnsOf(clean.files["fit.csv"]), await columnsOf(csv)];
    expect(model.time_ns).toEqual(measured.time_ns);
    expect(model.s1d3[20] / measured.s1d3[20]).toBeCloseTo(1, 1);
    const [header, bulk] = String(clean.files["regions.csv"])
      .split("\n")
      .map((line) => line.split(","));
    expect(bulk[0]).toBe("bulk");
    expect(Number(bulk[header.indexOf("musp_per_mm")])).toBeCloseTo(clean.summary.bulk.musp, 6);
  });

  it.each([
    ["semicolons and decimal commas", (text) => text.replaceAll(",", ";").replaceAll(".", ",")],
    ["tabs, as UTF-16", (text) => Buffer.from(`\uFEFF${text.replaceAll(",", "\t")}`, "utf16le")],
    [
      "a title",
      (text) => `Phantom 3, 690 nm\r\n\r\n${text.toUpperCase().replace("TIME_NS", "Time (ns)")}`,
    ],
  ])("gives the same fit for curves saved with %s", async (_, resave) => {
    expect((await fit(resave(csv))).summary.bulk).toEqual(clean.summary.bulk);
  });

  it("gives the same fit for a folder of files", async () => {
    const { time_ns, ...curves } = await columnsOf(csv);
    const files = Object.entries(curves).map(([pair, counts]) => [
      `run/${pair}.asc`,
      csvOf({ time_ns, counts }),
    ]);
    const inputs = { "setup.json": squareSetup(GUESS), ...Object.fromEntries(files) };
    expect((await dot("fit setup.json run", inputs)).summary.bulk).toEqual(clean.summary.bulk);
  });

  it("gives the same fit for bins labelled by their start, with --bin-times start", async () => {
    const columns = await columnsOf(csv);
    const starts = csvOf({ ...columns, time_ns: columns.time_ns.map((ns) => ns - 0.02) });
    expectNear(await fit(starts, { "bin-times": "start" }), clean.summary.bulk, 1e-6);
  });

  it("gives results per cm for a setup in cm", async () => {
    const setup = squareSetup({
      units: { length: "cm", time: "ps" },
      domain: { size: [2.4, 2.4], spacing: 0.1 },
      medium: { mua: 0.2, musp: 6, n: 1.4 },
      optodes: [
        [0.8, 0],
        [2.4, 0.8],
        [1.6, 2.4],
        [0, 1.6],
      ],
      time: { gate: 40 },
    });
    const result = await fit(csv, {}, { "setup.json": setup });
    const { mua, musp } = clean.summary.bulk;
    expectNear(result, { mua: 10 * mua, musp: 10 * musp }, 1e-4);
    expect(String(result.files["regions.csv"])).toContain("mua_per_cm");
  });

  it("takes a lone curve for the setup's only pair", async () => {
    const { time_ns, s1d3 } = await columnsOf(csv);
    const setup = squareSetup({
      ...GUESS,
      domain: { size: [24, 24], spacing: 1, walls: "closed" },
      optodes: undefined,
      sources: [[8, 0]],
      detectors: [[16, 24]],
    });
    const result = await fit(csvOf({ time_ns, counts: s1d3 }), {}, { "setup.json": setup });
    expectNear(result, { mua: 0.01, musp: 1 }, 0.08);
  });

  it("handles dead channels and a background, and says so", async () => {
    const { time_ns, ...curves } = await columnsOf(csv);
    const early = [-0.16, -0.12, -0.08, -0.04, 0];
    const lifted = Object.entries(curves).map(([pair, counts]) => [
      pair,
      [...early.map(() => 0), ...counts].map((count) => count + 200),
    ]);
    const times = [...early, ...time_ns];
    const dead = { s1d2: times.map(() => 0), s2d1: times.map(() => NaN) };
    const result = await fit(csvOf({ time_ns: times, ...Object.fromEntries(lifted), ...dead }));
    expectNear(result, clean.summary.bulk, 0.02);
    expect(result.summary.pairs).toEqual({ used: 10, dead: ["s1d2", "s2d1"], leftOut: [] });
    const said = [...result.summary.notes, ...result.summary.warnings].join(" ");
    expect(said).toMatch(/background/i);
    expect(said).toContain("s1d2");
  });

  it("asks for --irf, and takes one on any time step", async () => {
    const setup = squareSetup({ time: { ...TIME, count: 50 } });
    const blurred = await simulate(setup, { ...NOISE, irf: "irf" }, { irf: response(10) });
    await expect(fit(blurred).then(({ lines }) => lines)).rejects.toThrow(/--irf/);
    const [fine, coarse] = [
      await fit(blurred, { irf: "irf" }, { irf: response(4) }),
      await fit(blurred, { irf: "irf" }, { irf: response(25) }),
    ];
    expectNear(fine, { mua: 0.01, musp: 1 }, 0.06);
    expectNear(coarse, fine.summary.bulk, 0.01);
  });

  it("keeps a file's name as text in the report", async () => {
    const name = "<img/src=x>.csv";
    const { files } = await dot(`fit setup.json ${name}`, {
      "setup.json": squareSetup(GUESS),
      [name]: csv,
    });
    expect(String(files["report.html"])).toContain("&#60;img/src=x&#62;.csv");
    expect(String(files["report.html"])).not.toContain(name);
  });

  it("names the column of a fibre that the setup lacks", () =>
    expect(fit(csv.replace("s1d2", "s1d9"))).rejects.toThrow(/^curves: s1d9 .*1 to 4/));

  it.each([
    [{ "fit-range": "80,1" }, /--fit-range: "80" has no % sign/],
    [{ background: "0,1" }, /--background: "0" has no unit/],
    [{ shift: "30" }, /--shift: "30" has no unit/],
    [{ wavelength: "690mm" }, /--wavelength: .* 690nm/],
    [{ frames: "0:3" }, /--frames: .*Count from 1/],
    [{ frames: "2:3" }, /one acquisition.*--frames/],
  ])("refuses %j", (settings, message) => expect(fit(csv, settings)).rejects.toThrow(message));
});

describe("dot fit on SNIRF", () => {
  let snirf: Buffer;
  beforeAll(async () => {
    snirf = await simulate(TRUTH, { ...NOISE, out: "a.snirf", wavelength: "830" });
  });
  const fitWith = (changes: object) =>
    fit(snirf, {}, { "setup.json": squareSetup({ ...GUESS, ...changes }) });

  it("takes the fibres, the gates and the wavelength from the file", async () => {
    const result = await fitWith({ optodes: undefined, time: undefined });
    expectNear(result, clean.summary.bulk, 1e-6);
    expect(result.summary.wavelengthNm).toBe(830);
  });

  it("warns where the setup's fibres are not the file's", async () => {
    expect((await fitWith({})).summary.warnings).toEqual([]);
    const { summary } = await fitWith({
      optodes: [
        [7, 0],
        [24, 8],
        [16, 24],
        [0, 16],
      ],
    });
    expect(summary.warnings[0]).toMatch(/s1d2 are 18.8 mm apart in the setup.* 17.9 mm/);
  });
});
