import { expect, test } from "vitest";
import { readPositions } from "../../src/io/index.js";
import { textSource } from "../support/text.js";

test.each([
  ["name,x,y\nA 1,12.5,3", "pixels"],
  ["Field 2\n\nID;Y_px;X_px;Point\n7;3;12,5;A 1", "pixels"],
  ["Name\tX (mm)\tY [µm]\nA 1\t0.0125\t3", "µm"],
  ["name,x,y\n,(um),(um)\nA 1,12.5,3", "µm"],
])("%j is in %s", async (text, unit) => {
  const points = [{ name: "A 1", x: 12.5, y: 3 }];
  expect(await readPositions(textSource(text))).toEqual({ unit, points });
});

test.each([
  ["name,x\nA,1", /No column is headed "y"/],
  ["name,x,x_um,y\nA,1,2,3", /More than one column is headed "x"/],
  ["name,x (V),y (V)\nA,1,2", /"x \(V\)" must be in pixels, or in a length/],
])("%j is refused", async (text, message) => {
  await expect(readPositions(textSource(text))).rejects.toThrow(message);
});
