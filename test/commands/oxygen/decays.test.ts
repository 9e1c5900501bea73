import { describe, expect, it } from "vitest";
import { evenBins, expectedDecay, noisyDetector, renderDecayStack } from "../../support/decays.js";
import { PROBE, runLine, tiffOf } from "../../support/oxygen-jobs.js";

const light = (mmHg: number, counts: number) => ({
  lifetimeSeconds: 1 / (1 / 637e-6 + 381 * mmHg),
  counts,
  backgroundPerSecond: counts * 1000,
  prompt: { lifetimeSeconds: 1e-6, counts: counts / 10 },
});
const rounded = (rows: any[]) => rows.map((row) => Math.round(row.po2_mmhg));

describe("a stack of decays", () => {
  const stackOf = (gates: ReturnType<typeof evenBins>) => {
    const decay = expectedDecay(light(40, 50_000), gates);
    return { "a.tif": tiffOf([renderDecayStack(24, 16, () => decay, noisyDetector(1))]) };
  };

  it("gives maps without prompt light, and none of phase", async () => {
    const { rows, files, summary } = await runLine(
      `oxygen a.tif ${PROBE} --bin-width 8us`,
      stackOf(evenBins(30, 8e-6)),
    );
    expect(rounded(rows)).toEqual([40]);
    expect(summary.settings.decay.fitFromSeconds).toBeGreaterThan(0);
    expect(Object.keys(files).filter((name) => name.endsWith(".tif"))).toEqual([
      "po2.tif",
      "po2-sd.tif",
      "lifetime.tif",
      "intensity.tif",
    ]);
  });

  it("may be gates at any times", async () => {
    const times = [0, 15, 30, 60, 100, 160, 300];
    const flags = `--gate-times ${times.join("us,")}us --gate-width 10us --fit-from 15us`;
    const { rows } = await runLine(
      `oxygen a.tif ${PROBE} ${flags}`,
      stackOf(times.map((time) => [time * 1e-6, 1e-5])),
    );
    expect(rounded(rows)).toEqual([40]);
  });
});

describe("a table of decays", () => {
  const columns = [60, 30].map((mmHg) =>
    expectedDecay(light(mmHg, 5e7), evenBins(100, 3e-6)).map(noisyDetector(mmHg)),
  );
  const table = (header: string, first: (row: number) => string) => ({
    "a.csv":
      header +
      columns[0].map((_, row) => `${first(row)}${columns[0][row]},${columns[1][row]}\n`).join(""),
  });
  const timed = table("Time (µs),artery,<b>\n", (row) => `${3 * row},`);

  it("gives a row for each column, the fits, a figure and a report", async () => {
    const { rows, files, report } = await runLine(`oxygen a.csv ${PROBE}`, timed);
    expect(rows.map((row) => row.region)).toEqual(["artery", "<b>"]);
    expect(rounded(rows)).toEqual([60, 30]);
    expect(Object.keys(files)).toEqual([
      "regions.csv",
      "fit.csv",
      "po2.png",
      "report.html",
      "summary.json",
    ]);
    expect(report).not.toContain("<b>");
    expect(report).toMatch(/Reduced χ²[^]*<h2>Fits[^]*Residuals are/);
    expect(Math.abs(rows[0].reduced_chi2 - 1)).toBeLessThan(0.5);
  });

  it("takes a range to fit, bins to skip and a weighting", async () => {
    const flags = "--fit-from 15us --fit-to 240us --skip-frames 20-22 --weighting equal";
    const { rows, files, summary } = await runLine(`oxygen a.csv ${PROBE} ${flags}`, timed);
    expect(rounded(rows)).toEqual([60, 30]);
    expect(rows[0]).toMatchObject({ fit_from_us: 15, fit_to_us: 240 });
    expect(String(files["fit.csv"])).toMatch(/^57,,\s+60,,\s+63,,\s+66,\d/m);
    expect(summary).toMatchObject({ settings: { decay: { weighting: "equal" } }, warnings: [] });
  });

  it.each([
    ["a time column that agrees", timed],
    ["no time column", table("artery,vein\n", () => "")],
    ["no header", table("", () => "")],
    ["a column of bins' numbers", table("bin,artery,vein\n", (row) => `${row},`)],
  ])("takes --bin-width with %s", async (_, inputs) => {
    expect(rounded((await runLine(`oxygen a.csv ${PROBE} --bin-width 3us`, inputs)).rows)).toEqual([
      60, 30,
    ]);
  });

  it("may be a single column", async () => {
    const inputs = { "a.txt": `Exported on Monday\nartery\n${columns[0].join("\n")}` };
    const { rows } = await runLine(`oxygen a.txt ${PROBE} --bin-width 3us`, inputs);
    expect([rows[0].region, ...rounded(rows)]).toEqual(["artery", 60]);
    await expect(runLine("lifetime a.txt", inputs)).rejects.toThrow(/one column.*--bin-width/);
  });

  it("does not take a damaged first bin for a header", async () => {
    const inputs = table("artery,vein\n#DIV/0!,500\n", () => "");
    await expect(runLine("lifetime a.csv --bin-width 3us", inputs)).rejects.toThrow(/#DIV/);
  });

  it("needs one clear timing", async () => {
    await expect(runLine("lifetime a.csv --bin-width 2us", timed)).rejects.toThrow(
      /a\.csv.*3 µs.*--bin-width/,
    );
    await expect(
      runLine(
        "lifetime a.csv",
        table("artery,vein\n", () => ""),
      ),
    ).rejects.toThrow(/--bin-width/);
  });

  it("warns of flags that are for maps", async () => {
    const { summary } = await runLine("lifetime a.csv --method rls --blank none.tif", timed);
    expect(summary.warnings.join()).toContain("no use of --method, --blank");
  });
});
