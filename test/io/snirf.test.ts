import { describe, expect, it } from "vitest";
import { remarksOf } from "../../src/core/finding.js";
import { hdf5Reader, writeHdf5 } from "../../src/io/hdf5/file.js";
import { encodeSnirf, readCurves, readCurveSeries, sourceFromBytes } from "../../src/io/index.js";

const open = (bytes: Uint8Array) => sourceFromBytes("a.snirf", bytes);

/** A file of one pair and three gates at each wavelength, as another program might write it. */
async function recording({ wavelengths = [690], dataType = 201, rows = [[1, 2, 3]], fields = {} }) {
  const channels = wavelengths.flatMap((_, colour) => [1, 2, 3].map((gate) => [colour + 1, gate]));
  const entries: Record<string, object> = {
    "metaDataTags/LengthUnit": { data: ["cm"], dtype: "S8" },
    "metaDataTags/TimeUnit": { data: "ps", dtype: "S2" },
    "probe/wavelengths": { data: Float64Array.from(wavelengths) },
    "probe/timeDelays": { data: Float32Array.of(100, 300, 500) },
    "probe/timeDelayWidths": { data: 200, dtype: "<d" },
    "probe/sourcePos3D": { data: Float64Array.of(1, 2, 0), shape: [1, 3] },
    "probe/detectorPos3D": { data: Float64Array.of(3, 2, 0) },
    "data1/dataTimeSeries": {
      data: Float64Array.from(rows.flat()),
      shape: [rows.length, channels.length],
    },
    ...fields,
  };
  for (const [column, [wavelengthIndex, dataTypeIndex]] of channels.entries()) {
    const list = { sourceIndex: 1, detectorIndex: 1, wavelengthIndex, dataType, dataTypeIndex };
    for (const [name, value] of Object.entries(list)) {
      entries[`data1/measurementList${column + 1}/${name}`] ??= { data: Float64Array.of(value) };
    }
  }
  const bytes = await writeHdf5([
    (root) => {
      for (const [path, entry] of Object.entries(entries)) {
        const names = ["nirs", ...path.split("/")];
        const name = names.pop();
        const parent = names.reduce(
          (group, part) => group.get(part) ?? group.create_group(part),
          root,
        );
        if (entry) parent.create_dataset({ name, ...entry });
      }
    },
  ]);
  return open(bytes);
}

describe("reading SNIRF", () => {
  it("takes one detector, float indices and fixed-length strings", async () => {
    expect(await readCurves(await recording({}))).toEqual({
      timesNs: Float64Array.of(0.1, 0.3, 0.5),
      gateNs: Float64Array.of(0.2, 0.2, 0.2),
      pairs: [{ source: 1, detector: 1 }],
      values: Float64Array.of(1, 2, 3),
      wavelengthNm: 690,
      fibres: { sourcesMm: [[10, 20, 0]], detectorsMm: [[30, 20, 0]] },
      ...remarksOf([]),
    });
  });

  it("lists the wavelengths unless one is chosen", async () => {
    const source = await recording({ wavelengths: [690, 830], rows: [[1, 2, 3, 4, 5, 6]] });
    await expect(readCurves(source)).rejects.toThrow(/^a\.snirf: .*690 and 830 nm/);
    await expect(readCurves(source, { wavelengthNm: 750 })).rejects.toThrow(/none at 750/);
    expect([...(await readCurves(source, { wavelengthNm: 830 })).values]).toEqual([4, 5, 6]);
  });

  it("reports the measured wavelength, and is chosen by either", async () => {
    const fields = Object.fromEntries(
      [681, 683, NaN, 0].map((nm, i) => [
        `data1/measurementList${i + 1}/wavelengthActual`,
        { data: nm, dtype: "<d" },
      ]),
    );
    const source = await recording({ wavelengths: [690, 830], rows: [[1, 2, 3, 4, 5, 6]], fields });
    for (const chosen of [
      { wavelengthNm: 690 },
      { wavelengthNm: 682 },
      { wavelengthNm: 685, nominalWavelengthNm: 690 },
    ]) {
      expect(await readCurves(source, chosen)).toMatchObject({
        values: Float64Array.of(1, 2, 3),
        wavelengthNm: 682,
        notes: [expect.stringContaining("690 nm was measured as 681 to 683 nm")],
      });
    }
    expect(await readCurveSeries([source])).toMatchObject([
      { wavelengthNm: 682 },
      { wavelengthNm: 830, notes: [] },
    ]);
  });

  it("sums the chosen acquisitions, and leaves out blanked ones whole", async () => {
    const rows = [1, 10, 100].map((scale) => [scale, 2 * scale, 3 * scale]);
    const source = await recording({ rows: [...rows, [5, NaN, 5]] });
    const sum = async (frames?: object) => [...(await readCurves(source, { frames })).values];
    expect(await sum()).toEqual([111, 222, 333]);
    expect(await sum({ first: 2, last: 3 })).toEqual([110, 220, 330]);
    await expect(sum({ first: 2, last: 9 })).rejects.toThrow(/acquisitions 1 to 4/);
  });

  it("gives the mean over gates of unequal width", async () => {
    const fields = { "probe/timeDelayWidths": { data: Float64Array.of(100, 100, 300) } };
    expect([...(await readCurves(await recording({ fields }))).values]).toEqual(
      [1, 2, 1].map((mean) => expect.closeTo(mean, 12)),
    );
  });

  it("refuses a damaged heap of strings, on which HDF5 itself never returns", async () => {
    const source = await recording({ fields: { "metaDataTags/TimeUnit": { data: "ps" } } });
    const bytes = Buffer.from(await source.read(0, source.size));
    bytes[bytes.indexOf("GCOL") + 24] = 200;
    await expect(readCurves(open(bytes))).rejects.toThrow(/^a\.snirf: The file is damaged/);
  });

  it.each([
    [{ dataType: 1 }, /continuous-wave amplitude \(data type 1\)/],
    [{ dataType: 301 }, /time-domain moments \(data type 301\)/],
    [{ fields: { "probe/timeDelays": undefined } }, /timeDelays is missing/],
    [{ fields: { "metaDataTags/TimeUnit": { data: "s" } } }, /gate at 100 s/],
    [{ fields: { "data1/measurementList2/dataTypeIndex": { data: 7 } } }, /entry 7 of timeDelays/],
    [{ fields: { "data1/measurementList2/dataTypeIndex": { data: 1 } } }, /s1d1 twice/],
    [{ fields: { "data1/measurementList2/sourceIndex": { data: 0 } } }, /count from 1/],
  ])("refuses %j", async (changes, message) => {
    await expect(readCurves(await recording(changes))).rejects.toThrow(message);
  });
});

describe("a SNIRF file as a series", () => {
  const rows = [
    [1, 2, 3, 4, 5, 6],
    [7, NaN, 9, 10, 11, 12],
    [13, 14, 15, 16, 17, 18],
  ];

  it("keeps each acquisition of each wavelength, with its time", async () => {
    const fields = { "data1/time": { data: Float64Array.of(1e12, 5e11) } };
    const source = await recording({ wavelengths: [690, 830], rows, fields });
    expect(await readCurveSeries([source])).toMatchObject([
      { wavelengthNm: 690, values: Float64Array.of(1, 2, 3, 7, NaN, 9, 13, 14, 15) },
      { wavelengthNm: 830, timesS: Float64Array.of(1, 1.5, 2) },
    ]);
    const chosen = { wavelengthNm: 830, frames: { first: 2, last: 3 }, intervalSeconds: 4 };
    expect(await readCurveSeries([source], chosen)).toMatchObject([
      {
        firstFrame: 2,
        values: Float64Array.of(10, 11, 12, 16, 17, 18),
        timesS: Float64Array.of(4, 8),
      },
    ]);
  });

  it("takes blocks with the same channels for successive acquisitions", async () => {
    const lists = {
      sourceIndex: [1, 1, 1],
      detectorIndex: [1, 1, 1],
      wavelengthIndex: [1, 1, 1],
      dataType: [201, 201, 201],
      dataTypeIndex: [3, 2, 1],
    };
    const fields = {
      "data2/dataTimeSeries": { data: Float64Array.of(30, 20, 10), shape: [1, 3] },
      ...Object.fromEntries(
        Object.entries(lists).map(([name, data]) => [
          `data2/measurementLists/${name}`,
          { data: Int32Array.from(data) },
        ]),
      ),
    };
    const source = await recording({ fields });
    expect(await readCurveSeries([source])).toMatchObject([
      { values: Float64Array.of(1, 2, 3, 10, 20, 30) },
    ]);
    expect([...(await readCurves(source)).values]).toEqual([11, 22, 33]);
    expect([...(await readCurves(source, { frames: { first: 2, last: 2 } })).values]).toEqual([
      10, 20, 30,
    ]);
  });

  it.each([
    [5, [1, 2, 3, NaN, 20, 30], []],
    [-5, [NaN, 20, 30, 1, 2, 3], []],
    [0, [1, 2, 3, NaN, 20, 30], ["acquisition-times-unordered"]],
  ])("places a block that lacks a channel by its time of %i", async (time, values, codes) => {
    const lists = {
      sourceIndex: 1,
      detectorIndex: 1,
      wavelengthIndex: 1,
      dataType: 201,
      wavelengthActual: 690,
    };
    const fields = {
      "data1/time": { data: Float64Array.of(0) },
      "data2/time": { data: Float64Array.of(time) },
      "data2/dataTimeSeries": { data: Float64Array.of(20, 30), shape: [1, 2] },
      // The delay's index, and the width's.
      "data2/measurementLists/dataTypeIndex": { data: Int32Array.of(2, 1, 3, 1), shape: [2, 2] },
      ...Object.fromEntries(
        Object.entries(lists).map(([name, n]) => [
          `data2/measurementLists/${name}`,
          { data: Int32Array.of(n, n) },
        ]),
      ),
    };
    const [series] = await readCurveSeries([await recording({ fields })]);
    expect(series).toMatchObject({ values: Float64Array.from(values) });
    expect(series.findings.map(({ code }) => code)).toEqual(codes);
  });

  const moments = (row: number[]) =>
    recording({
      dataType: 301,
      rows: [row, row],
      fields: {
        "probe/timeDelays": undefined,
        "probe/momentOrders": { data: Float64Array.of(1, 0, 2) },
        "metaDataTags/TimeUnit": { data: "s" },
      },
    });

  it.each([
    ["s", [1.5e-9, 4000, 2e-19], []],
    ["ps", [1500, 4000, 2e5], ["moments-unit-inferred"]],
  ])("orders moments, and converts them from %s", async (_, row, codes) => {
    const [series] = await readCurveSeries([await moments(row)]);
    expect("moments" in series && [...series.moments.subarray(3)]).toEqual(
      [4000, 1.5, 0.2].map((value) => expect.closeTo(value, 9)),
    );
    expect(series.findings.map(({ code }) => code)).toEqual(codes);
  });

  it("refuses second moments that are not about the mean, and moments for a plain fit", async () => {
    const source = await moments([1500, 4000, 1500 ** 2 + 2e5]);
    await expect(readCurveSeries([source])).rejects.toThrow(/variances about the mean/);
    await expect(readCurves(source)).rejects.toMatchObject({ option: "series" });
  });
});

describe("writing SNIRF", () => {
  const fibres = {
    sourcesMm: [[0, 1.5]],
    detectorsMm: [
      [20, 0],
      [30, 0],
    ],
  };
  const curvesOf = (gates: number) => ({
    timesNs: Float64Array.from({ length: gates }, (_, gate) => (gate + 1) / 100),
    gateNs: new Float64Array(gates).fill(0.01),
    pairs: [
      { source: 1, detector: 2 },
      { source: 1932581, detector: 1 },
    ],
    values: Float64Array.from({ length: 2 * gates }, (_, index) => Math.sin(index) / 3),
  });

  it.each([3, 200, 8200])("keeps every value and index of %i gates", async (gates) => {
    const curves = curvesOf(gates);
    const bytes = await encodeSnirf(curves, { ...fibres, wavelengthNm: 830 });
    const version = await hdf5Reader(open(bytes))((root) => root.get("formatVersion").value);
    expect(version).toBe("1.1");
    expect(await readCurves(open(bytes))).toEqual({
      ...curves,
      fibres,
      wavelengthNm: 830,
      ...remarksOf([]),
    });
  });

  it("refuses more channels than it can write as groups", async () => {
    await expect(encodeSnirf(curvesOf(2 ** 17 + 1), fibres)).rejects.toThrow("Write CSV");
  });

  it("can be stopped, as can reading", async () => {
    const writing = encodeSnirf(curvesOf(8000), { ...fibres, signal: AbortSignal.timeout(0) });
    await expect(writing).rejects.toMatchObject({ name: "TimeoutError" });
    const file = open(await encodeSnirf(curvesOf(3), fibres));
    await expect(readCurves(file, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      name: "AbortError",
    });
  });

  it("stores indices as scalar integers, and delays in seconds", async () => {
    await hdf5Reader(open(await encodeSnirf(curvesOf(3), fibres)))((root) => {
      const index = root.get("nirs/data1/measurementList4/sourceIndex");
      expect([index.shape, index.dtype, index.value]).toEqual([[], "<i", 1932581]);
      expect([...root.get("nirs/probe/timeDelays").value]).toEqual([1e-11, 2e-11, 3e-11]);
    });
  });
});
