// Random runs, edits, kills and overlapping runs on one folder. SEQUENCES=100 tries more of them.
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { contents, folderWith, killedAt, lumitau, pausedAt } from "../support/command.js";
import type { Ended } from "../support/command.js";
import { oxygen, PROBE_FIT, simulate, SMALL_INPUTS, smallStack } from "../support/small-runs.js";

type Files = Record<string, string>;

const MARK = "# edited";
const INPUTS = { ...SMALL_INPUTS, "out/raw.tif": smallStack(40) };
const MANIFESTS = [
  ["monday/eye.tif", "monday/ear.tif"],
  ["tuesday/eye.tif", "monday/ear.tif"],
];

/** Each job's words, other settings for it, and the command and inputs of each result that is its own. */
const single = (stack: string, out: string) => ({
  words: oxygen(stack, "--out", out),
  owns: [`oxygen ${stack}`],
});
const batch = (...stacks: string[]) => ({
  words: oxygen(...stacks),
  owns: [stacks.join(" "), ...stacks].map((inputs) => `oxygen ${inputs}`),
});
const JOBS = [
  ...[
    single("monday/eye.tif", "out"),
    single("out/raw.tif", "out"),
    single("tuesday/eye.tif", "out/eye"),
    batch("monday/eye.tif", "monday/ear.tif"),
    batch("tuesday/eye.tif", "out/raw.tif"),
    { words: oxygen("--manifest", "study.csv"), owns: ["oxygen study.csv"] },
  ].map((job) => ({ ...job, variants: [["--method", "ls"], ["--resume"]] })),
  { words: PROBE_FIT, owns: ["probe fit calibration.csv"], variants: [["--model", "table"]] },
  { words: simulate("out/regions.csv"), owns: [], variants: [["--photons", "1e5"]] },
];

const run = fc.record({
  // Mostly one of two jobs, so that runs meet their own results too.
  job: fc.oneof(fc.nat(1), fc.nat(1), fc.nat(JOBS.length - 1)),
  variant: fc.nat(2),
  overwrite: fc.nat(4).map((n) => n === 0),
});
const step = fc.oneof(
  fc.record({ count: fc.integer({ min: 1, max: 60 }) }),
  fc.record({ count: fc.integer({ min: 1, max: 24 }), call: fc.constant("renameSync") }),
);
const action = fc.oneof(
  { weight: 3, arbitrary: fc.record({ kind: fc.constant("run"), run }) },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant("kill"), run, step }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("overlap"), run, step, second: run }) },
  { weight: 2, arbitrary: fc.record({ kind: fc.constant("edit"), choice: fc.nat(999) }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant("mend"), choice: fc.nat(1) }) },
);
type ValueOf<T> = T extends fc.Arbitrary<infer Value> ? Value : never;

const isEdited = (content: string) => content.endsWith(MARK);

function resultsIn(files: Files) {
  return Object.keys(files)
    .filter((name) => name.endsWith("/summary.json") && !isEdited(files[name]))
    .map((name) => {
      const { command, inputs, manifest, outputSha256 } = JSON.parse(files[name]);
      const digests = Object.entries<string>(outputSha256).map(([output, digest]) => ({
        path: `${dirname(name)}/${output}`,
        digest,
      }));
      const owner = [command, ...inputs, ...(manifest ? [manifest] : [])].join(" ");
      return { owner, digests, paths: [name, ...digests.map(({ path }) => path)] };
    });
}

function expectWholeResults(files: Files): void {
  for (const { path, digest } of resultsIn(files).flatMap(({ digests }) => digests)) {
    expect(path in files, `${path} is there`).toBe(true);
    if (isEdited(files[path])) continue;
    expect(createHash("sha256").update(files[path], "latin1").digest("hex"), path).toBe(digest);
  }
}

async function play(order: number[], actions: ValueOf<typeof action>[], seen: Set<string>) {
  const folder = folderWith(INPUTS);
  let rows = MANIFESTS[0];
  const planOf = ({ job, variant, overwrite }: ValueOf<typeof run>) => {
    const { words, owns, variants } = JOBS[order[job]];
    const isFile = words[1] === "simulate";
    return {
      words: [
        ...words,
        ...(variants[variant] ?? []),
        ...(overwrite && !isFile ? ["--overwrite"] : []),
      ],
      owns: words.includes("--manifest") ? [...owns, ...rows.map((row) => `oxygen ${row}`)] : owns,
      overwrite: overwrite && !isFile,
    };
  };

  function expectNothingLost(before: Files, runs: [ReturnType<typeof planOf>, Ended][]) {
    const now = contents(folder);
    const owns = runs.flatMap(([plan]) => plan.owns);
    const others = resultsIn(before).filter(({ owner }) => !owns.includes(owner));
    for (const [path, content] of Object.entries(before)) {
      if (now[path] === content) continue;
      expect(path in INPUTS, `${path} is an input`).toBe(false);
      if (!isEdited(content) && !others.some(({ paths }) => paths.includes(path))) continue;
      const isAllowed = runs.some(
        ([{ overwrite }, { status, stderr }]) =>
          overwrite && (status === null || new RegExp(`removed .*${path}[,.]`).test(stderr)),
      );
      expect(isAllowed, `${path} was lost`).toBe(true);
      seen.add("overwritten");
    }
    expectWholeResults(now);
    for (const [, { status, stderr }] of runs) {
      expect(stderr).not.toContain("fault of its own");
      seen.add(
        status === null
          ? "killed"
          : (/Another run|another command|changed since/.exec(stderr)?.[0] ?? "other"),
      );
    }
  }

  for (const next of actions) {
    const before = contents(folder);
    if (next.kind === "edit") {
      const outputs = Object.keys(before).filter((name) => !(name in INPUTS));
      const paths = [...outputs, "out/report.html", "out/notes.txt"];
      const path = join(folder, paths[next.choice % paths.length]);
      mkdirSync(dirname(path), { recursive: true });
      appendFileSync(path, MARK);
    } else if (next.kind === "mend") {
      rows = MANIFESTS[next.choice];
      writeFileSync(join(folder, "study.csv"), ["stack", ...rows, ""].join("\n"));
      writeFileSync(join(folder, "monday/eye.tif"), smallStack(25 + next.choice));
    } else if (next.kind === "overlap") {
      const [first, second] = [planOf(next.run), planOf(next.second)];
      const runs: [typeof first, Ended][] = [];
      const ended = await pausedAt(folder, next.step, first.words, async () => {
        expectWholeResults(contents(folder));
        runs.push([second, await lumitau(folder, ...second.words)]);
      });
      expectNothingLost(before, [...runs, [first, ended]]);
    } else {
      const plan = planOf(next.run);
      const ended = await (next.kind === "kill"
        ? killedAt(folder, next.step, ...plan.words)
        : lumitau(folder, ...plan.words));
      expectNothingLost(before, [[plan, ended]]);
      expect(ended.stderr).not.toContain("Another run");
      if (plan.overwrite) expect([0, null], ended.stderr).toContain(ended.status);
    }
  }
}

test.runIf(process.platform !== "win32")(
  "no input, edited file or other run's result is lost, and every summary describes whole files",
  { timeout: 0 },
  async () => {
    const seen = new Set<string>();
    const order = fc.shuffledSubarray([...JOBS.keys()], { minLength: JOBS.length });
    const actions = fc.array(action, { minLength: 10, maxLength: 10 });
    await fc.assert(
      fc.asyncProperty(fc.noBias(order), fc.noBias(actions), (...drawn) => play(...drawn, seen)),
      { seed: 1, numRuns: Number(process.env.SEQUENCES ?? 8), endOnFailure: true },
    );
    expect([...seen].sort()).toEqual([
      "Another run",
      "another command",
      "changed since",
      "killed",
      "other",
      "overwritten",
    ]);
  },
);
