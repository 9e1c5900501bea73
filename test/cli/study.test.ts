import { readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import { beforeAll, describe, expect, test } from "vitest";
import { encodeTiff } from "../../src/io/index.js";
import { digitise, phantomLifetimes, renderPhaseStack } from "../../src/lifetime/phantoms/index.js";
import { retinaPhantom } from "../../src/lifetime/phantoms/index.js";
import { folderWith, interrupted, listing, lumitau, type Ended } from "../support/command.js";
import { STACK_FLAGS, uniformStackFile } from "../support/stack-files.js";

const ANIMALS = ["R1", "R2", "=R3 <b>"];
const CONDITIONS = { air: 1, "10% O₂": 0.55 };
const STUDY = ["oxygen", "--manifest", "lab/study.csv", ...STACK_FLAGS, "--dark", "1500"];
const NAMES = ["--region-names", "1=arteries,2=veins"];

/** Three animals in two conditions and a cut file, listed as a German spreadsheet saves them. */
function simulateStudy() {
  const files: Record<string, string | Uint8Array> = {};
  const truth: Record<string, number> = {};
  const lines = ["\uFEFFHypoxia study;;;;", ";;;;", "Stack;Regions;Animal;Condition;Weight (kg)"];
  for (const [index, animal] of ANIMALS.entries()) {
    const retina = retinaPhantom({ width: 320, height: 260, seed: 40 + index });
    files[`lab/${index}/vessels.tif`] = encodeTiff(retina.labels);
    for (const [order, [condition, scale]] of Object.entries(CONDITIONS).entries()) {
      const po2 = { ...retina.po2, data: retina.po2.data.map((mmHg) => mmHg * scale + index) };
      const camera = { snrDb: 20, darkCounts: 1500, seed: 10 * index + order };
      const scene = { ...retina, lifetimeSeconds: phantomLifetimes(po2) };
      const { frames, ...image } = digitise(renderPhaseStack(scene, camera));
      files[`lab/${index}/eye${order}.tif`] = encodeTiff({ ...image, depth: frames });
      lines.push(
        `${index}\\eye${order}.tif;${index}\\vessels.tif;${animal};${condition};0,3${index}`,
      );
      for (const [label, region] of [
        [1, "arteries"],
        [2, "veins"],
      ]) {
        const inside = po2.data.filter((_, pixel) => retina.labels.data[pixel] === label);
        truth[`${animal}|${condition}|${region}`] = inside.reduce((a, b) => a + b) / inside.length;
      }
    }
  }
  files["lab/cut.tif"] = files["lab/0/eye0.tif"].slice(0, 5000);
  lines.splice(5, 0, "cut.tif;0\\vessels.tif;R4;air;0,3", ";;;;");
  return { files: { ...files, "lab/study.csv": `${lines.join("\r\n")}\r\n` }, truth };
}

const textAt = (...path: string[]) => readFileSync(join(...path), "utf8");
const tableAt = (...path: string[]) =>
  Papa.parse<any>(textAt(...path, "regions.csv"), { header: true, skipEmptyLines: true }).data;

describe("a study from a spreadsheet's manifest", () => {
  const { files, truth } = simulateStudy();
  const folder = folderWith(files);
  let run: Ended;
  beforeAll(async () => {
    run = await lumitau(folder, ...STUDY, ...NAMES, "--out", "whole", "--workers", "1");
  });

  test("reports the bad row, goes on, and exits 1", () => {
    expect(run.status).toBe(1);
    expect(run.stderr).toMatch(/cut: error: lab\/cut\.tif: /);
    expect(run.stdout).toContain("6 of 7 acquisitions analysed");
  });

  test("has the bad row's error as data", () => {
    const { findings, acquisitions } = JSON.parse(textAt(folder, "whole/summary.json"));
    expect(findings).toMatchObject([
      { code: "column-misspelt", option: "weights" },
      { code: "acquisition-failed", values: { folder: "cut", cause: { code: "unreadable-file" } } },
    ]);
    expect(acquisitions.find(({ status }: any) => status === "failed").findings).toMatchObject([
      { code: "unreadable-file", severity: "error", subjects: ["lab/cut.tif"] },
    ]);
  });

  test("gives one table within 0.7 mmHg of the truth, with the manifest's columns", () => {
    const rows = tableAt(folder, "whole").filter(({ kind }) => kind === "region");
    expect(rows).toHaveLength(12);
    for (const { Animal, Condition, region, po2_mmhg } of rows) {
      const expected = truth[`${Animal.replace(/^'/, "")}|${Condition}|${region}`];
      expect(Math.abs(po2_mmhg - expected)).toBeLessThan(0.7);
    }
    expect(rows.at(-1)).toMatchObject({ Animal: "'=R3 <b>", "Weight (kg)": "0.32" });
  });

  test("draws every figure in one colour range", () => {
    const { acquisitions, colourRanges } = JSON.parse(textAt(folder, "whole/summary.json"));
    const figures = acquisitions
      .filter(({ status }: any) => status === "done")
      .map((row: any) => JSON.parse(textAt(folder, "whole", row.folder, "summary.json")).figure);
    expect(
      new Set(figures.map(({ robustRange }: any) => String(robustRange))).size,
    ).toBeGreaterThan(1);
    for (const { range } of figures) expect([range]).toEqual(Object.values(colourRanges));
  });

  test("has an overview with thumbnails and the failure, in which names stay text", () => {
    const page = textAt(folder, "whole/report.html");
    expect(page.match(/<figcaption><a href=/g)).toHaveLength(6);
    expect(page).toMatch(/Failed[^]*lab\/cut\.tif/);
    expect(page).toContain("=R3 &#60;b&#62;");
    expect(page).not.toContain("<b>");
  });

  test.runIf(process.platform !== "win32")(
    "gives the same files when interrupted, and resumed on two workers",
    async () => {
      const words = [...STUDY, ...NAMES, "--out", "parts", "--workers", "2"];
      expect((await interrupted(folder, /: done/, ...words)).status).toBe(130);
      const left = listing(join(folder, "parts"));
      expect(left.filter((name) => /unfinished|^regions\.csv/.test(name))).toEqual([]);
      const kept = join(
        folder,
        "parts",
        left.find((name) => name.endsWith("po2.tif"))!,
      );
      const { mtimeMs } = statSync(kept);

      expect((await lumitau(folder, ...words, "--resume")).stderr).toContain("unchanged");
      expect(statSync(kept).mtimeMs).toBe(mtimeMs);
      const names = listing(join(folder, "whole"));
      expect(listing(join(folder, "parts"))).toEqual(names);
      for (const name of names.filter((one) => one.includes("."))) {
        const [a, b] = ["whole", "parts"].map((out) => readFileSync(join(folder, out, name)));
        expect(a.equals(b), name).toBe(true);
      }
    },
  );
});

describe("a batch", () => {
  const stacks = { "a/eye.tif": uniformStackFile(20), "b/eye.tif": uniformStackFile(50) };
  const BATCH = ["oxygen", ...Object.keys(stacks), ...STACK_FLAGS, "--out", "out"];

  test("names each folder by as much of its path as makes it unique", async () => {
    const folder = folderWith(stacks);
    expect((await lumitau(folder, ...BATCH)).status).toBe(0);
    const rows = tableAt(folder, "out").map((row) => [row.folder, Math.round(row.po2_mmhg)]);
    expect(rows).toEqual([
      ["a-eye", 20],
      ["b-eye", 50],
    ]);
  });

  test("leaves a row that now fails out of the table, and warns of its earlier result", async () => {
    const folder = folderWith(stacks);
    await lumitau(folder, ...BATCH);
    writeFileSync(join(folder, "b/eye.tif"), "damaged");
    const { stderr } = await lumitau(folder, ...BATCH, "--resume");
    expect(stderr).toContain("warning: b-eye still holds the result of an earlier run");
    expect(tableAt(folder, "out").map((row) => row.folder)).toEqual(["a-eye"]);
    const after = listing(join(folder, "out"));
    expect(after).toContain("b-eye/po2.tif");
    rmSync(join(folder, "a/eye.tif"));
    expect((await lumitau(folder, ...BATCH)).stderr).toContain("Every acquisition failed");
    expect(listing(join(folder, "out"))).toEqual(after);
  });

  test("takes the calibration from a column, and fails only the row that has none", async () => {
    const folder = folderWith({
      ...stacks,
      "m.csv": "stack,phase offset\na/eye.tif,0\nb/eye.tif,\n",
    });
    const words = ["lifetime", "--manifest", "m.csv", "--frequency", "1600Hz", "--out", "out"];
    expect((await lumitau(folder, ...words)).status).toBe(1);
    expect(JSON.parse(textAt(folder, "out/summary.json")).acquisitions).toMatchObject([
      { status: "done" },
      { status: "failed", findings: [{ code: "calibration-missing", option: "reference" }] },
    ]);
  });

  test("never replaces its manifest", async () => {
    const manifest = "stack\n../a/eye.tif\n";
    const folder = folderWith({ ...stacks, "out/regions.csv": manifest });
    const words = ["oxygen", "--manifest", "out/regions.csv", ...STACK_FLAGS, "--out", "out"];
    expect((await lumitau(folder, ...words)).stderr).toContain("This run reads it");
    expect(textAt(folder, "out/regions.csv")).toBe(manifest);
  });

  test("fits each row's curves, with the row's own wavelength", async () => {
    const setup = (mua: number) => `
      units: { length: mm, time: ns }
      domain: { size: [30, 30], spacing: 0.5 }
      medium: { mua: ${mua}, musp: 1, n: 1.4 }
      optodes: [[15, 0], [30, 15], [15, 30]]
      time: { step: 0.04, count: 60 }`;
    const manifest = "curves,wavelength (nm),subject\n0.01.csv,690,A\n0.02.csv,830,A\n";
    const folder = folderWith({
      "0.01.yaml": setup(0.01),
      "0.02.yaml": setup(0.02),
      "m.csv": manifest,
    });
    for (const mua of [0.01, 0.02]) {
      await lumitau(
        folder,
        "dot",
        "simulate",
        `${mua}.yaml`,
        "--photons",
        "1e6",
        "--out",
        `${mua}.csv`,
      );
    }
    const words = ["dot", "fit", "0.01.yaml", "--manifest", "m.csv", "--out", "out"];
    expect((await lumitau(folder, ...words)).status).toBe(0);
    const rows = tableAt(folder, "out");
    expect(rows.map((row) => Number(row.mua_per_mm).toFixed(3))).toEqual(["0.010", "0.020"]);
    expect(JSON.parse(textAt(folder, "out", rows[1].folder, "summary.json")).wavelengthNm).toBe(
      830,
    );
  });
});
