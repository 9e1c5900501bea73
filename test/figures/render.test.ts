import { decode } from "fast-png";
import { describe, expect, it } from "vitest";
import { colourAt } from "../../src/figures/colour-maps.js";
import {
  formatNumber,
  formatWithError,
  NO_VALUE_COLOUR,
  renderFigure,
  renderThumbnail,
  spreadOf,
  type Panel,
} from "../../src/figures/index.js";
import { ticksOf } from "../../src/figures/panels/scale.js";

function picture(png: Uint8Array) {
  const { data, width, height } = decode(png, { checkCrc: true });
  const at = (x: number, y: number) =>
    `#${Buffer.from(data.slice(3 * (y * width + x), 3 * (y * width + x + 1))).toString("hex")}`;
  return { width, height, at };
}

const image = { data: Float32Array.of(0, 10, NaN, 99), width: 2, height: 2 };

describe("thumbnails", () => {
  it("colour each pixel by its value, with the first row on top", async () => {
    const { at } = picture(await renderThumbnail(image, { range: [0, 10], size: 40 }));
    const [low, high] = [colourAt("viridis", 0), colourAt("viridis", 255)];
    expect([at(0, 0), at(39, 0), at(0, 39), at(39, 39)]).toEqual([
      low,
      high,
      NO_VALUE_COLOUR,
      high,
    ]);
  });

  it("allow for the pixels' shape and a rising y", async () => {
    const { at, width, height } = picture(
      await renderThumbnail(image, { size: 80, pixelAspect: 2, yUp: true }),
    );
    expect([width, height, at(0, 0)]).toEqual([40, 80, NO_VALUE_COLOUR]);
  });
});

describe("figures", () => {
  it("draw a line that reaches 0 on a logarithmic axis", async () => {
    const series = [{ x: [0, 1, 2, 3, 4], y: [0, 1, 10, 2, 0], colour: "#ff0000" }];
    const panel: Panel = { kind: "plot", x: { label: "x" }, y: { label: "y", log: true }, series };
    const { at, width, height } = picture(await renderFigure({ title: "Line", panels: [panel] }));
    const column = Array.from({ length: height }, (_, y) => at(Math.round(0.6 * width), y));
    expect(column).toContain("#ff0000");
  });

  it.each([[NaN], [0], [-3e38], [Infinity]])(
    "draw every kind of panel when all values are %d",
    async (value) => {
      const values = new Float32Array(4).fill(value);
      const axis = { label: "x", values, range: [0, 1] as const };
      const panels: Panel[] = [
        { kind: "map", image: { ...image, data: values }, label: "pO₂" },
        {
          kind: "plot",
          x: { label: "x" },
          y: { label: "y", log: true },
          series: [{ x: values, y: values, error: values }],
        },
        { kind: "histogram", label: "x", sets: [{ values }] },
        { kind: "density", x: axis, y: axis },
      ];
      const { width, height } = picture(await renderFigure({ panels, scale: 1, panelWidth: 100 }));
      expect(Math.min(width, height)).toBeGreaterThan(200);
      expect(Math.max(width, height)).toBeLessThan(900);
    },
  );

  it("do not grow with a very long title", async () => {
    const panels: Panel[] = [{ kind: "map", image }];
    const { width } = picture(await renderFigure({ title: "名".repeat(5000), panels, scale: 1 }));
    expect(width).toBeLessThan(700);
  });

  it("put ticks at round numbers", () => {
    const ticks = ticksOf({ label: "", range: [-0.12, 0.31] }, 4);
    expect(ticks.map(({ value }) => value)).toEqual([-0.1, 0, 0.1, 0.2, 0.3]);
  });
});

describe("numbers", () => {
  it("have a range that outliers do not stretch", async () => {
    const values = Float32Array.from({ length: 101 }, (_, index) => (index === 100 ? 1e9 : index));
    expect(await spreadOf(values)).toEqual({
      count: 101,
      minimum: 0,
      median: 50,
      maximum: 1e9,
      robustRange: [1, 99],
    });
  });

  it("have exact quantiles over several bands", async () => {
    const values = Int32Array.from({ length: 600_001 }, (_, index) => 400_000 - index);
    expect(await spreadOf(values)).toMatchObject({
      minimum: -200_000,
      median: 100_000,
      robustRange: [-194_000, 394_000],
    });
  });

  it("are rounded to their errors", () => {
    expect(formatWithError(35.0512, 0.0834)).toBe("35.051 ± 0.083");
    expect(formatWithError(61.49643, 7e-15)).toBe("61.4964");
    expect(formatWithError(-1234.5, 56)).toBe("−1235 ± 56");
    expect([NaN, 1932581, 0.000123456].map((value) => formatNumber(value))).toEqual([
      "–",
      "1932581",
      "0.0001235",
    ]);
  });
});
