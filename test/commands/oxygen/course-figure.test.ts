import { range } from "d3-array";
import { expect, test } from "vitest";
import { coursePanel } from "../../../src/reports/oxygen/course-figure.js";
import { displayOf } from "../../../src/reports/oxygen/quantity.js";

function panelOf(regions: number, wanted?: string) {
  const rows = [
    ...range(regions).map((index) => ({ name: `r${index}`, kind: "region", po2MmHg: index })),
    { name: "difference", kind: "difference", po2MmHg: -1 },
  ];
  const course = {
    x: [0, 30, 60],
    label: "Time (s)",
    byPoint: [[], rows, rows],
    warnedPoints: [0, 2],
  };
  return coursePanel(displayOf("po2", 1), course, wanted);
}

test("seven regions and their difference each get a line of their own look", () => {
  const { series, flagged } = panelOf(7);
  expect(series.map(({ y }) => y[1])).toEqual([0, 1, 2, 3, 4, 5, 6, -1]);
  expect(series[7].style).not.toBe(series[0].style);
  expect(flagged?.x).toEqual([0, 60]);
});

test("among too many regions, the difference and the wanted one are kept", () => {
  const names = panelOf(30, "r29").series.map(({ name }) => name);
  expect(names).toHaveLength(14);
  expect(names).toEqual(expect.arrayContaining(["difference", "r29"]));
});
