import { beforeAll, describe, expect, it } from "vitest";
import { encodeTiff } from "../../../src/io/tiff/writer.js";
import { dot, simulate, squareSetup } from "../../support/dot-jobs.js";

const LUMP = { shape: "box", center: [12, 12], size: [8, 8], mua: 0.02, musp: 1.3 };
const files: Record<string, string | Uint8Array> = { "setup.json": squareSetup() };
const fit = (settings: Record<string, string>) => dot("fit setup.json curves.csv", files, settings);

beforeAll(async () => {
  const medium = { mua: 0.01, musp: 1, n: 1.4, inclusions: [LUMP] };
  const isInside = (pixel: number) => pixel >= 8 && pixel < 16;
  const data = new Uint8Array(24 * 24).map((_, i) => Number(isInside(i % 24) && isInside(i / 24)));
  files["labels.tif"] = encodeTiff({ data, width: 24, height: 24 });
  files["curves.csv"] = await simulate(squareSetup({ medium }), { photons: "1e6" });
  files["reference.csv"] = await simulate(squareSetup(), { photons: "1e6", seed: "2" });
});

describe("dot fit --regions", () => {
  it.each([{}, { reference: "reference.csv" }])(
    "writes each label's coefficients: %j",
    async (more) => {
      const {
        summary,
        lines,
        files: written,
      } = await fit({ regions: "labels.tif", "region-names": "1=lump", ...more });
      expect(summary.warnings).toEqual([]);
      const lump = summary.regions[1];
      expect(lump).toMatchObject({ name: "lump", label: 1, size: 64 });
      expect(lump.mua / LUMP.mua).toBeCloseTo(1, 1);
      expect(lump.musp / LUMP.musp).toBeCloseTo(1, 1);
      expect("referenceBulk" in summary).toBe("reference" in more);
      const rows = String(written["regions.csv"])
        .trim()
        .split("\n")
        .map((line) => line.split(","));
      expect(rows.map(([name]) => name)).toEqual(["region", "bulk", "0", "lump"]);
      expect(rows[0].slice(2).join()).toBe(
        "mua_per_mm,mua_se_per_mm,musp_per_mm,musp_se_per_mm,area_mm2",
      );
      [lump.mua, lump.muaSd, lump.musp, lump.muspSd, 64].forEach((value, i) =>
        expect(Number(rows[3][2 + i]) / value).toBeCloseTo(1, 5),
      );
      expect(lines[2]).toMatch(/^lump μa +0\.0\d+ ± 0\.0\d+ mm⁻¹$/);
      expect(written).toHaveProperty(["pairs.csv"]);
    },
  );

  it.each([
    [{ reference: "reference.csv" }, /--reference needs --regions/],
    [{ regions: "labels.tif", layers: "5mm" }, /--regions and --layers/],
    [{ regions: "labels.tif", series: "true" }, /--regions and --series/],
  ])("refuses %j", async (settings, message) => {
    await expect(fit(settings)).rejects.toThrow(message);
  });
});
