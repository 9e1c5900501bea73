import { range, sum } from "d3-array";
import { describe, expect, test } from "vitest";
import {
  openSeries,
  readCurves,
  readImage,
  readResponse,
  sourceFromBytes,
  type SeriesOptions,
} from "../../src/io/index.js";
import {
  buildFlif,
  buildPhu,
  buildPtu,
  buildSdt,
  buildSpe2,
  buildSpe3,
  FRAME,
  LINE_START,
  LINE_STOP,
  scanEvents,
  T3_TYPES,
  type PtuPlan,
  type ScanPlan,
  type SdtBlock,
  type T3Event,
} from "../support/counter-files.js";

const open = (bytes: Uint8Array, options?: SeriesOptions) =>
  openSeries(sourceFromBytes("file", bytes), options);

async function read(bytes: Uint8Array, options?: SeriesOptions, point = 0) {
  const series = await open(bytes, options);
  const codes = series.findings.map(({ code }) => code);
  return { ...series, codes, values: [...(await series.readPoint(point)).data] };
}

const near = (value: number) =>
  expect.toSatisfy((found: number) => Math.abs(found / value - 1) < 1e-6);

describe("SDT", () => {
  const [width, height, bins] = [8, 3, 16];
  const countAt = (pixel: number, bin: number) => (7 * pixel + 3 * bin) % 11;
  const counts = Uint16Array.from(range(24 * bins), (i) => countAt(i >> 4, i % bins));
  const frames = range(bins).flatMap((bin) => range(24).map((pixel) => countAt(pixel, bin)));
  const image: SdtBlock = { counts, bins, width, height, binWidthSeconds: 5e-11, content: "image" };
  const curve: SdtBlock = { counts: Uint32Array.of(7e4, 5, 3, 1), bins: 4, binWidthSeconds: 1e-9 };

  test.each<Partial<SdtBlock>>([
    {},
    { compressed: true },
    { content: "page" },
    { counts: Uint32Array.from(counts), compressed: true },
  ])("gives an image's bins as frames, case %#", async (variant) => {
    expect(await read(buildSdt([{ ...image, rateHz: 8e7, ...variant }]))).toMatchObject({
      width,
      height,
      values: frames,
      timing: {
        binWidthSeconds: near(5e-11),
        periodSeconds: near(12.5e-9),
        isLastBinPartial: false,
      },
      codes: [],
    });
  });

  test("sums bins, and says that the last has fewer", async () => {
    const { values, timing } = await read(buildSdt([image]), { bins: 6 });
    expect(timing).toMatchObject({ binWidthSeconds: near(15e-11), isLastBinPartial: true });
    expect(values[24 + 5]).toBe(countAt(5, 3) + countAt(5, 4) + countAt(5, 5));
    expect(values.slice(-24)).toEqual(frames.slice(-24));
  });

  test("gives each pixel's photons as a plain image", async () => {
    const { data } = await readImage(sourceFromBytes("survey.sdt", buildSdt([image])));
    expect([...data]).toEqual(
      range(24).map((pixel) => sum(range(bins), (bin) => countAt(pixel, bin))),
    );
  });

  test("reads an image of many bands, and checks its checksum", async () => {
    const large = Uint16Array.from(range(70 * 64 * 128), (i) => (i * i) % 251);
    const block = { ...image, counts: large, width: 70, height: 64, bins: 128, compressed: true };
    const bytes = buildSdt([block]);
    const { data } = await (await open(bytes)).readPoint(0);
    expect(large.every((count, i) => data[(i % 128) * 70 * 64 + (i >> 7)] === count)).toBe(true);
    bytes[bytes.length - 200] ^= 1;
    await expect(read(bytes)).rejects.toThrow("compressed data");
  });

  test("counts routed detectors and blocks of other kinds as channels", async () => {
    const routed = {
      ...image,
      counts: Uint16Array.of(...counts.map(() => 1), ...counts),
      detectors: 2,
    };
    const bytes = buildSdt([{ ...curve, content: "correlation" }, routed, curve]);
    expect((await read(bytes, { channel: 3 })).values).toEqual(frames);
    expect(await read(bytes, { channel: 4 })).toMatchObject({ width: 1, values: [7e4, 5, 3, 1] });
    await expect(open(bytes, { channel: 1 })).rejects.toThrow(/are in channel 2 \(8×3/);
  });

  test("takes a curve for a curve, whatever image size is left in its description", async () => {
    expect(await open(buildSdt([{ ...curve, width: 64, height: 64 }]))).toMatchObject({
      width: 1,
      frames: 4,
    });
  });

  test("prefers the scaler's block, which has its own clock and no laser period", async () => {
    const scaler: SdtBlock = {
      ...image,
      content: "scaler image",
      binWidthSeconds: 2e-6,
      rateHz: 8e7,
    };
    const trace: SdtBlock = { ...curve, content: "trace", binWidthSeconds: 1e-3 };
    const bytes = buildSdt([{ ...image, counts: counts.map((n) => 100 * n) }, trace, scaler]);
    expect(await read(bytes)).toMatchObject({
      channel: 3,
      values: frames,
      timing: { binWidthSeconds: near(2e-6), periodSeconds: undefined },
      codes: ["channels-chosen"],
    });
    expect((await open(bytes, { channel: 2 })).timing?.binWidthSeconds).toEqual(near(1e-3));
  });

  test("chooses a channel only if it has nearly all the photons", async () => {
    const pair = (factor: number) =>
      buildSdt([image, { ...image, counts: counts.map((n) => factor * n) }]);
    const { channel, notes } = await open(pair(20));
    expect(channel).toBe(2);
    expect(notes[0]).toContain(
      `left out channel 1 (8×3 pixels, 16 bins of 0.05 ns, ${sum(counts)} photons)`,
    );
    await expect(open(pair(5))).rejects.toMatchObject({ code: "ambiguous-input" });
  });

  test("gives the pixel size of a square image", async () => {
    const square = {
      ...image,
      counts: counts.subarray(0, 64),
      width: 2,
      height: 2,
      sideMicrometres: 9,
    };
    expect((await open(buildSdt([square]))).pixelSize).toEqual({
      xMicrometres: 4.5,
      yMicrometres: 4.5,
    });
  });

  test.each<[SdtBlock, string]>([
    [{ ...image, width: 5 }, "do not make its image of 5×3"],
    [{ ...image, binWidthSeconds: 0 }, "no width"],
    [{ ...curve, bins: 3 }, "histograms of 3 bins"],
    [{ ...curve, content: "correlation" }, "holds no decay"],
  ])("names the fault of case %#", async (block, fault) => {
    await expect(open(buildSdt([block]))).rejects.toThrow(fault);
  });
});

describe("PTU", () => {
  const [width, height, bins] = [5, 4, 8];
  const TIMING = { binWidthSeconds: 1e-9, periodSeconds: 8e-9 };
  const binsAt = (scan: number, x: number, y: number) =>
    range(1 + ((x + 2 * y) % 3)).map((n) => (scan + x * y + n) % bins);
  const SCAN: ScanPlan = {
    width,
    height,
    scans: 3,
    pixelPulses: 9001,
    photonsAt: (...at) => [
      ...binsAt(...at).map((bin) => ({ channel: 1, bin })),
      { channel: 3, bin: 1 },
    ],
  };
  const framesOf = (scans: number[]) => {
    const values = range(bins * width * height).fill(0);
    for (const scan of scans) {
      for (const pixel of range(width * height)) {
        for (const bin of binsAt(scan, pixel % width, Math.floor(pixel / width)))
          values[bin * width * height + pixel]++;
      }
    }
    return values;
  };
  const fileOf = (events: Iterable<T3Event>, plan?: Partial<PtuPlan>) =>
    buildPtu(events, { width, height, ...TIMING, ...plan });
  const FIRST = { channel: 1 };

  test.each(Object.entries(T3_TYPES))("reads the records of a %s", async (_, type) => {
    const bytes = fileOf(scanEvents(SCAN), { type, tags: { ImgHdr_PixResol: 0.5 } });
    expect(await read(bytes, FIRST)).toMatchObject({
      values: framesOf([0, 1, 2]),
      timing: { ...TIMING, isLastBinPartial: false },
      pixelSize: { xMicrometres: 0.5 },
      codes: ["scans-summed"],
    });
    expect(sum((await read(bytes, { channel: 3 })).values)).toBe(3 * width * height);
    await expect(open(bytes, { channel: 2 })).rejects.toThrow(/channel 1 .*channel 3/);
  });

  test.each<[Partial<ScanPlan>, PtuPlan["tags"]]>([
    [{ frameMarker: "after the scan" }, {}],
    [{ frameMarker: "in the first line" }, {}],
    [{ frameMarker: "in the last line" }, {}],
    [{ frameMarker: "none" }, {}],
    [{ frameMarker: "none" }, { ImgHdr_Frame: undefined }],
    [{ returnLines: 3 }, {}],
    [{ isBidirectional: true }, { ImgHdr_BiDirect: 1n }],
    [{}, { TTResult_NumberOfRecords: 0n }],
  ])("tells scans apart with %o and %o", async (scan, tags) => {
    const bytes = fileOf(scanEvents({ ...SCAN, ...scan }), { tags });
    const { values, points, codes } = await read(bytes, { ...FIRST, scansPerPoint: 1 }, 1);
    expect({ values, points, codes }).toEqual({ values: framesOf([1]), points: 3, codes: [] });
  });

  test("makes a series of scans, in a file of several chunks", async () => {
    const plan = { ...SCAN, scans: 7, pixelPulses: 6e6 };
    const bytes = fileOf(scanEvents(plan), { type: T3_TYPES["HydraHarp 1"] });
    expect(bytes.length).toBeGreaterThan(2 ** 22);
    for (const point of range(3)) {
      expect(await read(bytes, { ...FIRST, scansPerPoint: 2 }, point)).toMatchObject({
        values: framesOf([2 * point, 2 * point + 1]),
        pointStepSeconds: near(2 * height * (width + 3) * 6e6 * 8e-9),
        codes: ["scans-left-over"],
      });
    }
    await expect(open(bytes, { ...FIRST, scansPerPoint: 8 })).rejects.toThrow("holds 7 scans");
  });

  test("leaves out scans that began or ended outside the measurement", async () => {
    const linePulses = (width + 3) * SCAN.pixelPulses;
    const isKept = ({ pulse }: T3Event) => pulse > linePulses && pulse < 9.5 * linePulses;
    expect(await read(fileOf([...scanEvents(SCAN)].filter(isKept)), FIRST)).toMatchObject({
      values: framesOf([1]),
      codes: ["scan-incomplete", "scan-incomplete"],
    });
  });

  test("warns of a lost line", async () => {
    const events = [...scanEvents(SCAN)];
    const lost = events.filter((event) => "markers" in event && event.markers === LINE_START)[5];
    const { codes } = await read(fileOf(events.filter((event) => event !== lost)), FIRST);
    expect(codes).toContain("scans-uneven");
  });

  test("undoes a resonant mirror's sine", async () => {
    const pulseAt = (x: number) =>
      500 * (1 + Math.asin(0.95 * ((2 * x) / width - 1)) / Math.asin(0.95));
    const places = range(width).flatMap((x) => [x + 0.1, x + 0.9]);
    const events = [
      { pulse: 0, markers: LINE_START | FRAME },
      ...places.map((x) => ({ pulse: Math.round(pulseAt(x)), channel: 1, bin: 0 })),
      { pulse: 1000, markers: LINE_STOP },
    ];
    const { values } = await read(
      fileOf(events, { height: 1, tags: { ImgHdr_SinCorrection: 95n } }),
    );
    expect(values.slice(0, width)).toEqual([2, 2, 2, 2, 2]);
  });

  test("takes each line of a line scan as a scan", async () => {
    const tags = { Measurement_SubMode: 2n, ImgHdr_Dimensions: 2n };
    const series = await open(fileOf(scanEvents(SCAN), { tags }), { ...FIRST, scansPerPoint: 4 });
    expect(series).toMatchObject({ width, height: 1, points: 3 });
  });

  test("gives a point's curve, whose last bin the period cuts short", async () => {
    const events = [0, 2, 2, 3].map((bin, i) => ({ pulse: 5000 * i, channel: 2, bin }));
    expect(await read(buildPtu(events, { ...TIMING, periodSeconds: 3.4e-9 }))).toMatchObject({
      values: [1, 0, 2, 1],
      channel: 2,
      timing: { isLastBinPartial: true },
    });
  });

  test.each<[PtuPlan["tags"], string]>([
    [{ TTResultFormat_TTTRRecType: 0x01010204n }, "T2 records"],
    [{ TTResultFormat_TTTRRecType: 0x00010399n }, "unknown type, 0x10399"],
    [{ TTResult_NumberOfRecords: 10n ** 12n }, "cut short"],
    [{ MeasDesc_Resolution: undefined }, "MeasDesc_Resolution of its header is missing"],
    [{ ImgHdr_LineStart: undefined }, "start of a line"],
    [{ ImgHdr_LineStart: 4n }, "mark no line"],
    [{ ImgHdr_PixX: 10n ** 6n }, "the limit is 16384"],
    [{ ImgHdr_PixX: 16000n, ImgHdr_PixY: 16000n }, "2 GiB"],
  ])("names the fault of %o", async (tags, fault) => {
    await expect(read(fileOf(scanEvents(SCAN), { tags }), FIRST)).rejects.toThrow(fault);
  });
});

describe("PHU", () => {
  const curves = [new Uint32Array(6), Uint32Array.of(1, 9, 4, 2, 0, 0)];

  test("gives the histogram that has photons", async () => {
    expect(await read(buildPhu(curves, 1e-9, 2.5e8))).toMatchObject({
      values: [...curves[1]],
      timing: { binWidthSeconds: 1e-9, periodSeconds: 4e-9 },
      codes: ["channels-chosen"],
    });
  });

  test("does not pass on a period that its photons contradict", async () => {
    const { timing, codes } = await read(buildPhu(curves, 1e-9, 5e8), { channel: 2 });
    expect([timing?.periodSeconds, codes]).toEqual([undefined, ["period-contradicted"]]);
  });

  test("serves as a time-of-flight curve or response, at its bins' centres", async () => {
    const named = (name: string) => sourceFromBytes(name, buildPhu(curves, 1e-9, 2.5e8));
    const timesNs = Float64Array.of(0.5, 1.5, 2.5, 3.5).map(Math.fround);
    for (const found of [
      await readResponse(named("irf.phu"), { binTimes: "start" }),
      await readCurves(named("s1d2.phu")),
      await readCurves([named("run/s1d2.phu"), named("run/s1d3.phu")], { binTimes: "start" }),
    ]) {
      expect(found.timesNs.map(Math.fround)).toEqual(timesNs);
      expect([...found.values.subarray(-4)]).toEqual([1, 9, 4, 2]);
    }
  });
});

describe("SPE and FLIF", () => {
  const stack = { data: Uint16Array.from(range(24)), width: 3, height: 2 };
  const gates: Parameters<typeof buildSpe3>[1] = { delaysNs: [100, 130], widthsNs: [5, 8] };
  const inNs = (...times: number[]) => times.map((ns) => near(ns * 1e-9));
  const timing = {
    gateTimesSeconds: inNs(100, 110, 120, 130),
    gateWidthsSeconds: inNs(5, 6, 7, 8),
  };

  test("version 2 has its gates in the header", async () => {
    expect(await read(buildSpe2(stack, gates))).toMatchObject({
      width: 3,
      values: range(24),
      timing,
    });
    expect((await open(buildSpe2(stack))).timing).toBeUndefined();
    expect(await read(buildSpe2(stack, { ...gates, stepMode: 2 }))).toMatchObject({
      timing: undefined,
      codes: ["gates-exponential"],
    });
  });

  test("version 3 has areas of the sensor as channels", async () => {
    const bytes = buildSpe3(
      [stack, { data: Uint16Array.from(range(50, 58)), width: 2, height: 1 }],
      gates,
    );
    expect(await read(bytes, { channel: 2 })).toMatchObject({
      width: 2,
      values: range(50, 58),
      timing,
    });
    await expect(open(bytes)).rejects.toThrow("2 areas");
  });

  test("recorded delays count before the settings, and their repeats are a series", async () => {
    expect(await read(buildSpe3([stack], gates, [7, 9, 7, 9]), {}, 1)).toMatchObject({
      points: 2,
      values: range(12, 24),
      timing: { gateTimesSeconds: inNs(7, 9) },
    });
  });

  test("FLIF has its phases and frequency", async () => {
    expect(await read(buildFlif(stack, [0, 180, 90, 270], 80.652e6))).toMatchObject({
      values: range(24),
      timing: { phasesDegrees: [0, 180, 90, 270], frequencyHz: 80.652e6 },
    });
  });
});
