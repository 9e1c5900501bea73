import { cpSync, mkdirSync, readdirSync, renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { contents, failingAt, folderWith, killedAt, listing } from "../support/command.js";
import { lumitau, pausedAt } from "../support/command.js";
import { oxygen, PROBE_FIT, simulate, SMALL_INPUTS } from "../support/small-runs.js";

const EYE = oxygen("monday/eye.tif");
const STUDY = oxygen("--manifest", "study.csv");
const WRITING = { call: "appendFileSync", count: 1 };
const BUSY = { status: 1, stderr: expect.stringMatching(/Another run of lumitau \(process \d+/) };

const locksIn = (folder: string) => listing(folder).filter((name) => name.includes(".lumitau-"));
const lockOf = (out: string) =>
  join(
    out,
    readdirSync(out).find((name) => name.startsWith("."))!,
  );

test("a second run is refused while the first writes, and the first is unharmed", async () => {
  const [folder, alone] = [folderWith(SMALL_INPUTS), folderWith(SMALL_INPUTS)];
  expect.assertions(6);
  const first = await pausedAt(folder, WRITING, EYE, async () => {
    for (const words of [EYE, [...STUDY, "--overwrite"], PROBE_FIT, simulate("out/a.csv")]) {
      expect(await lumitau(folder, ...words)).toMatchObject(BUSY);
    }
  });
  expect(first.status).toBe(0);
  await lumitau(alone, ...EYE);
  expect(contents(folder)).toEqual(contents(alone));
});

test("of runs that start together, one writes", async () => {
  const folder = folderWith(SMALL_INPUTS);
  const stacks = ["monday/eye.tif", "monday/ear.tif", "tuesday/eye.tif"];
  const runs = await Promise.all(stacks.map((stack) => lumitau(folder, ...oxygen(stack))));
  const winners = stacks.filter((_, index) => runs[index].status === 0);
  expect(JSON.parse(contents(folder)["out/summary.json"]).inputs).toEqual(winners);
});

test("a study is refused while a separate job writes one of its rows", async () => {
  const folder = folderWith(SMALL_INPUTS);
  expect.assertions(2);
  await pausedAt(folder, WRITING, [...EYE, "--out", "out/eye"], async () => {
    expect(await lumitau(folder, ...STUDY, "--resume")).toMatchObject(BUSY);
    expect((await lumitau(folder, ...EYE, "--out", "out/other")).status).toBe(0);
  });
});

test("a file has one writer, and its neighbours may have others", async () => {
  const folder = folderWith(SMALL_INPUTS);
  expect.assertions(3);
  const first = await pausedAt(folder, WRITING, simulate("a.csv"), async () => {
    expect(await lumitau(folder, ...simulate("a.csv"))).toMatchObject(BUSY);
    expect((await lumitau(folder, ...simulate("b.csv"))).status).toBe(0);
  });
  expect(first.status).toBe(0);
});

test("a file is not written in the place of one that a killed run had moved aside", async () => {
  const folder = folderWith(SMALL_INPUTS);
  await lumitau(folder, ...EYE);
  const before = contents(folder);
  await killedAt(folder, { call: "renameSync", count: 11 }, ...EYE);
  expect(listing(folder)).not.toContain("out/regions.csv");
  expect((await lumitau(folder, ...simulate("out/regions.csv"))).stderr).toContain("differs");
  expect(contents(folder)).toEqual(before);
});

describe("a lock", () => {
  /** Changes one of the fields of a lock's name: its scope, machine, process and start. */
  function relabel(lock: string, field: number, value: string): string {
    const relabelled = lock.replace(/(?<=unfinished-).*/, (name) =>
      name.split("-").with(field, value).join("-"),
    );
    renameSync(lock, relabelled);
    return relabelled;
  }

  test("of another machine holds until it has not been renewed for a minute", async () => {
    const folder = folderWith(SMALL_INPUTS);
    await killedAt(folder, WRITING, ...PROBE_FIT);
    const lock = relabel(lockOf(join(folder, "out")), 1, "elsewhere");
    expect((await lumitau(folder, ...PROBE_FIT)).stderr).toMatch(/another machine.*60 s/);
    utimesSync(lock, Date.now() / 1000 - 61, Date.now() / 1000 - 61);
    expect((await lumitau(folder, ...PROBE_FIT)).status).toBe(0);
    expect(locksIn(folder)).toEqual([]);
  });

  test.runIf(process.platform === "linux")(
    "does not pass to a process of the same number",
    async () => {
      const folder = folderWith(SMALL_INPUTS);
      await killedAt(folder, WRITING, ...PROBE_FIT);
      relabel(lockOf(join(folder, "out")), 2, String(process.pid));
      mkdirSync(join(folder, "out/.lumitau-unfinished-Ab12Cd/new"), { recursive: true });
      expect((await lumitau(folder, ...PROBE_FIT)).status).toBe(0);
      expect(locksIn(folder)).toEqual([]);
    },
  );

  test("that was taken from a suspended run stops that run", async () => {
    const folder = folderWith(SMALL_INPUTS);
    const run = await pausedAt(folder, { ...WRITING, count: 2 }, PROBE_FIT, async () => {
      utimesSync(relabel(lockOf(join(folder, "out")), 1, "elsewhere"), 1e9, 1e9);
      await lumitau(folder, ...EYE);
    });
    expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining("took over") });
    expect(JSON.parse(contents(folder)["out/summary.json"]).command).toBe("oxygen");
    expect(locksIn(folder)).toEqual([]);
  });
});

test.runIf(process.platform !== "win32")(
  "a kill or a failure at any move leaves one whole result, and no lock",
  async () => {
    const start = folderWith(SMALL_INPUTS);
    const copy = () => {
      const folder = folderWith();
      cpSync(start, folder, { recursive: true });
      return folder;
    };
    await lumitau(start, ...PROBE_FIT);
    const rerun = [...PROBE_FIT, "--model", "table"];
    const done = copy();
    expect((await lumitau(done, ...rerun)).status).toBe(0);
    const results = [contents(start), contents(done)];

    const seen = new Set<number>();
    for (const call of ["renameSync", "rmSync"]) {
      for (let count = 1; count < (call === "rmSync" ? 4 : Infinity); count++) {
        const folder = copy();
        if ((await killedAt(folder, { call, count }, ...rerun)).status === 0) break;
        // Another command finds the result, and so must leave it.
        expect((await lumitau(folder, ...EYE)).stderr).toContain("another command");
        expect(results).toContainEqual(contents(folder));
        expect(locksIn(folder)).toEqual([]);
        seen.add(
          results.findIndex((one) => one["out/probe.yaml"] === contents(folder)["out/probe.yaml"]),
        );
        if (call === "rmSync" || count % 3 !== 0) continue;

        const failed = copy();
        expect((await failingAt(failed, { call, count }, ...rerun)).stderr).toContain(
          "is using it",
        );
        expect([listing(failed), contents(failed)]).toEqual([listing(start), results[0]]);
      }
    }
    expect([...seen]).toEqual([0, 1]);
  },
);
