import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../support/command.js";
import { uniformStackFile } from "../support/stack-files.js";
import { buildWorkbook } from "../support/workbook.js";
import { expectRepeatable, openApp } from "./open-app.js";

test("workbooks serve as a manifest, as decays and as a probe's measurements", async () => {
  const bins = Array.from({ length: 60 }, (_, bin) => [5 * bin, Math.round(1e4 * 0.9 ** bin)]);
  const lifetimes = [0, 20, 40, 80].map((mmHg) => [mmHg, 1e6 / (1 / 637e-6 + 381 * mmHg)]);
  const files = {
    "day/eye.tif": uniformStackFile(40),
    "day/study.xlsx": buildWorkbook({
      Rats: [
        ["stack", "frequency (Hz)", "phase-offset", "tau0 (us)", "kq", "dark"],
        ["eye.tif", 1600, 0, 637, 381, 100],
      ],
    }),
    "day/points.xlsx": buildWorkbook({ Decays: [["time (us)", "capillary"], ...bins] }),
    "day/batch.xlsx": buildWorkbook({ Probe: [["pO2 (mmHg)", "lifetime (us)"], ...lifetimes] }),
  };
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.drop(join(folder, "day"));
  await app.settled();
  expect(await app.valueOf(0)).toBeCloseTo(40, 0);
  await expectRepeatable(folder, await app.exported(/^The study/));
  await app.button("Files").click();
  expect(await app.field("Role of day/points.xlsx").inputValue()).toBe("oxygen input");
  expect(await app.screen.getByRole("row", { name: "day/batch.xlsx" }).innerText()).toContain(
    "Probe's table",
  );
});
