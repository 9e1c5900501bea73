import { max, mean, range, sum } from "d3-array";
import { describe, expect, it } from "vitest";
import {
  fitTimeCourse,
  type GatedSeries,
  type LayerCourse,
  type TimeCourseOptions,
} from "../../src/index.js";
import {
  countedSeries,
  halfSpaceCurve,
  INDEX,
  RESPONSE,
  TIMES_NS,
  type Plan,
} from "../support/time-course.js";

const FRAMES = 40;
const KNOWN = { baselineMedium: { mua: 0.01, musp: 1 } };

interface Scene extends Partial<Plan> {
  distancesMm?: number[];
  change?: number;
  shiftAt?(frame: number): number;
}

const truthAt = ({ change = 0.002 }: Scene, frame: number) => (frame < FRAMES / 2 ? 0 : change);

function seriesOf(scene: Scene): GatedSeries {
  const { distancesMm = [15, 30] } = scene;
  const curvesAt = (frame: number) =>
    distancesMm.map((mm) =>
      halfSpaceCurve(mm, 0.01 + truthAt(scene, frame), scene.shiftAt?.(frame)),
    );
  return countedSeries({ frames: FRAMES, photons: 1e5, curvesAt, ...scene });
}

const fit = (
  scene: Scene,
  options: TimeCourseOptions = KNOWN,
  series: Parameters<typeof fitTimeCourse>[1] = seriesOf(scene),
) =>
  fitTimeCourse({ distancesMm: scene.distancesMm ?? [15, 30], index: INDEX }, series, {
    workers: 1,
    ...options,
  });

const stepOf = ({ changePerMm }: LayerCourse) =>
  (mean(changePerMm.slice(FRAMES / 2)) ?? NaN) - (mean(changePerMm.slice(0, FRAMES / 2)) ?? NaN);

/** The joint fit's errors after the baseline, in stated errors. */
async function scores(scene: Scene, seeds: number, edit = (series: GatedSeries) => series) {
  const all: number[] = [];
  for (const seed of range(1, seeds + 1)) {
    const { joint } = await fit(scene, KNOWN, edit(seriesOf({ ...scene, seed })));
    const [{ changePerMm, errorPerMm }] = joint.layers;
    all.push(
      ...range(4, FRAMES).map(
        (frame) => Math.abs(changePerMm[frame] - truthAt(scene, frame)) / errorPerMm[frame],
      ),
    );
  }
  return all;
}

const codesOf = ({ findings }: Awaited<ReturnType<typeof fit>>) => findings.map(({ code }) => code);

describe("a time course", () => {
  it.each([-0.005, 0.0005, 0.015])(
    "finds a change of %f per mm from a fitted baseline",
    async (change) => {
      const result = await fit({ change, photons: 1e6, backgroundAt: () => 50 }, { irf: RESPONSE });
      expect(result.baseline).toEqual({ first: 1, last: 4 });
      expect(result.baselineLayers[0].muaPerMm).toBeCloseTo(0.01, 3);
      for (const { layers } of [result.joint, ...result.pairs]) {
        expect(Math.abs(stepOf(layers[0]) / change - 1)).toBeLessThan(0.05);
      }
    },
  );

  it("follows room light that is switched on after the baseline", async () => {
    const backgroundAt = (frame: number) => (frame < FRAMES / 2 ? 20 : 320);
    const { joint } = await fit(
      { distancesMm: [30], photons: 1e6, backgroundAt },
      { irf: RESPONSE },
    );
    expect(Math.abs(stepOf(joint.layers[0]) / 0.002 - 1)).toBeLessThan(0.05);
  });

  it("warns of a change that only a large drift of the clock would explain", async () => {
    const shiftAt = (frame: number) => (frame < FRAMES / 2 ? 0 : 0.06);
    expect(codesOf(await fit({ shiftAt }))).toContain("series-changes-shape");
  });

  it("allows for light that leaks to the detector", async () => {
    const leak = TIMES_NS.map((ns) => Math.exp(-0.5 * ((ns - 1) / 0.08) ** 2));
    const scale = (0.15 * sum(halfSpaceCurve(15, 0.01))) / sum(leak);
    const curvesAt = (frame: number) => [
      halfSpaceCurve(15, 0.01 + truthAt({}, frame)).map(
        (value, gate) => value + scale * leak[gate],
      ),
    ];
    const { joint } = await fit({ distancesMm: [15], photons: 1e6, curvesAt }, { irf: RESPONSE });
    expect(Math.abs(stepOf(joint.layers[0]) / 0.002 - 1)).toBeLessThan(0.05);
  });

  it("warns that it assumed the medium if there is no response", async () => {
    const result = await fit({}, {});
    expect(result.findings).toMatchObject([{ code: "baseline-assumed", severity: "warning" }]);
    expect(result.baselineFit).toBeUndefined();
    expect(stepOf(result.joint.layers[0])).toBeCloseTo(0.002, 4);
  });

  it.each([
    [0.02, [30]],
    [0.02, [15, 30]],
    [0.006, [15, 30]],
  ])("takes a μa near %f from the curves' widths at %j mm", async (mua, distancesMm) => {
    const curvesAt = (frame: number) =>
      distancesMm.map((mm) => halfSpaceCurve(mm, mua + truthAt({}, frame)));
    const { joint } = await fit({ distancesMm, curvesAt, photons: 1e6 }, {});
    expect(Math.abs(stepOf(joint.layers[0]) / 0.002 - 1)).toBeLessThan(0.3);
  });

  it.each([[[0, 1, 2]], [[0, 1]], [[1, 2]]])(
    "takes an instrument's moments of the orders %j",
    async (orders) => {
      const { pairs, values } = seriesOf({ photons: 1e6 });
      const moments = range(0, values.length, TIMES_NS.length).flatMap((start) => {
        const curve = values.subarray(start, start + TIMES_NS.length);
        const meanOf = (of: (ns: number) => number) =>
          sum(curve, (count, gate) => count * of(TIMES_NS[gate])) / sum(curve);
        const meanNs = meanOf((ns) => ns);
        return [sum(curve), meanNs, meanOf((ns) => (ns - meanNs) ** 2)].map((value, order) =>
          orders.includes(order) ? value : NaN,
        );
      });
      const { joint } = await fit({}, KNOWN, { pairs, moments: Float64Array.from(moments) });
      expect(Math.abs(stepOf(joint.layers[0]) / 0.002 - 1)).toBeLessThan(0.04);
    },
  );

  it("follows curves that have no noise", async () => {
    const values = range(FRAMES).flatMap((frame) =>
      [15, 30].flatMap((mm) => [...halfSpaceCurve(mm, 0.01 + truthAt({}, frame))]),
    );
    const { joint } = await fit({}, KNOWN, { ...seriesOf({}), values: Float64Array.from(values) });
    expect(Math.abs(stepOf(joint.layers[0]) / 0.002 - 1)).toBeLessThan(0.04);
  });

  it.each<[string, Scene, ((series: GatedSeries) => GatedSeries)?]>([
    ["photon noise", {}],
    ["2,000 photons on a background", { distancesMm: [30], photons: 2000, backgroundAt: () => 5 }],
    ["room light that grows", { backgroundAt: (frame) => 50 + 5 * frame }],
    ["a laser that fades by 10%", { gainAt: (frame) => 1 - (0.1 * frame) / FRAMES }],
    [
      "one fibre that loses contact",
      { gainAt: (frame, row) => (row === 1 && frame > 12 ? 0.8 : 1) },
    ],
    ["a clock that drifts by 20 ps", { shiftAt: (frame) => 0.0005 * frame }],
    [
      "counts that were scaled",
      {},
      (series) => ({ ...series, values: series.values.map((count) => 8 * count) }),
    ],
  ])("states errors that cover %s", async (_, scene, edit) => {
    const all = await scores(scene, 10, edit);
    expect(mean(all, (score) => Number(score < 1.96))).toBeGreaterThan(0.88);
    expect(Math.sqrt(mean(all, (score) => score ** 2) ?? 0)).toBeGreaterThan(0.6);
  });

  it("does not take a jolt in one acquisition of a long series for a change", async () => {
    const scene = { frames: 400, change: 0, gainAt: (frame: number) => (frame === 203 ? 0.9 : 1) };
    const [{ changePerMm, errorPerMm }] = (await fit(scene)).joint.layers;
    expect(max(changePerMm, (change, frame) => Math.abs(change) / errorPerMm[frame])).toBeLessThan(
      4.5,
    );
  });

  it("reports drift, and a change of shape that nothing explains", async () => {
    expect(codesOf(await fit({ gainAt: (frame) => 1 - 0.005 * frame }))).toContain("series-drifts");
    const widened = (frame: number) =>
      [15, 30].map((mm) => {
        const [early, late] = [-1, 1].map((sign) =>
          halfSpaceCurve(mm, 0.01, frame < 20 || mm > 15 ? 0 : 0.15 * sign),
        );
        return early.map((value, gate) => value + late[gate]);
      });
    expect(codesOf(await fit({ curvesAt: widened }))).toContain("series-misfit");
  });

  it("leaves out and names dead pairs and blank or dark acquisitions", async () => {
    const scene = {
      distancesMm: [15, 30, 20],
      gainAt: (frame: number, row: number) => (row === 2 || frame === 9 ? 0 : 1),
      backgroundAt: () => 2,
    };
    const series = { ...seriesOf(scene), firstFrame: 101 };
    series.values[(3 * 30 + 1) * TIMES_NS.length + 40] = NaN;
    for (const options of [KNOWN, { irf: RESPONSE }]) {
      const result = await fit(scene, options, series);
      expect(result.deadPairs).toEqual([{ source: 1, detector: 3 }]);
      expect(
        result.findings.find(({ code }) => code === "series-curves-left-out")?.values,
      ).toMatchObject({ frames: [110, 131] });
      const [joint, far] = [result.joint, result.pairs[1]].map(
        ({ layers }) => layers[0].changePerMm,
      );
      expect([joint[9], far[30], joint[30]]).toEqual([NaN, NaN, expect.closeTo(0.002, 3)]);
    }
  });

  it("says what is wrong with its input", async () => {
    await expect(fit({ frames: 1 })).rejects.toThrow(/at least 2 acquisitions/);
    await expect(fit({}, { baseline: { first: 30, last: 50 } })).rejects.toMatchObject({
      option: "baseline",
    });
    await expect(fit({}, { baselineMedium: { mua: 1, musp: 0.01 } })).rejects.toMatchObject({
      option: "baselineMedium",
      message: expect.stringMatching(/is 1, 0.01\./),
    });
    await expect(fit({ gainAt: () => 0 })).rejects.toThrow(/No pair has enough light/);
    const series = seriesOf({ frames: 2 });
    await expect(fit({}, {}, { ...series, values: series.values.slice(1) })).rejects.toThrow(
      /same number of values/,
    );
    await expect(
      fit({}, {}, { ...series, values: series.values.map((count) => count / 3) }),
    ).rejects.toThrow(/not photon counts/);
  });
});
