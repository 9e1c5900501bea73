// The Vite example under four bundlers, none of which is told about WebAssembly or workers.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { nodeResolve } from "@rollup/plugin-node-resolve";
import * as esbuild from "esbuild";
import { rollup } from "rollup";
import * as vite from "vite";
import { afterAll, expect, inject, test } from "vitest";
import webpack from "webpack";
import { launchChromium } from "../support/chromium.js";
import { folderWith } from "../support/command.js";

const MAX_GZIPPED_BYTES = 100_000;

const root = join(inject("project"), "page");
const entry = join(root, "main.js");
cpSync("examples/vite", root, {
  recursive: true,
  filter: (path) => !path.endsWith("node_modules"),
});

const BUNDLERS: Record<string, (out: string) => Promise<unknown>> = {
  vite: (outDir) => vite.build({ root, logLevel: "silent", build: { outDir, emptyOutDir: true } }),
  esbuild: (outdir) => esbuild.build({ entryPoints: [entry], bundle: true, minify: true, outdir }),
  async webpack(path) {
    const stats: any = await promisify(webpack)({
      mode: "production",
      entry,
      output: { path },
    } as any);
    expect(stats.toJson().errors).toEqual([]);
  },
  async rollup(dir) {
    const bundle = await rollup({ input: entry, plugins: [nodeResolve()], logLevel: "silent" });
    // Rollup alone does not minify.
    const renderChunk = async (code: string) =>
      (await esbuild.transform(code, { minify: true, format: "esm" })).code;
    await bundle.write({ dir, plugins: [{ name: "minify", renderChunk }] });
  },
};

const browser = await launchChromium();
afterAll(() => browser.close());

test.for(Object.keys(BUNDLERS))("%s makes a small bundle that runs", async (name, { annotate }) => {
  const out = folderWith();
  cpSync(join(root, "index.html"), join(out, "index.html"));
  await BUNDLERS[name](out);

  const files = readdirSync(out, { recursive: true, encoding: "utf8" });
  const scripts = files.filter((file) => file.endsWith(".js"));
  const bytes = gzipSync(
    Buffer.concat(scripts.map((file) => readFileSync(join(out, file)))),
  ).length;
  await annotate(`${bytes} bytes gzipped`);
  expect(bytes).toBeLessThanOrEqual(MAX_GZIPPED_BYTES);

  const page = await browser.newPage();
  await page.route("**", (route) =>
    route.fulfill({ path: join(out, new URL(route.request().url()).pathname) }),
  );
  await page.goto("http://localhost/index.html");
  expect(await page.locator("output:not(:empty)").textContent()).toMatch(/at 1[456] mmHg/);
});
