import { range } from "d3-array";
import { describe, expect, it } from "vitest";
import { renderDecayStack } from "../../support/decays.js";
import { runLine, tiffOf } from "../../support/oxygen-jobs.js";

const BIN_MICROSECONDS = 2;

/** A pulse from 10 to 20 µs, and then these lifetimes, in µs, with equal heights. */
function inputsOf(lifetimes: number[], probe: string) {
  const decay = range(1, 240, BIN_MICROSECONDS).map((time) =>
    time < 20
      ? 10 + (time > 10 ? 90_000 : 0)
      : lifetimes.reduce((total, tau) => total + 20_000 * Math.exp(-(time - 20) / tau), 10),
  );
  return {
    "a.csv": ["a", ...decay.map(Math.round)].join("\n"),
    "a.tif": tiffOf([renderDecayStack(8, 8, () => decay, Math.round)]),
    "p.yaml": probe,
  };
}

const codesOf = (summary: any, severity: string) =>
  summary.findings.filter((each: any) => each.severity === severity).map((each: any) => each.code);

describe.each(["a.csv", "a.tif"])("%s", (path) => {
  const line = `oxygen ${path} --bin-width ${BIN_MICROSECONDS}us --probe p.yaml`;

  it("is read by a power law", async () => {
    const probe = "model: power\na: 200\np: 1.5\ntau0: 200us\nkq: 350";
    const { rows, map } = await runLine(line, inputsOf([25], probe));
    expect(rows[0].po2_mmhg).toBeCloseTo(100, 0);
    expect(rows[0].po2_se_mmhg / rows[0].lifetime_se_us).toBeCloseTo((1.5 * 40_000) / 350 / 25, 1);
    if (path === "a.tif") expect((await map("po2.tif"))[27]).toBeCloseTo(100, 0);
  });

  it("needs a temperature among the probe's", async () => {
    const inputs = inputsOf(
      [25],
      "calibrations:\n- {temperature: 30, tau0: 50us, kq: 400}\n- {temperature: 40, tau0: 50us, kq: 500}",
    );
    const { rows, summary } = await runLine(`${line} --temperature 35C`, inputs);
    expect(rows[0].po2_mmhg).toBeCloseTo(20_000 / 449, 0);
    expect(summary.settings.temperatureCelsius).toBe(35);
    expect(codesOf(summary, "note")).toContain("temperature-interpolated");
    await expect(runLine(line, inputs)).rejects.toThrow(/Give the subject's --temperature/);
    await expect(runLine(`${line} --temperature 25C`, inputs)).rejects.toThrow(/not extrapolated/);
    await expect(runLine(`${line} --temperature 35`, inputs)).rejects.toThrow(/like 37C/);
  });

  it("is fitted by the probe's protocol, unless a flag overrides it", async () => {
    const constants = "tau0: 60us\nkq: 300\n";
    const inputs = inputsOf([20, 30], `${constants}fit-from: 6us\nweighting: equal`);
    const own = await runLine(line, inputs);
    const typed = await runLine(
      `${line} --fit-from 26us --weighting equal`,
      inputsOf([20, 30], constants),
    );
    expect(own.rows[0].lifetime_us).toBe(typed.rows[0].lifetime_us);
    expect(own.summary.settings.decay).toMatchObject({
      fitFromSeconds: expect.closeTo(26e-6, 12),
      weighting: "equal",
    });

    const other = await runLine(`${line} --fit-from 50us --weighting noise`, inputs);
    expect(other.rows[0].lifetime_us).toBeGreaterThan(own.rows[0].lifetime_us + 0.5);
    expect(codesOf(other.summary, "warning")).toEqual(
      expect.arrayContaining(["probe-weighting-overridden", "probe-start-overridden"]),
    );
  });

  it("warns if the protocol's start is not among its frames", async () => {
    const inputs = inputsOf([25], "tau0: 60us\nkq: 300\nfit-from: 6us");
    const warningsWith = async (frames: string) =>
      codesOf((await runLine(`${line} --skip-frames ${frames}`, inputs)).summary, "warning");
    expect(await warningsWith("1-20")).toEqual(["start-missed"]);
    expect(await warningsWith("1-3")).toEqual([]);
  });

  it("warns of a temperature that has no effect, and of a calibration by phases", async () => {
    const inputs = inputsOf([25], "tau0: 60us\nkq: 300\nfrequency: 5 kHz");
    const { summary } = await runLine(`${line} --temperature 37C`, inputs);
    expect(codesOf(summary, "warning")).toEqual(["temperature-unused", "probe-method-differs"]);
  });
});
