import { expect, test } from "vitest";
import { readNumberTable } from "../../src/io/table/index.js";
import { tissueSpectraAt } from "../../src/tomography/absorbers/spectra.js";
import { tissueMua } from "../support/haemoglobin.js";
import { openData } from "../support/shared-data.js";

test("the spectra match the published tables, at and between their rows", async () => {
  const { columns } = await readNumberTable(await openData("spectra.csv"));
  const [wavelengths, hbo, hbr, water] = columns.map(({ values }) => values);
  const published = (row: number) =>
    (Math.LN10 * (42e-6 * hbo[row] + 18e-6 * hbr[row]) + 0.7 * water[row]) / 10;
  expect(wavelengths).toHaveLength(201);
  for (const [row, nm] of wavelengths.entries()) {
    expect(tissueMua(nm)).toBeCloseTo(published(row), 12);
    if (row > 0)
      expect(tissueMua(nm - 1)).toBeCloseTo((published(row - 1) + published(row)) / 2, 12);
  }
});

test("the spectra of tissue match Milan's table", async () => {
  const { columns } = await readNumberTable(await openData("spectra-tissue.csv"));
  const [wavelengths, ...published] = columns.map(({ values }) => values);
  expect(wavelengths).toHaveLength(251);
  for (const [k, name] of (["hbr", "hbo", "lipid", "water", "collagen"] as const).entries()) {
    for (const [row, nm] of wavelengths.entries())
      expect(tissueSpectraAt(nm)[name] / published[k][row], `${name}, ${nm}`).toBeCloseTo(1, 3.5);
  }
});
