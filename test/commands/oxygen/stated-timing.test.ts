import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { runLine } from "../../support/oxygen-jobs.js";
import { buildTiff, omeModulo, omeXml } from "../../support/tiff.js";

const SIDE = 12;
const PHASES = "--frequency 1600Hz --dark 0 --method ls";
const codes = ({ summary }) => summary.findings.map(({ code }) => code);

/** Each frame is flat, but for a little texture. */
function file(frames: number[], modulo: string, inside = "") {
  const pixels = `DimensionOrder="XYZCT" SizeZ="1" SizeC="1" SizeT="${frames.length}"`;
  return buildTiff({
    data: Float32Array.from(
      frames.flatMap((value) => range(SIDE ** 2).map((i) => value * (1 + i / 500))),
    ),
    width: SIDE,
    height: SIDE,
    description: omeXml(pixels, `<TiffData/>${inside}`, modulo),
  });
}

function phaseFile(degrees: number[], { seconds = 60e-6, pointTimes = [0] } = {}) {
  const phase = Math.atan(2 * Math.PI * 1600 * seconds);
  const frames = degrees.map(
    (at) => 1000 * (1 + 0.8 * Math.cos(phase) * Math.cos((at * Math.PI) / 180 - phase)),
  );
  const planes = pointTimes.map(
    (time, point) => `<Plane TheT="${point * degrees.length}" DeltaT="${time}"/>`,
  );
  return file(
    pointTimes.flatMap(() => frames),
    omeModulo('Type="phase" Unit="degree"', degrees),
    planes.join(""),
  );
}

describe("stated phases", () => {
  const from15 = range(15, 360, 45);
  const run = (flags: string, files) => runLine(`lifetime a.tif ${PHASES} ${flags}`, files);

  test.each([[from15], [range(0, 361, 45)], [[0, 180, 90, 270, 45, 225, 135, 315]]])(
    "%j are used",
    async (degrees) => {
      const { rows } = await run("--phase-offset 0", { "a.tif": phaseFile(degrees) });
      expect(rows[0].lifetime_us).toBeCloseTo(60, 1);
    },
  );

  test("yield to a flag, with a note if it differs", async () => {
    const withPhases = (degrees: number[]) =>
      run(`--phase-offset 0 --phases ${degrees.join()}`, { "a.tif": phaseFile(from15) });
    expect(codes(await withPhases(from15))).not.toContain("file-setting-overridden");
    expect((await withPhases(range(0, 360, 45))).summary.notes).toContain(
      "--phases overrides the file's phases of 15° to 330°.",
    );
  });

  test("must be the reference's too", async () => {
    const withReference = (degrees: number[]) =>
      run("--reference r.tif --reference-lifetime 20us", {
        "a.tif": phaseFile(from15),
        "r.tif": phaseFile(degrees, { seconds: 20e-6 }),
      });
    expect((await withReference(from15)).rows[0].lifetime_us).toBeCloseTo(60, 1);
    await expect(withReference(range(0, 360, 45))).rejects.toThrow("states phases of 0° to 315°");
  });

  test.each([
    ["", [0, 1, 5, 6]],
    ["--sum-points 2", [0, 5]],
    ["--interval 3s", [0, 3, 6, 9]],
  ])("have their planes' times, with %j", async (flags, times) => {
    const result = await run(`--phase-offset 0 ${flags}`, {
      "a.tif": phaseFile(from15, { pointTimes: [10, 11, 15, 16] }),
    });
    expect(result.rows.map((row) => row.time_s)).toEqual(times);
    expect(codes(result).includes("file-setting-overridden")).toBe(flags.includes("interval"));
    if (flags.includes("interval"))
      expect(result.summary.notes.join()).toMatch(/mean interval of \d(\.\d+)? s\./);
  });
});

describe("stated bins", () => {
  const modulo = omeModulo('Type="lifetime" Unit="us" Start="0" Step="19.531" End="605.469"');
  const decay = file(
    range(32).map((bin) => 1000 * Math.exp((-bin * 19.53125) / 60)),
    modulo,
  );

  test.each([
    ["a.ome.tif", ["a.ome.tif"]],
    ["a.tif", ["a.tif"]],
    ["run", ["run/t1.tif", "run/t2.tif"]],
  ])("of %s need no flag", async (path, names) => {
    const { rows } = await runLine(
      `lifetime ${path} --method ls`,
      Object.fromEntries(names.map((name) => [name, decay])),
    );
    expect(rows.map((row) => row.lifetime_us)).toEqual(names.map(() => expect.closeTo(60, 1)));
  });

  test("are phase steps to one who gives a frequency and an offset", async () => {
    const { summary } = await runLine(
      `lifetime a.ome.tif ${PHASES} --phase-offset -5.625 --force`,
      { "a.ome.tif": decay },
    );
    expect(summary.notes.join()).toContain("--frequency overrides the file's bin width");
  });
});
