import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { launchChromium } from "../support/chromium.js";
import { folderWith } from "../support/command.js";
import { soundFiles } from "../support/fuzz.js";

const WORKER = `
  import { openSeries, sourceFromBlob } from "./src/io/index.ts";
  onmessage = ({ data: { name, blob } }) =>
    openSeries(sourceFromBlob(name, blob))
      .then((series) => series.readPoint(0))
      .then(({ data }) => data.reduce((sum, value) => sum + value, 0), String)
      .then(postMessage);`;

test("a classic worker of a page on disk reads each format, HDF5 too, with no request", async () => {
  const { outputFiles } = await build({
    stdin: { contents: WORKER, resolveDir: "." },
    bundle: true,
    format: "iife",
    external: ["node:*"],
    write: false,
    logLevel: "error",
  });
  const files = await soundFiles();
  const names = [
    "stack.h5",
    "tiles.tif",
    "stack.npz",
    "packed.mat",
    "volume.nii.gz",
    "blocks.sdt",
    "gates-3.spe",
  ];
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(join(folderWith({ "page.html": "" }), "page.html")).href);
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    const sums = await page.evaluate(
      async ({ script, inputs }) => {
        const worker = new Worker(URL.createObjectURL(new Blob([script])));
        const answers = [];
        for (const { name, bytes } of inputs) {
          worker.postMessage({ name, blob: new Blob([Uint8Array.from(bytes)]) });
          answers.push(
            await new Promise((answer) => {
              worker.onmessage = ({ data }) => answer(data);
              worker.onerror = ({ message }) => answer(message);
            }),
          );
        }
        return answers;
      },
      {
        script: outputFiles[0].text,
        inputs: names.map((name) => ({ name, bytes: [...files[name]] })),
      },
    );
    expect(sums).toEqual(names.map(() => (119 * 120) / 2));
    expect(requests.filter((url) => !url.startsWith("blob:"))).toEqual([]);
  } finally {
    await browser.close();
  }
});
