import { beforeAll, describe, expect, it } from "vitest";
import { encodeTiff, readVolume, sourceFromBytes } from "../../../src/io/index.js";
import { DOT_STUDY_VIEW } from "../../../src/commands/dot/study-view.js";
import { dot, simulate, squareSetup } from "../../support/dot-jobs.js";

const MEDIUM = { mua: 0.01, musp: 1, n: 1.4 };

/** Curves with and without an absorber, on the setup's own grid. */
async function measure(changes: object, center: number[]) {
  const inclusions = [{ shape: "sphere", center, radius: 4, mua: 0.03 }];
  const setup = squareSetup(changes);
  const phantom = squareSetup({ ...changes, medium: { ...MEDIUM, inclusions } });
  return {
    "setup.json": setup,
    "curves.csv": await simulate(phantom, { photons: "1e7", seed: "1" }),
    "reference.csv": await simulate(setup, { photons: "1e7", seed: "2" }),
  };
}

const reconstruct = (files, settings = {}) =>
  dot("reconstruct setup.json curves.csv", files, {
    reference: "reference.csv",
    iterations: "25",
    ...settings,
  });
const outputOf = ({ files }, name: string) => sourceFromBytes(name, files[name]);

describe("dot reconstruct in 2D", () => {
  const domain = { origin: [-10, 100], size: [28, 24], spacing: 1 };
  const optodes = [
    [-3, 100],
    [11, 100],
    [18, 106],
    [18, 118],
    [11, 124],
    [-3, 124],
    [-10, 118],
    [-10, 106],
  ];
  let files, result;
  beforeAll(async () => {
    files = await measure({ domain, optodes }, [-2, 116]);
    result = await reconstruct(files);
  });

  it("writes maps, figures, tables and a report", () => {
    const names =
      "convergence.png detectable-mua.png detectable-mua.tif detectable-musp.png detectable-musp.tif diffusion.tif fit.csv fit.png mua.png mua.tif musp.png musp.tif regions.csv report.html residuals.png sensitivity.png sensitivity.tif summary.json";
    expect(Object.keys(result.files).sort().join(" ")).toBe(names);
    expect(result.summary.grid).toEqual({ origin: [-10, 100], spacing: 1, shape: [29, 25] });
    expect(String(result.files["report.html"]).replace(/base64,[^"]*/g, "")).not.toMatch(
      /`|NaN|undefined/,
    );
  });

  it("puts x along the columns and y along the rows, from the grid's origin", async () => {
    const { data, width, spacingMillimetres } = await readVolume(outputOf(result, "mua.tif"));
    const peak = data.indexOf(Math.max(...data));
    const position = [-10 + (peak % width), 100 + Math.floor(peak / width)];
    expect(Math.hypot(position[0] + 2, position[1] - 116)).toBeLessThan(3);
    expect(result.summary.maps.mua.strongestAt).toEqual(position);
    expect(spacingMillimetres[0]).toBe(1);
  });

  it("writes the diffusion coefficient as D c0 / n", async () => {
    const [mua, musp, diffusion] = await Promise.all(
      ["mua", "musp", "diffusion"].map(
        async (name) => (await readVolume(outputOf(result, `${name}.tif`))).data[300],
      ),
    );
    expect(diffusion).toBeCloseTo(299.792458 / 1.4 / (3 * (mua + musp)), 3);
  });

  it("gives each region a named row", async () => {
    const data = new Uint8Array(29 * 25).map((_, at) =>
      Number(Math.hypot((at % 29) - 8, Math.floor(at / 29) - 16) <= 4),
    );
    const labels = { "labels.tif": encodeTiff({ data, width: 29, height: 25 }) };
    const settings = { regions: "labels.tif", "region-names": "1==lesion" };
    const { summary, files: outputs } = await reconstruct({ ...files, ...labels }, settings);
    const lesion = summary.regions.find(({ label }) => label === 1);
    expect(lesion.mua).toBeGreaterThan(0.02);
    expect(lesion.size).toBeCloseTo(49, 6);
    expect(String(outputs["regions.csv"])).toMatch(
      /^region,.*,area_mm2,sensitivity\nbulk,[^]*\n"'=lesion",,0\.0/,
    );
  });

  it("takes an ImageJ ROI that was drawn on its maps", async () => {
    // A rectangle's header: the version, the type, then its top, left, bottom and right.
    const roi = Buffer.alloc(64);
    roi.write("Iout");
    for (const [at, word] of [227, 0x100, 13, 5, 20, 12].entries())
      roi.writeInt16BE(word, 4 + 2 * at);
    const settings = { regions: "lesion.roi" };
    const { summary } = await reconstruct({ ...files, "lesion.roi": roi }, settings);
    const [outside, lesion] = summary.regions;
    expect(lesion).toMatchObject({ name: "lesion", samples: 49 });
    expect(lesion.mua).toBeGreaterThan(1.5 * outside.mua);
  });

  it("draws the diffusion coefficient when μs′ is the only unknown", async () => {
    const { summary } = await reconstruct(files, {
      unknowns: "musp",
      optimizer: "cg",
      iterations: "2",
      prior: "none",
    });
    expect(Object.keys(summary.maps)).toEqual(["musp", "diffusion"]);
    expect(summary.settings).toMatchObject({ optimizer: "cg", iterations: 2, prior: "none" });
  });

  it("is drawn again for a study from its files alone", async () => {
    const summary = JSON.parse(result.files["summary.json"]);
    const redraw = (ranges) =>
      DOT_STUDY_VIEW.redraw(summary, async (name) => outputOf(result, name), ranges);
    const own = await redraw(DOT_STUDY_VIEW.maps(summary).map(({ range }) => range));
    expect(own.files).toEqual([]);
    const common = await redraw([
      [0, 0.05],
      [0, 2],
    ]);
    expect(result.files["mua.png"].equals(common.files[0].content)).toBe(false);
    expect(common.fields.maps.musp.range).toEqual([0, 2]);
    const back = await DOT_STUDY_VIEW.redraw(
      { ...summary, ...common.fields },
      async (name) => outputOf(result, name),
      DOT_STUDY_VIEW.maps(summary).map(({ range }) => range),
    );
    expect(result.files["mua.png"].equals(back.files[0].content)).toBe(true);
  });

  it.each([
    [{ "region-names": "1=a" }, /--region-names needs --regions/],
    [{ sharpness: "3" }, /--sharpness/],
    [{ "reference-medium": "0.01" }, /--reference-medium: .* 2 are needed/],
    [{ reference: "lost.csv" }, /^lost\.csv/],
  ])("refuses %j", (settings, message) =>
    expect(reconstruct(files, settings)).rejects.toThrow(message),
  );
});

describe("dot reconstruct in 3D", () => {
  it("also writes NIfTI, with the grid's geometry", async () => {
    const domain = { origin: [-12, -10, 0], size: [24, 20, 16], spacing: 2 };
    const optodes = [
      [-8, -6, 0],
      [8, -6, 0],
      [8, 6, 16],
      [-8, 6, 16],
    ];
    const result = await reconstruct(await measure({ domain, optodes }, [2, 0, 8]), {
      iterations: "3",
    });
    const [tiff, nifti] = await Promise.all(
      ["tif", "nii"].map((ending) => readVolume(outputOf(result, `mua.${ending}`))),
    );
    expect(tiff).toMatchObject({ width: 13, height: 11, depth: 9 });
    expect(nifti).toMatchObject({
      data: tiff.data,
      originMillimetres: [-12, -10, 0],
      spacingMillimetres: [2, 2, 2],
    });
    expect(result.summary.outputs).toEqual(
      expect.arrayContaining([
        "musp.nii",
        "diffusion.nii",
        "sensitivity.nii",
        "detectable-mua.nii",
      ]),
    );
  });
});
