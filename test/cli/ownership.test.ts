import { appendFileSync, cpSync, readFileSync, renameSync, symlinkSync } from "node:fs";
import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { contents, folderWith, listing, lumitau, pausedAt } from "../support/command.js";
import { oxygen, PROBE_FIT, simulate, SMALL_INPUTS, smallStack } from "../support/small-runs.js";

const EYE = oxygen("monday/eye.tif");
const MONDAY = oxygen("monday/eye.tif", "monday/ear.tif");
const TUESDAY = oxygen("tuesday/eye.tif", "tuesday/paw.tif");
const STUDY = oxygen("--manifest", "study.csv");

async function succeeds(folder: string, ...words: string[]) {
  const { status, stderr } = await lumitau(folder, ...words);
  expect(status, stderr).toBe(0);
  return stderr;
}

async function after(...words: string[]) {
  const folder = folderWith(SMALL_INPUTS);
  await succeeds(folder, ...words);
  return folder;
}

/** Expects a refusal that changes nothing. */
async function stops(folder: string, words: string[], message: RegExp) {
  const before = [listing(folder), contents(folder)];
  const { status, stderr } = await lumitau(folder, ...words);
  expect(stderr).toMatch(message);
  expect(status).toBe(1);
  expect([listing(folder), contents(folder)]).toEqual(before);
}

const summaryAt = (...path: string[]) =>
  JSON.parse(readFileSync(join(...path, "summary.json"), "utf8"));
const removedIn = (stderr: string) =>
  [...stderr.matchAll(/--overwrite removed (.*)\./g)].flatMap(([, names]) => names.split(", "));

describe("another run's result", () => {
  test("is kept from another day's batch, even with --resume", async () => {
    const folder = await after(...MONDAY);
    const message = /summary\.json: .*oxygen monday\/eye\.tif, monday\/ear\.tif.*--overwrite/;
    await stops(folder, TUESDAY, message);
    await stops(folder, [...TUESDAY, "--resume", "--force"], message);
    await stops(folder, EYE, message);
  });

  test("is replaced by --overwrite only where it is in the way, file by named file", async () => {
    const folder = await after(...MONDAY);
    const before = contents(folder);
    const stderr = await succeeds(folder, ...TUESDAY, "--overwrite");
    const replaced = Object.keys(before).filter((name) => /^out\/(?!ear)/.test(name));
    expect(removedIn(stderr).sort()).toEqual(replaced);
    expect(stderr).toContain("kept beside it: ear.");
    expect(contents(folder)["out/ear/po2.tif"]).toBe(before["out/ear/po2.tif"]);
    expect(summaryAt(folder, "out/eye").inputs).toEqual(["tuesday/eye.tif"]);
  });

  test("is one of another command, and --overwrite leaves none of its maps", async () => {
    const folder = await after(...EYE);
    const lifetime = "lifetime monday/eye.tif --frequency 1600Hz --phase-offset 0 --out out";
    await stops(folder, lifetime.split(" "), /another command/);
    const stderr = await succeeds(folder, ...lifetime.split(" "), "--overwrite");
    expect(removedIn(stderr)).toContain("out/po2.tif");
    expect(listing(folder)).not.toContain("out/po2.tif");
  });

  test("is one whose paths were typed the same in another folder", async () => {
    const folder = folderWith(SMALL_INPUTS);
    const words = oxygen("eye.tif", "--out", "../out");
    await succeeds(join(folder, "monday"), ...words);
    await stops(
      join(folder, "tuesday"),
      words,
      /other input paths: oxygen \.\.\/monday\/eye\.tif\./,
    );
  });
});

describe("a run's own result", () => {
  test("is replaced whatever the input now holds, however its path is spelt", async () => {
    const folder = await after(...EYE);
    writeFileSync(join(folder, "monday/eye.tif"), smallStack(70));
    expect(await succeeds(folder, ...oxygen(join(folder, "monday/eye.tif")))).not.toMatch(/remov/);
    await succeeds(join(folder, "monday"), ...oxygen("./eye.tif", "--out", "../out/"));
    const moved = join(folderWith(), "project");
    cpSync(folder, moved, { recursive: true });
    await succeeds(moved, ...EYE);
  });

  test("is replaced after the manifest is mended, and no row's result is lost", async () => {
    const folder = await after(...STUDY);
    const before = contents(folder);
    writeFileSync(join(folder, "study.csv"), "stack\ntuesday/eye.tif\ntuesday/paw.tif\n");
    const stderr = await succeeds(folder, ...STUDY);
    expect(stderr).toContain("warning: The result of tuesday/eye.tif is in eye-2");
    expect(stderr).toContain("kept beside it: ear, eye.");
    const rows = Object.entries(before).filter(([name]) => /^out\/(eye|ear)\//.test(name));
    expect(contents(folder)).toMatchObject(Object.fromEntries(rows));
    expect(await succeeds(folder, ...STUDY, "--resume")).toContain("eye-2: unchanged");
  });

  test("includes what separate jobs made, which a study only gathers", async () => {
    const folder = folderWith(SMALL_INPUTS);
    const job = (name: string) => oxygen(`monday/${name}.tif`, "--out", `out/${name}`, "--resume");
    await Promise.all(["eye", "ear"].map((name) => succeeds(folder, ...job(name))));
    expect((await succeeds(folder, ...STUDY, "--resume")).match(/unchanged/g)).toHaveLength(2);
    // The study drew the figure again, in its own colours.
    expect((await lumitau(folder, ...job("eye"))).stdout).toContain("unchanged");
  });
});

describe("an edited file", () => {
  test("such as a probe is kept from its own command and from any other", async () => {
    const folder = await after(...PROBE_FIT);
    appendFileSync(join(folder, "out/probe.yaml"), "# batch 7\n");
    const probe = contents(folder)["out/probe.yaml"];
    await stops(folder, PROBE_FIT, /out\/probe\.yaml has changed.*--overwrite/);
    await stops(folder, EYE, /probe fit calibration\.csv/);
    expect(removedIn(await succeeds(folder, ...EYE, "--overwrite"))).not.toContain(
      "out/probe.yaml",
    );
    expect(contents(folder)["out/probe.yaml"]).toBe(probe);
    expect(removedIn(await succeeds(folder, ...PROBE_FIT, "--overwrite"))).toContain(
      "out/probe.yaml",
    );
  });

  test("is known by its bytes and not by its time, and may be the summary", async () => {
    const folder = await after(...EYE);
    utimesSync(join(folder, "out/po2.tif"), 4e9, 4e9);
    await succeeds(folder, ...EYE);
    const summary = { ...summaryAt(folder, "out"), animal: "rat 3" };
    writeFileSync(join(folder, "out/summary.json"), `${JSON.stringify(summary, undefined, 2)}\n`);
    await stops(folder, [...EYE, "--resume"], /out\/summary\.json has changed/);
    expect(removedIn(await succeeds(folder, ...EYE, "--overwrite"))).toEqual(["out/summary.json"]);
  });

  test("in a row stops the study before any work, and never enters its table", async () => {
    const folder = await after(...STUDY);
    appendFileSync(join(folder, "out/ear/regions.csv"), "mine\n");
    await stops(folder, [...STUDY, "--resume"], /out\/ear\/regions\.csv has changed/);
    const stderr = await succeeds(folder, ...STUDY, "--resume", "--overwrite");
    expect(removedIn(stderr)).toEqual(["out/ear/regions.csv"]);
    expect(stderr).toContain("eye: unchanged");
  });

  test("is kept if it is edited during the run", async () => {
    const folder = await after(...EYE);
    const edit = () => writeFileSync(join(folder, "out/regions.csv"), "mine");
    const run = await pausedAt(folder, { call: "appendFileSync", count: 2 }, EYE, edit);
    expect(run.stderr).toContain("out/regions.csv has changed");
    expect(contents(folder)["out/regions.csv"]).toBe("mine");
  });

  test("among the demo's examples is kept", async () => {
    const words = ["demo", "--out", "out", "--workers", "1"];
    const folder = await after(...words);
    appendFileSync(join(folder, "out/examples/setup.yaml"), "# mine\n");
    await stops(folder, words, /error: out\/examples\/setup\.yaml has changed/);
  });
});

test("--overwrite removes no input and no folder", async () => {
  const folder = await after(...EYE);
  await stops(folder, oxygen("out/intensity.tif", "--overwrite"), /out\/intensity\.tif: /);
  renameSync(join(folder, "out/report.html"), join(folder, "report.html"));
  cpSync(join(folder, "tuesday"), join(folder, "out/report.html"), { recursive: true });
  await stops(folder, [...EYE, "--overwrite"], /report\.html: This is not a file/);

  const other = await after(...PROBE_FIT);
  const words = "oxygen monday/eye.tif --frequency 1600Hz --phase-offset 0 --out out --overwrite";
  await succeeds(other, ...words.split(" "), "--probe", "out/probe.yaml");
  expect(listing(other)).toContain("out/probe.yaml");
});

test("without digests, as from release 0.1.0, a file newer than the summary is edited", async () => {
  const folder = await after(...EYE);
  const summary = summaryAt(folder, "out");
  for (const field of ["inputPaths", "outputSha256", "summarySha256", "findings"]) {
    delete summary[field];
  }
  const outputs = [...summary.outputs, "stale.png"];
  writeFileSync(join(folder, "out/stale.png"), "");
  const old = JSON.stringify({ ...summary, outputs, version: "0.1.0" });
  writeFileSync(join(folder, "out/summary.json"), old);
  await stops(folder, oxygen("monday/ear.tif"), /other input paths/);
  utimesSync(join(folder, "out/regions.csv"), 4e9, 4e9);
  await stops(folder, EYE, /error: out\/regions\.csv has changed/);
  utimesSync(join(folder, "out/regions.csv"), 1e9, 1e9);
  await succeeds(folder, ...EYE, "--resume");
  expect(listing(folder)).not.toContain("out/stale.png");
});

test("without its inputs' folder, as from release 0.1.0, another day's result is kept", async () => {
  const folder = folderWith(SMALL_INPUTS);
  const words = oxygen("eye.tif").map((word) => (word === "out" ? "../out" : word));
  await succeeds(join(folder, "monday"), ...words);
  const { inputPaths: _, outputSha256: __, summarySha256: ___, ...old } = summaryAt(folder, "out");
  writeFileSync(join(folder, "out/summary.json"), JSON.stringify(old));
  await stops(join(folder, "tuesday"), words, /other input paths/);
  await succeeds(join(folder, "monday"), ...words);
});

describe("a file that --out names", () => {
  test.each(["curves.csv", "curves.snirf"])("%s is kept if it differs", async (name) => {
    const folder = folderWith({ ...SMALL_INPUTS, [name]: "measured" });
    await stops(folder, simulate(name), /curves\.\w+: This file exists, and differs.*--overwrite/);
    expect(removedIn(await succeeds(folder, ...simulate(name, "--overwrite")))).toEqual([name]);
    // HDF5 would record the time, in seconds.
    await sleep(1000);
    await succeeds(folder, ...simulate(name));
    await stops(folder, simulate(name, "--photons", "1e5"), /differs/);
  });

  test.runIf(process.platform !== "win32")("is never an input, even by a link", async () => {
    const folder = folderWith(SMALL_INPUTS);
    symlinkSync("setup.yaml", join(folder, "link.csv"));
    await stops(folder, simulate("link.csv", "--overwrite"), /This run reads it/);
  });

  test("may be a page of the user's", async () => {
    const folder = folderWith({ "index.html": "mine" });
    await stops(folder, ["app", "--out", "index.html"], /differs/);
    await succeeds(folder, "app", "--out", "index.html", "--overwrite");
  });
});
