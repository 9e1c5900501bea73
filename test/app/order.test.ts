// Random folders and random choices, from seeds.
import { range, shuffler } from "d3-array";
import { expect, test } from "vitest";
import { withoutItems, withoutRole, withRole } from "../../src/app/project/edits.js";
import type { Work } from "../../src/app/project/files.js";
import { historyOf, recorded, redone, undone } from "../../src/app/project/history.js";
import { oxygenWork, probeFitWork, tomographyWork } from "../../src/app/project/jobs.js";
import type { Opened } from "../../src/app/project/opening.js";
import type { Project } from "../../src/app/project/project.js";
import { ROLES } from "../../src/app/project/roles.js";
import { seededUniform } from "../../src/core/random.js";
import { squareSetup } from "../support/dot-jobs.js";
import type { Files } from "../support/jobs.js";
import { uniformStackFile } from "../support/stack-files.js";
import { Desk, imageFile, sorted, timeTable } from "./desk.js";

const SEEDS = 60;
const [STACK, IMAGE] = [uniformStackFile(40), imageFile(1)];
const CURVES = timeTable("time_ns", 0.05, "s1d2");
const each = (content: Files[string], ...names: string[]) =>
  names.map((name) => ({ [name]: content }));

/** Each is what one drop could be. */
const DROPS: Files[] = [
  ...each(STACK, "a.tif", "b.tif", "reference.tif", "ref2.tif", "blank.tif", "a_blank.tif"),
  ...each(IMAGE, "dark.tif", "dark-old.tif", "mask.tif", "vessels.tif", "survey.tif"),
  ...each(CURVES, "arm.csv", "homogeneous.csv", "inhomogeneous.csv"),
  ...each(timeTable("time_ns", 0.05, "counts"), "irf.csv", "dye.asc"),
  ...each(squareSetup(), "setup.json", "other.json"),
  { "points.csv": "name,x,y\ncounts,3,4" },
  { "probe.yaml": "tau0: 637us\nkq: 381" },
  { "table.csv": "pO2 (mmHg),Lifetime (us)\n0,637\n20,109\n40,59.5\n80,31.2" },
  { "study.csv": "stack,mask,frequency\na.tif,mask.tif,2kHz\nb.tif,," },
  { "cut.tif": STACK.slice(0, 3000) },
  { "rats/x.tif": STACK, "rats/dark.tif": IMAGE, "rats/list.csv": "stack\nx.tif" },
  Object.fromEntries(["p1", "p2", "p3", "mask"].map((name) => [`frames/${name}.tif`, IMAGE])),
];
const opened = await Promise.all(DROPS.map((files) => sorted(files)));

function chance(seed: number) {
  const random = seededUniform(seed);
  const shuffled = <Value>(values: readonly Value[]) => shuffler(random)([...values]);
  const pick = <Value>(values: readonly Value[]) => values[Math.floor(random() * values.length)];
  /** Opens them in any order, and some of them together. */
  const open = (drops: readonly Opened[]) => {
    const [desk, left] = [new Desk(), shuffled(drops)];
    while (left.length > 0) {
      const some = left.splice(0, 1 + Math.floor(4 * random() ** 2));
      const [files, items] = [some.flatMap((one) => one.files), some.flatMap((one) => one.items)];
      desk.take({ files, items, preset: some.find((one) => one.preset)?.preset });
    }
    return desk;
  };
  const act = (desk: Desk) => {
    const path = pick(desk.session.items)?.path ?? "a.tif";
    const region = {
      name: "one",
      type: "oval",
      points: [
        [0, 0],
        [pick([5, 9]), 9],
      ],
    } as const;
    pick([
      () => desk.edit((now) => withRole(now, path, pick(ROLES))),
      () => desk.edit((now) => withoutRole(now, path)),
      () => desk.type({ [pick(["mask", "dark", "reference", "probe"])]: "" }),
      () => desk.type({ [pick(["dark", "phase-offset", "kq"])]: pick(["1", "2"]) }),
      () => desk.type({ force: "true", "bin-width": pick(["", "5us"]) }),
      () => desk.type({ distance: pick(["", "20mm"]) }, "tomography"),
      () => desk.change("oxygen", { drawn: [region] }),
      () => desk.change("oxygen", { shown: pick(desk.project.oxygen.paths) }),
    ])();
  };
  return { random, pick, open, act, some: () => shuffled(opened).slice(0, 3 + random() * 18) };
}

const plainly = (work?: Work) =>
  work && { job: work.job, study: work.study?.job, files: work.files.map(({ path }) => path) };

/** All that a result depends on, for the acquisitions that are shown. */
const resultsOf = (project: Project) => ({
  roles: project.assignments.map(({ isGuess: _, ...rest }) => rest),
  works: [
    oxygenWork(project),
    tomographyWork(project, "image"),
    tomographyWork(project, "fit"),
    probeFitWork(project),
  ].map(plainly),
  phantom: project.phantom,
});

/** The same for each acquisition in turn. */
function everyResultOf(desk: Desk) {
  const { oxygen, tomography, probe, questions } = desk.project;
  const lists = [oxygen, tomography, probe].map(({ paths, study }) => [
    ...(study?.rows.map(({ path }) => path) ?? []),
    ...paths,
  ]);
  const results = range(Math.max(1, ...lists.map(({ length }) => length))).map((at) => {
    for (const [index, screen] of (["oxygen", "tomography", "probe"] as const).entries())
      desk.change(screen, { shown: lists[index].at(at) ?? lists[index].at(0) });
    return resultsOf(desk.project);
  });
  return { results, questions };
}

test("the order in which files are opened changes no role and no result", () => {
  const seen = new Set<string>();
  for (const seed of range(SEEDS)) {
    const { some, open } = chance(seed);
    const drops = some();
    const [first, second] = [open(drops), open(drops)];
    expect(everyResultOf(second), `seed ${seed}`).toEqual(everyResultOf(first));
    for (const role of Object.values(first.roles)) seen.add(role);
  }
  expect(seen.size).toBeGreaterThan(10);
});

test("saved settings give the saved result, wherever they come among the files", async () => {
  for (const seed of range(SEEDS)) {
    const { some, open, act } = chance(seed);
    const drops = some();
    const desk = open(drops);
    for (const _ of range(seed % 7)) act(desk);
    const settings = await sorted(await desk.saved());
    for (const _ of range(2))
      expect(resultsOf(open([...drops, settings]).project), `seed ${seed}`).toEqual(
        resultsOf(desk.project),
      );
  }
});

test("settings saved with some files give one result with any others, in any order", async () => {
  for (const seed of range(SEEDS)) {
    const { some, open, act } = chance(seed);
    const desk = open(some());
    for (const _ of range(seed % 7)) act(desk);
    const drops = [...some(), await sorted(await desk.saved())];
    expect(everyResultOf(open(drops)), `seed ${seed}`).toEqual(everyResultOf(open(drops)));
  }
});

test("undo restores each earlier state, and redo each later one", () => {
  for (const seed of range(SEEDS / 3)) {
    const { random, pick, act } = chance(seed);
    const desk = new Desk();
    const snapshot = () => JSON.stringify([desk.session, desk.project]);
    const states = [snapshot()];
    for (const _ of range(20)) {
      const [before, share] = [desk.session, random()];
      if (share < 0.4) desk.take(pick(opened));
      else if (share < 0.5)
        desk.edit((now) => withoutItems(now, [pick(now.items)?.path ?? "a.tif"]));
      else act(desk);
      if (desk.session !== before) states.push(snapshot());
      // No file has two roles, but for those that the phantom borrows.
      const held = desk.project.assignments.filter(({ screen }) => screen !== "phantom");
      expect(new Set(held.map(({ path }) => path)).size, `seed ${seed}`).toBe(held.length);
    }
    for (const [move, expected] of [
      [undone, states.toReversed()],
      [redone, states],
    ] as const) {
      for (const state of expected) {
        expect(snapshot(), `seed ${seed}`).toBe(state);
        desk.history = move(desk.history);
      }
    }
  }
});

test("the changes of one gesture are one step, and a change after an undo ends the redos", () => {
  const [drag, next] = [{}, {}];
  const history = [drag, drag, next].reduce<ReturnType<typeof historyOf<number>>>(
    (all, gesture) => recorded(all, all.present + 1, gesture),
    historyOf(0),
  );
  expect(history).toMatchObject({ past: [0, 2], present: 3 });
  expect(recorded(undone(history), 9, drag)).toMatchObject({ past: [0, 2], future: [] });
});
