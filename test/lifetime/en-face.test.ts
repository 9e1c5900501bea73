import { expect, test } from "vitest";
import { assembleEnFace, estimateOxygen, type Stack } from "../../src/index.js";
import {
  oxygenScene,
  renderFaultyStack,
  renderPhaseStack,
  type Faults,
  type RenderOptions,
} from "../../src/lifetime/phantoms/index.js";
import { lifetimeAt, missing, OXYGEN, steps, worstError } from "../support/phase-stacks.js";

const RETINA = { axis: "x", first: 4, last: 15 } as const;
const CHOROID = { axis: "x", first: 24, last: 35 } as const;
const OPTIONS = { ...OXYGEN, dark: 100 };

/** Depth runs along x. The retina's pO2 rises from one section to the next; the choroid is at 70. */
function section(line: number, options: RenderOptions & Faults = {}) {
  const scene = oxygenScene(40, 24, (x, y) => {
    if (x >= 7 && x <= 12) return { mmHg: 30 + line, counts: y % 8 < 4 ? 2000 : 800 };
    return x >= 26 && x <= 33 ? { mmHg: 70, counts: 3000 } : { mmHg: 50, counts: 0, label: 0 };
  });
  return renderFaultyStack(scene, { darkCounts: 100, seed: line + 1, ...options });
}

const retinaTruth = (lines: number) => oxygenScene(lines, 24, (x) => ({ mmHg: 30 + x })).po2;

function transposed(stack: Stack<Float32Array>): Stack<Float32Array> {
  const { width, height, data } = stack;
  const count = width * height;
  const turned = data.map(
    (_, i) => data[i - (i % count) + (i % height) * width + Math.floor((i % count) / height)],
  );
  return { ...stack, data: turned, width: height, height: width };
}

test("each layer gives its own pO2, from sections that are read one at a time", async () => {
  async function* sections() {
    for (let line = 0; line < 12; line++) yield section(line, { snrDb: 30 });
  }
  const options = { ...OPTIONS, method: "edge", pixelAspect: 0.25 } as const;
  const retina = await estimateOxygen(await assembleEnFace(sections(), RETINA, options), options);
  const choroid = await estimateOxygen(await assembleEnFace(sections(), CHOROID, options), options);
  expect(retina.po2).toMatchObject({ width: 12, height: 24 });
  expect(worstError(retina.po2, retinaTruth(12))).toBeLessThan(4);
  expect(retina.field.po2MmHg).toBeCloseTo(35.5, 0);
  expect(choroid.field.po2MmHg).toBeCloseTo(70, 0);
  expect(retina.settings.enFace).toEqual(RETINA);
  expect([...retina.warnings, ...choroid.warnings]).toEqual([]);
});

test("a band of rows gives the transposed map, whose brightness is the band's sum", async () => {
  const sections = steps(5, 1).map((line) => section(line));
  const byColumns = await assembleEnFace(sections, RETINA, OPTIONS);
  const byRows = await assembleEnFace(sections.map(transposed), { ...RETINA, axis: "y" }, OPTIONS);
  expect(byRows.data).toEqual(transposed(byColumns).data);
  const { intensity } = await estimateOxygen(byRows, { ...OPTIONS, maps: ["intensity"] });
  expect(intensity.data[0]).toBeCloseTo(6 * 2000, 0);
});

test("each section is corrected by itself, and a blink costs only its own line", async () => {
  const sections = [
    section(0),
    section(1, { brightness: (frame) => 0.98 ** frame }),
    section(2, { shift: (frame) => ({ x: 0, y: frame < 5 ? 0 : 1 }) }),
    section(3, { brightness: (frame) => (frame === 4 ? 0.1 : 1) }),
  ];
  const { po2, notes, warnings } = await estimateOxygen(
    await assembleEnFace(sections, RETINA, OPTIONS),
    OPTIONS,
  );
  const lost = missing(po2);
  expect(lost).toEqual([...steps(23, 4, 3), 94, 95]);
  expect(
    worstError(
      po2,
      retinaTruth(4),
      steps(96, 1).filter((pixel) => !lost.includes(pixel)),
    ),
  ).toBeLessThan(0.02);
  expect(notes.slice(0, 2)).toEqual([
    "Movement was undone in 1 of the 4 sections.",
    "Fading or flicker was divided out in 1 of the 4 sections.",
  ]);
  expect(warnings).toEqual([
    expect.stringMatching(/1 of the 4 sections are left out. Section 4: Frame 5/),
  ]);
});

test("a reference that varies along the line calibrates every section", async () => {
  const omega = 2 * Math.PI * 1600;
  const seen = (mmHg: number) => {
    const scene = oxygenScene(20, 24, () => ({ mmHg }));
    const { data } = scene.lifetimeSeconds;
    data.set(
      data.map(
        (seconds, i) => Math.tan(Math.atan(omega * seconds) + 0.005 * Math.floor(i / 20)) / omega,
      ),
    );
    return renderPhaseStack(scene);
  };
  const options = {
    ...OXYGEN,
    phaseOffsetDegrees: undefined,
    reference: { stack: seen(20), lifetimeSeconds: lifetimeAt(20) },
  };
  const { po2, corrections } = await estimateOxygen(
    await assembleEnFace([seen(50), seen(50)], RETINA, options),
    options,
  );
  expect(corrections.calibration.kind).toBe("pixels");
  expect(worstError(po2, 50)).toBeLessThan(0.01);
});

test("impossible bands and sections get clear errors", async () => {
  const run = (sections: Stack[], band = {}) =>
    assembleEnFace(sections, { ...RETINA, ...band }, OPTIONS);
  await expect(run([section(0)], { last: 40 })).rejects.toThrow(/x = 40.*0 to 39/);
  await expect(run([section(0)], { first: 16 })).rejects.toThrow(/x=16:15/);
  await expect(run([section(0), transposed(section(1))])).rejects.toThrow(/Section 2 is 24×40×10/);
  await expect(run([])).rejects.toThrow(/no sections/);
  await expect(run([section(0, { phasesDegrees: steps(10, 40) })])).rejects.toThrow(
    /1 of the 1 sections are refused.*inclusive/,
  );
});
