// Drives the built app from file://, as a user does.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { unzipSync } from "fflate";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";

export const APP_FILE = resolve("dist/lumitau.html");

const PATIENCE_MILLISECONDS = 90_000;

export class App {
  /** Errors in the page, and requests for anything but the page itself. */
  readonly incidents: string[] = [];
  readonly page: Page;
  /** The screen that is shown. */
  readonly screen: Locator;

  constructor(page: Page) {
    this.page = page;
    this.screen = page.locator("main:not([hidden])");
  }

  static async open(
    browser: Browser,
    options: BrowserContextOptions = {},
    file = APP_FILE,
  ): Promise<App> {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
    const [app, url] = [new App(page), pathToFileURL(file).href];
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    page.on("pageerror", ({ message }) => app.incidents.push(message));
    page.on("console", (line) => line.type() === "error" && app.incidents.push(line.text()));
    page.context().on("request", (request) => {
      if (request.url() !== url && !/^(blob|data):/.test(request.url()))
        app.incidents.push(request.url());
    });
    await page.goto(url);
    return app;
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  field(name: string): Locator {
    return this.screen.getByLabel(name, { exact: true });
  }

  /** Presses a button that opens the system's dialog, and chooses these files there. */
  async choose(paths: string | string[], button = "Open…"): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.button(button).click();
    await (await chooser).setFiles(paths);
  }

  /** Drops files or folders from the disk on the page. */
  async drop(...files: string[]): Promise<void> {
    const devTools = await this.page.context().newCDPSession(this.page);
    const drag = { x: 640, y: 20, data: { items: [], files, dragOperationsMask: 1 } };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await devTools.send("Input.dispatchDragEvent", { type, ...drag });
    }
  }

  async unfold(group: string): Promise<void> {
    await this.screen.locator("summary", { hasText: group }).click();
  }

  async type(texts: Record<string, string>): Promise<void> {
    for (const [name, text] of Object.entries(texts)) {
      await this.field(name).fill(text);
      await this.field(name).press("Enter");
    }
  }

  /** The settings of `STACK_FLAGS`. */
  describeStack(dark = "100"): Promise<void> {
    return this.type({
      Frequency: "1600Hz",
      "Phase offset (°)": "0",
      "Lifetime without oxygen, τ0": "637us",
      "Quenching constant, kq (1/(mmHg s))": "381",
      "Dark level or frame": dark,
    });
  }

  /** Waits until the results on the screen answer its settings. */
  async settled(): Promise<void> {
    await this.screen.locator(".results[data-status=done]").waitFor();
    await this.screen.locator(".toolbar button:enabled", { hasText: "Export" }).waitFor();
  }

  /** Drags through points that are given as shares of the first map's width and height. */
  async drag(...points: [number, number][]): Promise<void> {
    const box = (await this.screen.getByRole("application").first().boundingBox())!;
    for (const [index, [x, y]] of points.entries()) {
      await this.page.mouse.move(box.x + x * box.width, box.y + y * box.height, { steps: 2 });
      if (index === 0) await this.page.mouse.down();
    }
    await this.page.mouse.up();
  }

  /** The figure in a region's row. */
  async valueOf(row: number): Promise<number> {
    return parseFloat(
      await this.screen.locator("tbody tr").nth(row).locator("td").first().innerText(),
    );
  }

  async download(button: string | RegExp): Promise<Buffer> {
    const download = this.page.waitForEvent("download");
    await this.button(button).click();
    return readFileSync(await (await download).path());
  }

  /** The files in the exported zip, and the command line that is offered with them. */
  async exported(scope?: RegExp): Promise<{ files: Record<string, Uint8Array>; line: string }> {
    await this.button("Export…").click();
    if (scope) await this.button(scope).click();
    const files = unzipSync(await this.download(/^Save all/));
    await this.button("bash, zsh").click();
    const line = (await this.page.locator("dialog code").textContent()) ?? "";
    await this.page.keyboard.press("Escape");
    return { files, line };
  }
}
