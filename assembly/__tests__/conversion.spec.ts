import { oxygenLinear, oxygenTwoSite, saturationPlanes, unmixPlanes } from "../conversion";

function at(values: StaticArray<f32>): usize {
  return changetype<usize>(values);
}

describe("conversions", () => {
  it("turns lifetimes and their errors into oxygen", () => {
    const lifetime: StaticArray<f32> = [100, 50, 25, 200];
    const sd: StaticArray<f32> = [25, 25, 25, 100];
    oxygenLinear(at(lifetime), at(lifetime), at(sd), 4, 400, 4);
    expect(lifetime.join(" ")).toBe("0.0 4.0 12.0 -2.0");
    expect(sd.join(" ")).toBe("1.0 4.0 16.0 1.0");
  });

  it("gives NaN below the lifetime of a site that oxygen does not reach", () => {
    const lifetime: StaticArray<f32> = [64, 48, 40, 16];
    oxygenTwoSite(at(lifetime), at(lifetime), 0, 4, 64, 0.5, 1, 0);
    expect(lifetime.join(" ")).toBe("0.0 1.0 3.0 NaN");
  });

  it("unmixes, and counts no negative concentration past the end", () => {
    const mua: StaticArray<f32> = [1, 4, 0, -9];
    const planes: StaticArray<u32> = [<u32>at(mua)];
    const weights: StaticArray<f32> = [1];
    const out = new StaticArray<f32>(16);
    const hbo = at(out);
    const list = changetype<usize>(planes);
    expect(unmixPlanes(list, at(weights), 1, 0, 0, hbo, 3)).toBe(0);
    expect(unmixPlanes(list, at(weights), 1, -2, -1.5, hbo + 16, 3)).toBe(1);
    const negative = saturationPlanes(hbo, hbo + 16, hbo + 32, hbo + 48, 3);
    expect(negative).toBe(2);
    expect(out[9]).toBe(6);
    expect(Mathf.round(out[13])).toBe(67);
    expect(isNaN(out[14])).toBe(true);
  });
});
