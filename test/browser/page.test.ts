import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { APP_FILE } from "../support/app.js";
import { openApp } from "./open-app.js";

test("the file is at most 4 MB, and carries its licences", async () => {
  expect(statSync(APP_FILE).size).toBeLessThan(4e6);
  const app = await openApp();
  await app.button("Licences").click();
  const text = await app.page.locator("#licences").innerText();
  for (const name of ["preact", "h5wasm", "source-sans"]) expect(text).toContain(name);
});

test("its policy keeps the page and its workers from a server that is there", async () => {
  const asked: unknown[] = [];
  const server = createServer((request, response) => response.end(String(asked.push(request.url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const attempt = `fetch("${url}", { mode: "no-cors" }).then(() => "reached", () => "refused")`;

  const app = await openApp();
  await app.button("Phantom").click();
  await app.settled();
  expect(app.incidents).toEqual([]);
  expect(await app.page.evaluate(attempt)).toBe("refused");
  expect(await app.page.workers()[0].evaluate(attempt)).toBe("refused");
  await app.page.evaluate(`Object.assign(new Image(), { src: "${url}" }).decode().catch(() => {})`);
  expect(asked).toEqual([]);

  await app.page.goto("about:blank");
  await app.page.goto(url);
  expect(asked).toContain("/");
  expect(app.incidents.splice(0).join()).toContain("Content Security Policy");
});

test("every control of every screen has a name, and nothing overflows 1280×720", async () => {
  const app = await openApp();
  await app.button(/^Retina/).click();
  await app.settled();
  for (const screen of ["Oxygen", "Tomography", "Phantom", "Files", "Start"]) {
    await app.button(screen).click();
    for (const group of await app.screen.locator("details:not([open]) summary").elementHandles())
      await group.click();
    const tree = await app.page.locator("body").ariaSnapshot();
    expect(tree).toMatch(/- button "/);
    expect(tree).not.toMatch(/- (button|textbox|combobox|checkbox|slider|application)(:|$| \[)/m);
    const size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]";
    expect(await app.page.evaluate(size)).toEqual([1280, 720]);
  }
});
