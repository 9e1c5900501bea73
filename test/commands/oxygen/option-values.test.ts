import { expect, it } from "vitest";
import { parseSettings } from "../../../src/commands/options.js";
import { LIFETIME_OPTIONS, OXYGEN_OPTIONS } from "../../../src/commands/oxygen/options.js";

const parse = (flag: string, text: string) =>
  Object.values(parseSettings(OXYGEN_OPTIONS, { [flag]: text }))[0];

it.each([
  ["pixel-size", "2,5um", { xMicrometres: 2.5, yMicrometres: 2.5 }],
  ["pixel-size", "5 µm x 0.01mm", { xMicrometres: 5, yMicrometres: 10 }],
  ["phases", "0°, 22.5 deg", [0, 22.5]],
  ["phases", "0;22,5", [0, 22.5]],
  ["en-face", "Y = 4:8", { axis: "y", first: 4, last: 8 }],
  ["region-names", "artery, vein", { 1: "artery", 2: "vein" }],
  ["region-names", "7=upper vein", { 7: "upper vein" }],
  [
    "groups",
    "a=1,2,b=3",
    [
      { name: "a", regions: ["1", "2"] },
      { name: "b", regions: ["3"] },
    ],
  ],
  ["skip-frames", "1,241-244", [1, 241, 242, 243, 244]],
  ["skip-frames", " 1 , 7 – 9 ", [1, 7, 8, 9]],
  ["skip-frames", "2; 3—4; 4:5", [2, 3, 4, 5]],
  ["duty", "50 %", 0.5],
  ["duty", "0,35", 0.35],
  ["duty", "37,5 %", 0.375],
  ["duty", "35%, 50%", [0.35, 0.5]],
  ["duty", "35,50", [0.35, 0.5]],
  ["duty", "37,5%; 50%", [0.375, 0.5]],
  ["waveform", " Square ", "square"],
  ["weighting", "Equal", "equal"],
  ["fit-to", "0,25 ms", 250e-6],
  ["colour-range", "0:80 mmHg", [0, 80]],
])("reads --%s %s", (flag, text, value) => {
  expect(parse(flag, text)).toEqual(value);
});

it.each([
  ["pixel-size", "5"],
  ["line-spacing", "0um"],
  ["en-face", "x=8:4"],
  ["region-names", "1=a,1=b"],
  ["groups", "a,b"],
  ["colour-range", "80,0"],
  ["skip-frames", "9-7"],
  ["skip-frames", "7-"],
  ["skip-frames", "1-2-3"],
  ["skip-frames", "1-99999999"],
  ["duty", "100%"],
  ["duty", "37,5"],
  ["duty", "10%,20%,30%"],
  ["fit-to", "250"],
])("refuses --%s %s", (flag, text) => {
  expect(() => parse(flag, text)).toThrow(`--${flag}: `);
});

it("reads a range of lifetimes in the map's unit", () => {
  expect(parseSettings(LIFETIME_OPTIONS, { "colour-range": "0,4ns" }).colourRange).toEqual([
    0, 0.004,
  ]);
});
