import { join } from "node:path";
import { expect, test } from "vitest";
import { APP_FILE } from "../support/app.js";
import { folderWith } from "../support/command.js";
import { simulate, squareSetup } from "../support/dot-jobs.js";
import { openInFirefox } from "../support/firefox.js";
import { uniformStackFile } from "../support/stack-files.js";

/** What the test does in the page. The file dialog is left closed, and its input is kept. */
const HELPERS = `
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
  const found = async (selector, text = "") => {
    for (;; await pause()) {
      const match = shown(selector).find((each) => each.textContent.includes(text));
      if (match) return match;
      const [fault] = shown("[role=alert]");
      if (fault && selector.includes("done")) throw new Error(fault.textContent);
    }
  };
  const type = async (flag, value) => {
    const field = Object.assign(await found("#oxygen-" + flag), { value });
    for (const event of [new Event("input"), new KeyboardEvent("keydown", { key: "Enter" })]) {
      field.dispatchEvent(event);
      await pause();
    }
  };
  const chooser = async () => {
    let input;
    HTMLInputElement.prototype.click = function () { input = this; };
    (await found("button", "Open…")).click();
    return document.body.appendChild(Object.assign(input, { hidden: true }));
  };
  const colours = async () => {
    const canvas = await found(".maps canvas");
    await pause();
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
  };
  Object.assign(window, { shown, found, type, chooser, colours }); 0`;

test("Firefox opens the page from disk, and computes a map and an image", async () => {
  const inclusions = [{ shape: "disc", center: [8, 8], radius: 4, mua: 0.03 }];
  const phantom = squareSetup({ medium: { mua: 0.01, musp: 1, n: 1.4, inclusions } });
  const folder = folderWith({
    "eye.tif": uniformStackFile(40),
    "setup.json": squareSetup(),
    "arm.csv": await simulate(phantom, { photons: "1e6" }),
    "reference.csv": await simulate(squareSetup(), { photons: "1e6", seed: "2" }),
  });
  const { evaluate, setFiles, errors } = await openInFirefox(APP_FILE);
  const open = (...names: string[]) =>
    setFiles(
      "chooser()",
      names.map((name) => join(folder, name)),
    );
  const numberIn = async (selector: string, index = 0) =>
    Number(await evaluate(`parseFloat(shown("${selector}")[${index}].textContent)`));
  await evaluate(`{${HELPERS}}`);

  await open("eye.tif");
  const settings = {
    dark: "100",
    tau0: "637us",
    kq: "381",
    "phase-offset": "0",
    frequency: "1600Hz",
  };
  for (const [flag, text] of Object.entries(settings)) await evaluate(`type("${flag}", "${text}")`);
  await evaluate('found(".results[data-status=done]", "mmHg")');
  expect(await numberIn("tbody td")).toBeCloseTo(40, 0);
  expect(await evaluate("colours()")).toBeGreaterThan(50);

  await open("setup.json", "arm.csv", "reference.csv");
  await evaluate('found("button:enabled", "Reconstruct").then((button) => button.click())');
  await evaluate('found(".results[data-status=done] dd")');
  expect(Math.abs((await numberIn("dd")) / 0.01 - 1)).toBeLessThan(0.1);
  expect(Math.abs((await numberIn("dd", 1)) - 1)).toBeLessThan(0.1);
  expect(await evaluate("colours()")).toBeGreaterThan(50);
  expect(errors).toEqual([]);
});
