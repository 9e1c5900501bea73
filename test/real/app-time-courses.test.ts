import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { openApp } from "../browser/open-app.js";
import { dot } from "../support/dot-jobs.js";
import { dataPath } from "../support/shared-data.js";
import { rowsOf } from "../support/time-course.js";

test.for([
  ["Kernel_Flow2_c345d04_2.snirf", 38],
  ["Kernel_Flow2_c345d04_3.snirf", 38],
] as const)("the app follows %s through time, as the command does", async ([name, count]) => {
  const [app, path] = [await openApp(), dataPath(`snirf/${name}`)];
  await app.drop(path);
  await app.screen.getByText("What is the medium?").waitFor();
  await app.field("Time course").check();
  await app.type({ "Refractive index": "1.4" });
  await app.button("Fit the time course").click();
  await app.settled();
  expect(await app.screen.locator("dd").first().innerText()).toMatch(new RegExp(`^${count},`));
  await app.screen.getByRole("img", { name: "Haemoglobin" }).waitFor();

  const { files } = await app.exported();
  const ours = rowsOf(Buffer.from(files[name.replace(".snirf", "-course/haemoglobin.csv")]));
  const command = await dot(
    `fit ${name}`,
    { [name]: readFileSync(path) },
    { series: "true", index: "1.4" },
  );
  const theirs = rowsOf(command.files["haemoglobin.csv"]);
  expect(ours).toHaveLength(theirs.length);
  for (const [row, { hbo_change_um }] of ours.entries())
    expect(Number(hbo_change_um)).toBeCloseTo(Number(theirs[row].hbo_change_um), 3);
});
