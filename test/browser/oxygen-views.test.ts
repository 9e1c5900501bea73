import { join } from "node:path";
import { range } from "d3-array";
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { encodeTiff } from "../../src/io/index.js";
import { oxygenScene, renderPhaseStack } from "../../src/lifetime/phantoms/index.js";
import type { App } from "../support/app.js";
import { folderWith } from "../support/command.js";
import { buildSdt } from "../support/counter-files.js";
import { evenBins, expectedDecay, noisyDetector, renderDecayStack } from "../support/decays.js";
import { tiffOf } from "../support/oxygen-jobs.js";
import { expectRepeatable, openApp } from "./open-app.js";

const BINS = evenBins(100, 2e-6);
const BACKWARDS = range(10).map((frame) => -36 * frame);

function phaseStack(mmHg: (x: number) => number, phasesDegrees?: number[]) {
  const scene = oxygenScene(80, 60, (x) => ({ mmHg: mmHg(x) }));
  return renderPhaseStack(scene, { snrDb: 40, darkCounts: 100, phasesDegrees });
}

const halves = () => tiffOf([phaseStack((x) => (x < 40 ? 60 : 30))]);
const decayOf = (microseconds: number, counts: number) =>
  expectedDecay({ lifetimeSeconds: microseconds * 1e-6, counts }, BINS);

/** The decays `p1`, `p2` and so on have lifetimes of 21, 22 and so on µs. */
function decayTable(count: number, time = "time_us"): string {
  const detect = noisyDetector(count);
  const decays = range(count).map((point) => decayOf(21 + point, 1e6).map(detect));
  const rows = BINS.map((_, bin) => [2 * bin, ...decays.map((decay) => decay[bin])]);
  return [[time, ...range(count).map((point) => `p${point + 1}`)], ...rows].join("\n");
}

async function opened(files: Record<string, Uint8Array | string>, dropped = Object.keys(files)) {
  const [app, folder] = [await openApp(), folderWith(files)];
  await app.drop(...dropped.map((name) => join(folder, name)));
  return { app, folder };
}

const rowOf = (app: App, index: number) => app.screen.locator(".estimates tbody tr").nth(index);
const figure = (app: App, name: string | RegExp) => app.screen.getByRole("img", { name });
const ends = (app: App) =>
  Promise.all(
    ["Lowest pO₂", "Highest pO₂"].map(async (name) => Number(await app.field(name).inputValue())),
  );

/** How many of a figure's pixels have this colour. */
function painted(canvas: Locator, colour: string): Promise<number> {
  return canvas.evaluate((element: HTMLCanvasElement, wanted) => {
    const { data } = element.getContext("2d")!.getImageData(0, 0, element.width, element.height);
    const hex = (at: number) =>
      ((data[at] << 16) | (data[at + 1] << 8) | data[at + 2]).toString(16).padStart(6, "0");
    return data.filter((_, at) => at % 4 === 0 && `#${hex(at)}` === wanted).length;
  }, colour);
}

async function dragMarker(app: App, name: string, pixels: number): Promise<void> {
  await app.field(name).hover();
  const { x, y, width, height } = (await app.field(name).boundingBox())!;
  await app.page.mouse.down();
  await app.page.mouse.move(x + width / 2 + pixels, y + height / 2, { steps: 3 });
  await app.page.mouse.up();
  await app.settled();
}

test("each of thirty decays has its fit, whose range can be dragged", async () => {
  const { app, folder } = await opened({ "thirty.csv": decayTable(30) });
  await app.settled();
  await rowOf(app, 29).locator("td").last().click();
  await figure(app, /^Fit and residuals of p30,/).waitFor();
  expect(await app.valueOf(29)).toBeCloseTo(50, 0);

  await dragMarker(app, "Start of the fitted range", 100);
  await dragMarker(app, "End of the fitted range", -100);
  const exported = await app.exported();
  const [from, to] = /--fit-from (\S+)us --fit-to (\S+)us/
    .exec(exported.line)!
    .slice(1)
    .map(Number);
  expect(from).toBeGreaterThan(20);
  expect(from + to).toBeCloseTo(200, -1);
  await expectRepeatable(folder, exported);
  await app.button("Find the range").click();
  expect((await app.exported()).line).not.toContain("--fit-");
});

test("a table whose time has no unit asks for the bin width, and shows no other table's results", async () => {
  const { app, folder } = await opened(
    { "first.csv": decayTable(3), "bare.csv": decayTable(2, "time") },
    ["first.csv"],
  );
  await app.settled();
  await app.drop(join(folder, "bare.csv"));
  await app.screen.getByText("How wide are the bins?").waitFor();
  expect(await app.screen.locator(".results, canvas").count()).toBe(0);
  await app.type({ "Bin width": "2us" });
  await app.settled();
  expect(await app.valueOf(1)).toBeCloseTo(22, 0);
});

test("a point on a survey is chosen by a click", async () => {
  const survey = encodeTiff({ data: Uint16Array.from(range(3600)), width: 60, height: 60 });
  const files = {
    "two.csv": decayTable(2),
    "places.csv": "name,x,y\np1,5,5\np2,30,30\n",
    "field.tif": survey,
  };
  const { app, folder } = await opened(files, ["two.csv"]);
  await app.unfold("Point measurements");
  await app.choose(join(folder, "places.csv"), "Open a file for “Points' positions”");
  await app.choose(join(folder, "field.tif"), "Open a file for “Survey image”");
  await figure(app, "The points on their survey").click();
  await figure(app, /^Fit and residuals of p2,/).waitFor();
  await app.type({ "Lowest Lifetime": "10" });
  const exported = await app.exported();
  expect(exported.line).toContain("--colour-range 10us,");
  await expectRepeatable(folder, exported);
});

test("a counter's channel is chosen from a list, and a stack's range can be dragged", async () => {
  const block = (microseconds: number) => {
    const [decay, detect] = [decayOf(microseconds, 2000), noisyDetector(microseconds)];
    const counts = Uint16Array.from(range(16 * 16).flatMap(() => decay.map(detect)));
    return {
      counts,
      bins: BINS.length,
      binWidthSeconds: 2e-6,
      width: 16,
      height: 16,
      content: "image" as const,
    };
  };
  const { app } = await opened({ "scan.sdt": buildSdt([block(20), block(40)]) });
  await app.screen.getByText("Which channel is the probe's?").waitFor();
  await app.field("The file's channel").selectOption("2");
  await app.settled();
  expect(await app.valueOf(0)).toBeCloseTo(40, 0);
  await dragMarker(app, "Start of the fitted range", 50);
  expect((await app.exported()).line).toMatch(/--fit-from [3-6]\d/);
});

test("every region of a stack of decays has its fit", async () => {
  const decays = range(10).map((strip) => decayOf(21 + strip, 5000));
  const stack = renderDecayStack(40, 12, (x) => decays[x >> 2], noisyDetector(1));
  const labels = Uint8Array.from(range(40 * 12), (pixel) => 1 + ((pixel % 40) >> 2));
  const { app } = await opened({
    "strips.tif": tiffOf([stack]),
    "labels.tif": encodeTiff({ data: labels, width: 40, height: 12 }),
  });
  await app.unfold("Decays");
  await app.type({ "Bin width": "2us" });
  await app.settled();
  await rowOf(app, 10).locator("td").first().click();
  await figure(app, /^Fit and residuals of region 10,/).waitFor();
  expect(await app.valueOf(10)).toBeCloseTo(30, 0);
});

test("a series has the command's warnings, marked points and one colour range", async () => {
  const points = [20, 30, 40, 50, 60].map((mmHg) =>
    phaseStack(() => mmHg, mmHg === 40 ? BACKWARDS : undefined),
  );
  const { app } = await opened({ "run.tif": tiffOf(points) });
  await app.unfold("Series and geometry");
  await app.type({ "Frames for each point": "10" });
  await app.describeStack();
  const followed = async () => {
    await app.screen.locator(".course[data-status=done]").waitFor();
    await app.settled();
  };
  const warnings = app.screen.locator(".remarks .warning");
  await followed();
  expect(await warnings.innerText()).toMatch(/Point 3: Left without a map/);
  const summary = JSON.parse(
    Buffer.from((await app.exported()).files["run-oxygen/summary.json"]).toString(),
  );
  expect(await ends(app)).toEqual(summary.figure.range);
  await app.field("Point").fill("5");
  await app.button("Draw a rectangle").click();
  await app.drag([0.1, 0.1], [0.4, 0.5]);
  await app.type({ "Name of Region 1": "vein" });
  await app.settled();
  expect(await ends(app)).toEqual(summary.figure.range);
  await followed();
  expect(await ends(app)).toEqual(summary.figure.range);

  await app.field("Point").fill("3");
  await app.screen.getByRole("alert").getByRole("button", { name: "Run anyway" }).click();
  await followed();
  expect((await warnings.allInnerTexts()).join()).toMatch(/Point 3: (?!Left without)/);
  await app.screen.locator(".course").getByText("has a warning").waitFor();
  await expect.poll(() => painted(figure(app, /^Course of/), "#f6cf94")).toBeGreaterThan(100);
});

test("only a selected region moves, and naming one keeps the focus", async () => {
  const { app } = await opened({ "eye.tif": halves() });
  await app.describeStack();
  await app.settled();
  await app.button("Draw a rectangle").click();
  await app.drag([0.1, 0.2], [0.4, 0.8]);
  await app.type({ "Name of Region 1": "artery" });
  await app.settled();
  expect(await app.screen.locator(":focus").getAttribute("aria-label")).toBe("Name of artery");

  const drawn = async () => (await app.exported()).files["drawn-regions.zip"];
  const before = await drawn();
  const map = app.screen.getByRole("application");
  await app.button(/^Inspect a pixel/).click();
  await app.drag([0.25, 0.5], [0.75, 0.5]);
  await app.drag([0.25, 0.5]);
  await map.press("Shift+ArrowRight");
  await app.screen.getByRole("region", { name: /^Pixel \((29|30),/ }).waitFor();
  expect(await drawn()).toEqual(before);

  await app.drag([0.1, 0.5]);
  await app.settled();
  await app.drag([0.25, 0.5], [0.75, 0.5]);
  await app.settled();
  expect(await app.valueOf(1)).toBeCloseTo(30, 0);
  // 1/τ = 1/637 µs + 381 × 30 /s
  expect(parseFloat(await rowOf(app, 1).locator("td").nth(1).innerText())).toBeCloseTo(76.9, 0);
});

test("a region outside the colour range keeps its histogram", async () => {
  const { app } = await opened({ "eye.tif": halves() });
  await app.describeStack();
  await app.settled();
  await app.button("Draw a rectangle").click();
  await app.drag([0.1, 0.2], [0.4, 0.8]);
  await app.settled();
  const bars = () => painted(figure(app, /^Histogram/), "#0072b2");
  await app.type({ "Lowest pO₂": "20", "Highest pO₂": "40" });
  await app.settled();
  await expect.poll(bars).toBeGreaterThan(1000);
});

test("the smallest window shows the colour bar, the choosers, and the difference below many regions", async () => {
  const labels = Uint8Array.from(range(80 * 60), (pixel) => 1 + ((pixel % 80) >> 2));
  const { app } = await opened({
    "eye.tif": halves(),
    "labels.tif": encodeTiff({ data: labels, width: 80, height: 60 }),
  });
  await app.page.setViewportSize({ width: 1000, height: 560 });
  await app.describeStack();
  await app.unfold("Regions");
  await app.type({ Arteries: "1", Veins: "20" });
  await app.settled();
  const box = async (locator: Locator) => (await locator.boundingBox())!;
  const stage = await box(app.screen.locator(".stage"));
  expect((await box(app.screen.locator(".ramp"))).width).toBeGreaterThan(100);
  for (const control of [
    ...["Map", "Unit", "Colour map"].map((name) => app.field(name)),
    app.button("Export…"),
  ]) {
    const { x, width } = await box(control);
    expect(width).toBeGreaterThan(60);
    expect(x + width).toBeLessThan(stage.x + stage.width);
  }
  const [table, difference] = [
    await box(app.screen.locator(".estimates")),
    await box(rowOf(app, 21).locator("th")),
  ];
  expect(difference.y + difference.height).toBeLessThanOrEqual(table.y + table.height + 1);
  expect(await app.valueOf(21)).toBeCloseTo(30, 0);
});

test("a probe is fitted, saved and used for oxygen", async () => {
  const rows = [0, 10, 20, 40, 80, 160].map((mmHg, at) => [
    mmHg,
    (1e6 * (1 + 0.001 * (-1) ** at)) / (1 / 637e-6 + 762 * mmHg),
  ]);
  const files = {
    "eye.tif": halves(),
    "batch.csv": ["pO2 (mmHg),lifetime (us)", ...rows].join("\n"),
  };
  const { app, folder } = await opened(files, ["eye.tif"]);
  await app.describeStack();
  await app.settled();
  const before = await app.valueOf(0);

  await app.button("Probe").click();
  await app.choose(join(folder, "batch.csv"), "Open a file for “Measurements”");
  await figure(app, "Stern-Volmer plot").waitFor();
  expect(Math.abs((await app.valueOf(1)) - 762)).toBeLessThan(3);
  const exported = await app.exported();
  expect(await app.download("Save the probe")).toEqual(
    Buffer.from(exported.files["batch-probe/probe.yaml"]),
  );

  await app.button("Use for oxygen").click();
  await expect
    .poll(() => app.field("Probe file").inputValue(), { timeout: 60_000 })
    .toBe("batch-probe.yaml");
  await app.settled();
  expect((await app.valueOf(0)) / before).toBeCloseTo(0.5, 2);
});
