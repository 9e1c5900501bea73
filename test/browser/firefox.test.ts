import { join } from "node:path";
import { firefox } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import which from "which";
import { App } from "../support/app.js";
import { folderWith } from "../support/command.js";
import { simulate, squareSetup } from "../support/dot-jobs.js";
import { uniformStackFile } from "../support/stack-files.js";

/** An ordinary Firefox, driven by WebDriver BiDi. */
function launchFirefox() {
  const names = [process.env.FIREFOX, "firefox-esr", "firefox"];
  const executablePath = names
    .map((name) => name && which.sync(name, { nothrow: true }))
    .find(Boolean);
  if (!executablePath) throw new Error("Install Firefox, or set FIREFOX to its path.");
  return firefox.launch({ channel: "moz-firefox", executablePath });
}

test("Firefox opens the page from disk, and computes a map and an image", async () => {
  const inclusions = [{ shape: "disc", center: [8, 8], radius: 4, mua: 0.03 }];
  const phantom = squareSetup({ medium: { mua: 0.01, musp: 1, n: 1.4, inclusions } });
  const folder = folderWith({
    "eye.tif": uniformStackFile(40),
    "setup.json": squareSetup(),
    "arm.csv": await simulate(phantom, { photons: "1e6" }),
    "reference.csv": await simulate(squareSetup(), { photons: "1e6", seed: "2" }),
  });
  const browser = await launchFirefox();
  onTestFinished(() => browser.close());
  const app = await App.open(browser);

  await app.choose(join(folder, "eye.tif"));
  await app.describeStack();
  await app.settled();
  expect(await app.valueOf(0)).toBeCloseTo(40, 0);

  await app.choose(["setup.json", "arm.csv", "reference.csv"].map((name) => join(folder, name)));
  await app.button("Reconstruct").click();
  await app.settled();
  await app.screen.getByRole("application").first().waitFor();
  const [mua, musp] = (await app.screen.locator("dd").allInnerTexts()).map(parseFloat);
  expect(Math.abs(mua / 0.01 - 1)).toBeLessThan(0.1);
  expect(Math.abs(musp - 1)).toBeLessThan(0.1);
  expect(app.incidents).toEqual([]);
});
