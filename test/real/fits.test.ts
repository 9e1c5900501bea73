import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readCurves, readResponse, readSetup } from "../../src/io/index.js";
import { COEFFICIENTS, delayed, distance, fit } from "../support/inverse.js";
import { dataPath, openData } from "../support/shared-data.js";

const loadSetup = async (path: string) =>
  (await readSetup(await openData(path), () => Promise.reject(new Error("No maps here.")))).setup;
const loadCurves = async (path: string) =>
  readCurves(await openData(path), { namesPairsInOrder: true });
const loadResponse = async (path: string) => readResponse(await openData(path));

function expectWithin(bulk, truth, share: number) {
  for (const key of COEFFICIENTS)
    expect(Math.abs(bulk[key] / truth[key] - 1), key).toBeLessThan(share);
}

function print(bulk, truth) {
  const inPercent = (key) =>
    `${(100 * (bulk[key] / truth[key] - 1)).toFixed(1)} ± ${((100 * bulk[`${key}Error`]) / truth[key]).toFixed(1)}%`;
  console.info(`${expect.getState().currentTestName}: ${COEFFICIENTS.map(inPercent).join(", ")}`);
}

test.each(["square", "box"])("the bulk of the exact %s is found to 0.1%", async (folder) => {
  const { bulk } = await fit(
    await loadSetup(`${folder}/setup.yaml`),
    await loadCurves(`${folder}/exact.csv`),
  );
  expectWithin(bulk, { mua: 0.01, musp: 1 }, 1e-3);
});

describe("the square's reference", async () => {
  const curves = await loadCurves("three-discs/reference.csv");

  test("warns of bins labelled by their start", async () => {
    const { warnings } = await fit(
      await loadSetup("three-discs/setup.yaml"),
      delayed(curves, -0.02),
    );
    expect(warnings.join()).toMatch(/`binTimes`/);
  });

  test("is refused with a round setup", async () => {
    const optodes = Array.from({ length: 16 }, (_, i) =>
      [Math.cos, Math.sin].map((f) => 22 * f((i * Math.PI) / 8)),
    );
    const domain = {
      origin: [-22, -22],
      size: [44, 44],
      spacing: 1,
      mask: { shape: "disc", center: [0, 0], radius: 22 },
    } as const;
    const round = { ...(await loadSetup("three-discs/setup.yaml")), domain, optodes };
    await expect(fit(round, curves)).rejects.toMatchObject({
      code: "refused",
      message: expect.stringMatching(/Check the setup/),
    });
  });
});

describe("silicone", async () => {
  const makers = { mua: 0.00449, musp: 0.858 };
  const setup = await loadSetup("silicone/setup.yaml");
  const [curves, irf] = [
    await loadCurves("silicone/homogeneous.csv"),
    await loadResponse("silicone/irf.csv"),
  ];
  const open = { ...setup, domain: { ...setup.domain, walls: "open" as const } };
  const distancesMm = curves.pairs.map(({ source, detector }) =>
    distance(setup.optodes![source - 1], setup.optodes![detector - 1]),
  );

  test.each([
    ["by distances", { distancesMm, index: 1.4 }],
    ["with open walls", open],
  ])("%s has the makers' coefficients", async (_, geometry) => {
    const { bulk } = await fit(geometry, curves, { irf });
    print(bulk, makers);
    expectWithin(bulk, makers, 0.05);
  });

  test("is asked for its walls", () =>
    expect(fit(setup, curves, { irf })).rejects.toThrow(/domain\.walls/));

  test("is refused without its response", () => expect(fit(open, curves)).rejects.toThrow(/`irf`/));
});

test("the cylinder's bulk has the makers' coefficients, within its errors", async () => {
  const makers = { mua: 0.0152, musp: 0.89 };
  const irf = await loadResponse("cylinder/irf.csv");
  const { bulk } = await fit(
    await loadSetup("cylinder/setup.yaml"),
    await loadCurves("cylinder/homogeneous.csv"),
    { irf },
  );
  print(bulk, makers);
  expectWithin(bulk, makers, 0.1);
  for (const key of COEFFICIENTS)
    expect(Math.abs(bulk[key] - makers[key])).toBeLessThan(2 * bulk[`${key}Error`]);
});

describe("Monte Carlo curves of a half space", async () => {
  const irf = await loadResponse("transport/irf.csv");

  test.each(readdirSync(dataPath("transport")).filter((name) => name.startsWith("musp")))(
    "%s",
    async (name) => {
      const [musp, mua, mm] = name.match(/\d+(\.\d+)?/g)!.map(Number);
      const attempt = fit(
        { distancesMm: [mm], index: 1.4 },
        await loadCurves(`transport/${name}`),
        { irf },
      );
      if (musp * mm < 6) return expect(attempt).rejects.toThrow(/Diffusion theory fails/);
      const [{ bulk }, truth] = [await attempt, { mua, musp }];
      print(bulk, truth);
      for (const key of COEFFICIENTS) {
        expect(Math.abs(bulk[key] - truth[key]), key).toBeLessThan(
          Math.max(0.08 * truth[key], 3.5 * bulk[`${key}Error`]),
        );
      }
    },
  );
});

describe("Monte Carlo curves of two layers", async () => {
  const [flat, irf] = [{ distancesMm: [15, 30], index: 1.4 }, await loadResponse("layers/irf.csv")];

  test.each(readdirSync(dataPath("layers")).filter((name) => name.startsWith("top")))(
    "%s",
    async (name) => {
      const curves = await loadCurves(`layers/${name}`);
      const absorptions = name.match(/\d\.\d+/g)!.map(Number);
      const { layers } = await fit(flat, curves, { irf, layersMm: 10 });
      for (const [index, mua] of absorptions.entries()) {
        print(layers![index], { mua, musp: 1 });
        expectWithin(layers![index], { mua, musp: 1 }, 0.08);
      }
      const { warnings } = await fit(flat, curves, { irf });
      expect(warnings).toEqual(
        absorptions[0] === absorptions[1] ? [] : [expect.stringMatching(/misses.*`layersMm`/)],
      );
    },
  );
});

test("a photon counter's curve with an early bump is fitted, with leaked light and no time offset", async () => {
  const irf = await loadResponse("formats/public/IRF.asc");
  const result = await fit(
    { distancesMm: [20], index: 1.4 },
    await loadCurves("formats/public/DTOF.asc"),
    { irf },
  );
  expect(result.findings.map(({ code }) => code)).toContain("leak-fitted");
  expect(Math.abs(result.shiftNs)).toBeLessThan(0.03);
  expect(result.misfit.reducedChiSquare).toBeLessThan(1.5);
});
