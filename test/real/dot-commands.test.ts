import { readFileSync } from "node:fs";
import { max, sum } from "d3-array";
import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { readCurves, readResponse, readVolume, sourceFromBytes } from "../../src/io/index.js";
import { columnsOf, dot, squareSetup } from "../support/dot-jobs.js";
import { dataPath, openData } from "../support/shared-data.js";

const load = (folder: string, ...names: string[]) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(dataPath(`${folder}/${name}`))]));
const mapOf = ({ files }, name: string) => readVolume(sourceFromBytes(name, files[name]));

describe("simulated data, from file to file", () => {
  it("dot simulate is within 0.5% of the square's exact curves", async () => {
    const inputs = load("square", "setup.yaml", "exact.csv");
    const ours = await columnsOf((await dot("simulate setup.yaml", inputs)).files["curves.csv"]);
    for (const [name, exact] of Object.entries(await columnsOf(inputs["exact.csv"]))) {
      expect(max(exact, (value, row) => Math.abs(value - ours[name][row]))).toBeLessThan(
        0.005 * max(exact),
      );
    }
  });

  it("dot reconstruct shows the three discs where they are", async () => {
    const inputs = load("three-discs", "setup.yaml", "counts.csv", "reference.csv");
    const result = await dot("reconstruct setup.yaml counts.csv", inputs, {
      reference: "reference.csv",
    });
    const [mua, musp] = [await mapOf(result, "mua.tif"), await mapOf(result, "musp.tif")];
    const at = ({ data, width }, x: number, y: number) => data[y * width + x];
    expect(at(mua, 12, 28)).toBeGreaterThan(0.016);
    expect(at(musp, 28, 27)).toBeGreaterThan(1.4);
    expect(at(mua, 20, 12)).toBeLessThan(0.008);
    expect(at(musp, 20, 12)).toBeLessThan(0.8);
    expect(result.summary.warnings).toEqual([]);
  });
});

describe("the silicone phantom", () => {
  const inputs = load(
    "silicone",
    "setup.yaml",
    "irf.csv",
    "homogeneous.csv",
    "small-inclusion.csv",
  );
  const setup = parse(String(inputs["setup.yaml"]));
  inputs["setup.yaml"] = Buffer.from(
    stringify({ ...setup, domain: { ...setup.domain, walls: "open" } }),
  );
  const fit = (changed = {}, settings = { irf: "irf.csv" }) =>
    dot("fit setup.yaml homogeneous.csv", { ...inputs, ...changed }, settings);

  it("fits near the makers' figures, however a spreadsheet saved it", async () => {
    const { bulk } = (await fit()).summary;
    expect(Math.abs(bulk.mua / 0.00449 - 1)).toBeLessThan(0.05);
    expect(Math.abs(bulk.musp / 0.858 - 1)).toBeLessThan(0.05);
    const text = String(inputs["homogeneous.csv"]);
    const resaved = [
      text.replaceAll(",", ";").replaceAll(".", ","),
      text.replaceAll(",", "\t"),
      `Silicone, 800 nm\n\n${text}`,
    ];
    for (const saved of resaved) {
      expect((await fit({ "homogeneous.csv": saved })).summary.bulk).toEqual(bulk);
    }
  });

  it("is refused without its response", () =>
    expect(fit({}, {}).then(({ lines }) => lines)).rejects.toThrow(/--irf/));

  it("shows the small inclusion under the probe's centre", async () => {
    const settings = { irf: "irf.csv", reference: "homogeneous.csv" };
    const { summary } = await dot("reconstruct setup.yaml small-inclusion.csv", inputs, settings);
    const [x, y, z] = summary.maps.mua.strongestAt;
    expect(Math.hypot(x, y)).toBeLessThanOrEqual(5);
    expect(z).toBeGreaterThanOrEqual(4);
    expect(z).toBeLessThanOrEqual(16);
  });
});

describe("instruments' own files", () => {
  const gated = "Kernel_Flow2_c345d04_2.snirf";
  const fit = (name: string) =>
    dot(`fit setup.json ${name}`, { "setup.json": squareSetup(), ...load("snirf", name) });

  it("reads a gated SNIRF recording as h5py does", async () => {
    const curves = await readCurves(await openData(`snirf/${gated}`), { wavelengthNm: 905 });
    expect(curves.pairs).toEqual([1, 2].map((detector) => ({ source: 1, detector })));
    expect([curves.timesNs.length, curves.timesNs[0], curves.gateNs[0]]).toEqual([
      25,
      expect.closeTo(0.133, 9),
      expect.closeTo(0.266, 9),
    ]);
    expect(sum(curves.values.subarray(25))).toBeCloseTo(737008.9473, 3);
    expect(curves.fibres.sourcesMm[0][2]).toBeCloseTo(79.5067, 4);
  });

  it.each([
    [gated, /690 and 905 nm.*--wavelength/],
    ["Kernel_Flow2_c345d04_3.snirf", /time-domain moments \(data type 301\)/],
    ["Simple_Probe.snirf", /continuous-wave amplitude \(data type 1\)/],
  ])("says why %s cannot be fitted as it is", (name, message) =>
    expect(fit(name)).rejects.toThrow(message),
  );

  it("reads a photon counter's exports as a curve and a response", async () => {
    const pair = { source: 1, detector: 1 };
    const curve = await readCurves(await openData("formats/public/DTOF.asc"), { pair });
    const response = await readResponse(await openData("formats/public/IRF.asc"));
    for (const { timesNs, values } of [curve, response]) {
      expect([values.length, timesNs[1]]).toEqual([4096, 0.006108]);
    }
  });
});
