// From simulated curves at several wavelengths to haemoglobin, water, lipid and collagen.
import {
  fitBulk,
  reconstructMedium,
  simulateCurves,
  unmixHaemoglobin,
  unmixHaemoglobinMaps,
} from "../src/index.js";
import { formatWithError } from "../src/figures/index.js";
import type { Haemoglobin, Setup } from "../src/index.js";
import {
  BREAST,
  mixtureMua,
  SEVEN_WAVELENGTHS_NM,
  tissueMua,
} from "../test/support/haemoglobin.js";

const WAVELENGTHS_NM = [690, 830];
const INCLUSION = { shape: "sphere" as const, center: [14, 25], radius: 6 };
const FAR_FROM_IT = [28, 12];

const SQUARE = {
  size: [40, 40],
  optodes: [8, 20, 32].flatMap((at) => [
    [at, 0],
    [40, at],
    [at, 40],
    [0, at],
  ]),
};
const BLOCK = {
  size: [60, 40, 24],
  optodes: [
    [15, 20, 0],
    [33, 20, 0],
    [45, 20, 0],
  ],
};

function setupAt(
  nm: number,
  { size, optodes }: typeof SQUARE,
  spacing: number,
  withInclusion = false,
): Setup {
  const inclusions = withInclusion ? [{ ...INCLUSION, mua: tissueMua(nm, 24, 36) }] : [];
  return {
    units: { length: "mm", time: "ns" },
    domain: { size, spacing, walls: "closed" },
    medium: { mua: tissueMua(nm), musp: 750 / nm, n: 1.4, inclusions },
    optodes,
    time: { step: 0.04, count: 60 },
  };
}

const measure = (setup: Setup, seed: number) => simulateCurves(setup, { photons: 1e6, seed });

async function bulkOf(body: typeof SQUARE, spacing: number): Promise<Haemoglobin> {
  const absorptions = [];
  for (const wavelengthNm of WAVELENGTHS_NM) {
    const curves = await measure(setupAt(wavelengthNm, body, spacing / 2), wavelengthNm);
    const { bulk } = await fitBulk(setupAt(750, body, spacing), curves);
    absorptions.push({ wavelengthNm, mua: bulk.mua });
  }
  return unmixHaemoglobin(absorptions);
}

async function imageAt(...places: number[][]) {
  const absorptions = [];
  for (const wavelengthNm of WAVELENGTHS_NM) {
    const curves = await measure(setupAt(wavelengthNm, SQUARE, 0.5, true), wavelengthNm);
    const { mua } = await reconstructMedium(setupAt(750, SQUARE, 1), curves);
    absorptions.push({ wavelengthNm, mua });
  }
  const { hbt, sto2 } = await unmixHaemoglobinMaps(absorptions);
  return places.map(([x, y]) => ({
    hbt: hbt.data[y * hbt.width + x],
    sto2: sto2.data[y * hbt.width + x],
  }));
}

const MUSCLE = { hbo: 70, hbr: 30, water: 720, lipid: 80, collagen: 90 };

async function compositionRows(name: string, truth: typeof BREAST): Promise<string[]> {
  const absorptions = [];
  for (const wavelengthNm of SEVEN_WAVELENGTHS_NM) {
    const fine = setupAt(wavelengthNm, SQUARE, 0.5);
    const medium = { ...fine.medium, mua: mixtureMua(wavelengthNm, truth) };
    const curves = await measure({ ...fine, medium }, wavelengthNm);
    const { bulk } = await fitBulk(setupAt(750, SQUARE, 1), curves);
    absorptions.push({ wavelengthNm, mua: bulk.mua, muaError: bulk.muaError });
  }
  const result = unmixHaemoglobin(absorptions, {
    absorbers: ["haemoglobin", "water", "lipid", "collagen"],
  });
  const keys = ["hbo", "hbr", "water", "lipid", "collagen"] as const;
  return [
    [`${name}, true`, ...keys.map((key) => truth[key])],
    [`${name}, found`, ...keys.map((key) => formatWithError(result[key], result.errors[key]))],
  ].map((cells) => `| ${cells.join(" | ")} |`);
}

export async function study() {
  const [inside, outside] = await imageAt(INCLUSION.center, FAR_FROM_IT);
  const results = [
    ["Bulk of a 40 mm square, 12 fibres", 70, await bulkOf(SQUARE, 1)],
    ["Bulk of a 60×40×24 mm block, 3 fibres on one face", 70, await bulkOf(BLOCK, 2)],
    ["Map of the square, at the centre of a 12 mm inclusion", 40, inside],
    ["The same map, 19 mm away", 70, outside],
  ] as const;
  const rows = results.map(
    ([name, truth, { hbt, sto2 }]) =>
      `| ${name} | ${hbt.toFixed(1)} | ${sto2.toFixed(1)} | ${truth} |`,
  );
  const header = [
    "| Case | Total (µM) | Saturation (%) | True saturation (%) |",
    "| --- | --- | --- | --- |",
  ];
  const composition = [
    "| Tissue | HbO₂ (µM) | Hb (µM) | Water (mg/cm³) | Lipid (mg/cm³) | Collagen (mg/cm³) |",
    "| --- | --- | --- | --- | --- | --- |",
    ...(await compositionRows("Fatty", BREAST)),
    ...(await compositionRows("Lean", MUSCLE)),
  ];
  const tables = {
    haemoglobin: [...header, ...rows].join("\n"),
    composition: composition.join("\n"),
  };
  return { tables, figures: {} };
}
