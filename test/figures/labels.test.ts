import { expect, test } from "vitest";
import { placeLabels } from "../../src/figures/panels/labels.js";

const AREA = { left: 0, top: 0, width: 200, height: 100 };

test("a label takes its first free place, stays inside, and is left out if it has none", () => {
  const places = [
    [100, 50],
    [100, 70],
  ] as const;
  const labels = [
    ...["artery 1", "artery 2", "artery 3"].map((text) => ({ text, places })),
    { text: "vein", places: [[0, -20]] as const },
  ];
  const [first, second, third, cornered] = placeLabels(labels, { size: 13 }, AREA);
  expect([first, second, third]).toEqual([...places, undefined]);
  expect(Math.min(...cornered!)).toBeGreaterThan(13 / 2);
});
