import { describe, expect, it } from "vitest";
import { noisyDetector } from "../../support/decays.js";
import { buildNpy } from "../../support/image-files.js";
import { runLine } from "../../support/oxygen-jobs.js";

type Profile = (share: number) => number;

const SHAPE = [40, 120, 100];
/** The brightness along the array's other end. */
const SCENES: [string, Profile][] = [
  ["is even", () => 1],
  ["falls in a line", (u) => 1 - 0.9 * u],
  ["rises", (u) => 0.1 + u],
  ["falls exponentially", (u) => Math.exp(-2 * u)],
  ["falls as a beam's edge", (u) => Math.exp(-4 * u ** 2)],
  ["is a spot", (u) => 0.02 + Math.exp(-100 * (u - 0.4) ** 2)],
  ["is a step", (u) => (u < 0.3 ? 1 : 0.1)],
];

/** A decay of 40 µs over 300 µs, along the first axis or the last. */
function npyOf(scene: Profile, binsAre: "first" | "last", prompt = 0) {
  const detector = noisyDetector(1);
  const data = new Uint16Array(SHAPE[0] * SHAPE[1] * SHAPE[2]).map((_, index) => {
    const ends = [
      Math.floor(index / (SHAPE[1] * SHAPE[2])) / SHAPE[0],
      (index % SHAPE[2]) / SHAPE[2],
    ];
    const [time, place] = binsAre === "first" ? ends : ends.reverse();
    return detector(2 + 200 * scene(place) * (Math.exp(-7.5 * time) + (time === 0 ? prompt : 0)));
  });
  return { "a.npy": buildNpy(data, SHAPE) };
}

describe.each(SCENES)("where the brightness %s", (_, scene) => {
  it("an array of 40×120×100 whose last axis is the bins asks for --axes", async () => {
    for (const prompt of [0, 8]) {
      await expect(
        runLine("lifetime a.npy --bin-width 3us", npyOf(scene, "last", prompt)),
      ).rejects.toMatchObject({
        code: "ambiguous-input",
        message: expect.stringMatching(/^a\.npy: .*--axes to yxf if there are 100 bins/),
      });
    }
  });

  it("one whose first axis is the bins needs no flag", async () => {
    const { rows, summary } = await runLine(
      "lifetime a.npy --bin-width 7.5us --method ls",
      npyOf(scene, "first", 2),
    );
    expect(rows[0].lifetime_us).toBeCloseTo(40, 0);
    expect(summary.warnings).toEqual([]);
  });
});

it("--axes settles it", async () => {
  const { rows } = await runLine(
    "lifetime a.npy --bin-width 3us --axes yxf",
    npyOf(SCENES[3][1], "last"),
  );
  expect(rows[0].lifetime_us).toBeCloseTo(40, 0);
});

it("a brightness that falls nearly as the decay does gets a warning", async () => {
  const inputs = npyOf((u) => Math.exp(-5 * u), "first");
  const { summary } = await runLine("lifetime a.npy --bin-width 7.5us --method ls", inputs);
  expect(summary.findings).toContainEqual(
    expect.objectContaining({ code: "decay-on-both-axes", option: "axes" }),
  );
});
