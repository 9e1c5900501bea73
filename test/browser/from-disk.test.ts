import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { App } from "../support/app.js";
import { launchChromium } from "../support/chromium.js";
import { folderWith, lumitau } from "../support/command.js";
import { uniformStackFile } from "../support/stack-files.js";

test("the page that the command writes works from any folder on disk, with no network", async () => {
  const folder = folderWith({ "Jürgen's data #1/eye.tif": uniformStackFile(40) });
  const page = join(folder, "Jürgen's data #1/my app.html");
  expect((await lumitau(folder, "app", "--out", page)).status).toBe(0);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const app = await App.open(browser, { offline: true }, page);
  expect(app.page.url()).toBe(pathToFileURL(page).href);
  expect(await app.page.evaluate("typeof SharedArrayBuffer")).toBe("undefined");

  await app.choose(join(folder, "Jürgen's data #1"), "Choose a folder…");
  await app.describeStack();
  await app.settled();
  expect(await app.valueOf(0)).toBeCloseTo(40, 0);
  expect(Object.keys((await app.exported()).files)).toContain("eye-oxygen/po2.tif");
  expect(app.incidents).toEqual([]);
});
