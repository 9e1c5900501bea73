import { range } from "d3-array";
import { describe, expect, test } from "vitest";
import { readVolume, sourceFromBytes } from "../../src/io/index.js";
import { codesOf, readAll } from "../support/image-files.js";
import { numberedPages, omeModulo, omeXml } from "../support/tiff.js";

const sizes = (z: number, c: number, t: number, order = "XYCZT") =>
  `DimensionOrder="${order}" SizeZ="${z}" SizeC="${c}" SizeT="${t}"`;
const ome = (pages: number, pixels: string, inside = "<TiffData/>", after = "") =>
  numberedPages(pages, { description: omeXml(pixels, inside, after) });
const folded = (size: number, attributes: string, labels: unknown[] = [], pages = size) =>
  ome(pages, sizes(1, 1, size), "<TiffData/>", omeModulo(attributes, labels));
/** A block for each page, with the channels running fastest. */
const blocks = (pages: number, channels: number, from = 0) =>
  range(pages).map(
    (page) =>
      `<TiffData IFD="${page}" FirstC="${from + (page % channels)}" FirstT="${from + Math.floor(page / channels)}"/>`,
  );
const near = (values: number[]) => values.map((value) => expect.closeTo(value, 2));

describe("a modulo axis", () => {
  test.each([
    ['Unit="degree"', [15, 100, 250], [15, 100, 250], []],
    ['Unit="deg" Start="0" Step="120" End="240"', [], [0, 120, 240], []],
    ['Unit="°" Start="360" Step="-180" End="0"', [], [360, 180, 0], []],
    ['Unit="radian"', [0, 2.0944, 4.18879], [0, 120, 240], []],
    ["", ["10°", " 20 ° ", "3e1°"], [10, 20, 30], []],
    ["", [15, 135, 255], [15, 135, 255], ["phases-taken-as-degrees"]],
    ['Unit="deg" Start="0" Step="120" End="360"', [], [0, 120, 240], ["modulo-end-excluded"]],
    ['Start="0" End="2"', [], undefined, []],
    ['Unit="degree"', ["first", "second", "third"], undefined, []],
    ['Unit="grad"', [0, 100, 200], undefined, ["modulo-unit-unknown"]],
    ["", [0, 2.1, 4.2], undefined, ["modulo-unit-unknown"]],
  ])("of phases with %j and the labels %j", async (attributes, labels, degrees, codes) => {
    const series = await readAll(folded(15, `Type="phase" ${attributes}`, labels));
    expect([series.points, series.frames, codesOf(series)]).toEqual([5, 3, codes]);
    expect(series.timing?.phasesDegrees).toEqual(degrees && near(degrees));
  });

  test.each([
    ['Unit="ps" Step="48.8281" End="12451.2"', 256, 48.828125e-12],
    ['Unit="ps" Step="49" End="12451.17"', 256, 48.828125e-12],
    ['Unit="ps" Step="48.828125" End="12451"', 256, 48.828125e-12],
    ['Unit="ns" Step="0.012" End="12.48779"', 1024, 12.5e-9 / 1024],
    ['Unit="µs" Step="2" End="18"', 10, 2e-6],
  ])("of bins with %s has %i of them", async (attributes, bins, seconds) => {
    const series = await readAll(folded(2 * bins, `Type="lifetime" Start="0" ${attributes}`));
    expect([series.points, series.frames, series.warnings]).toEqual([2, bins, []]);
    expect(series.timing!.binWidthSeconds! / seconds).toBeCloseTo(1, 4);
  });

  test.each([
    ["", [0, 1, 4], [0, 1e-9, 4e-9]],
    ['Start="2" End="4"', [], [2e-9, 3e-9, 4e-9]],
    ['TypeDescription="Gated"', [0, 1, 2], [0, 1e-9, 2e-9]],
  ])("of gates with %j and the labels %j", async (attributes, labels, gateTimesSeconds) => {
    const { timing } = await readAll(folded(3, `Type="lifetime" Unit="ns" ${attributes}`, labels));
    expect(timing).toEqual({ gateTimesSeconds });
  });

  test("is read with prefixes, entities and comments, and without a drawing's labels", async () => {
    const after = `${omeModulo('Type="phase" Unit="&#176;"', [0, "<![CDATA[90]]>", "<!-- <Label>1</Label> -->180"])}<ROI><Label Text="a > b"/></ROI>`;
    const description = omeXml(sizes(1, 1, 12), "<TiffData/>", after)
      .replaceAll(/<(\/?)(?=[A-Z])/g, "<$1o:")
      .replace("<o:OME", '<o:OME xmlns:o="x"');
    expect(await readAll(numberedPages(12, { description }))).toMatchObject({
      points: 4,
      timing: { phasesDegrees: [0, 90, 180] },
    });
  });

  test("that does not fit its planes or a flag is named", async () => {
    const phases = (size: number) =>
      folded(size, 'Type="phase" Unit="deg"', [0, 45, 90, 135, 180, 225]);
    const [unfit, split] = [
      await readAll(phases(8)),
      await readAll(phases(6), { framesPerPoint: 3 }),
    ];
    expect([unfit.frames, unfit.timing, codesOf(unfit)]).toEqual([
      8,
      undefined,
      ["modulo-mismatch"],
    ]);
    expect([split.timing, codesOf(split)]).toEqual([undefined, ["frames-overridden"]]);
  });
});

describe("planes", () => {
  const twoCameras = { values: [1, 3, 5, 7], frames: 4 };

  test.each([
    ["TiffData", blocks(8, 2).join("")],
    [
      "Plane",
      `<TiffData/>${range(8)
        .map((i) => `<Plane TheC="${i % 2}" TheT="${i >> 1}"/>`)
        .join("")}`,
    ],
  ])("give the channels, by %s", async (_, inside) => {
    const file = ome(8, sizes(1, 1, 4), inside);
    await expect(readAll(file)).rejects.toThrow("2 channels");
    const series = await readAll(file, { channel: 2 });
    expect([series, codesOf(series)]).toMatchObject([twoCameras, ["planes-outnumber-header"]]);
  });

  test("that the description omits go by Micro-Manager's indices, or earn a warning", async () => {
    const description = omeXml(sizes(1, 1, 4), "<TiffData/>");
    const tags = (page: number) => ({
      51123: `{"FrameIndex":${page >> 1},"ChannelIndex":${page % 2}}`,
    });
    expect(await readAll(numberedPages(8, { description, tags }), { channel: 2 })).toMatchObject(
      twoCameras,
    );
    expect((await readAll(numberedPages(8, { description }))).warnings).toEqual([
      expect.stringContaining("only 4 of its 8 pages"),
    ]);
  });

  test("may count from 1", async () => {
    const series = await readAll(ome(8, sizes(1, 2, 4), blocks(8, 2, 1).join("")), { channel: 2 });
    expect(series).toMatchObject({ ...twoCameras, warnings: [] });
  });

  const timed = (times: number[], increment = "") =>
    ome(
      6 * times.length,
      `${sizes(1, 6, times.length)} ${increment}`,
      `<TiffData/>${range(6 * times.length)
        .map((i) => [i % 6, Math.floor(i / 6)])
        .map(
          ([c, t]) => `<Plane TheC="${c}" TheT="${t}" DeltaT="${times[t] + c}" DeltaTUnit="ms"/>`,
        )
        .join("")}`,
    );

  test.each([
    [[500, 1700, 2900], 'TimeIncrement="0.001"', [0, 1.2, 2.4], 1.2, ["plane-times-used"]],
    [[0, 1010, 2000], 'TimeIncrement="1"', [0, 1.01, 2], 1, []],
    [[0, 1000, 9000], "", [0, 1, 9], undefined, []],
    [[0, 0, 0], 'TimeIncrement="2"', undefined, 2, []],
    [[0, 900, 400], 'TimeIncrement="2"', undefined, 2, ["plane-times-unordered"]],
  ])("at %j ms, with %j, time the points", async (times, increment, own, step, codes) => {
    const series = await readAll(timed(times, increment));
    expect([series.pointTimesSeconds, series.pointStepSeconds, codesOf(series)]).toEqual([
      own,
      step,
      codes,
    ]);
  });

  test("of another size than the header's are named", async () => {
    const series = await readAll(ome(3, `${sizes(1, 1, 3)} SizeX="2" SizeY="2"`));
    expect(codesOf(series)).toEqual(["frame-size-contradicted"]);
  });
});

describe("a run that stopped early", () => {
  const phases = 'Type="phase" Unit="deg" Start="0" Step="60" End="300"';

  test.each([
    ["between points", ome(18, sizes(1, 6, 20), blocks(18, 6).join("")), {}],
    ["within a point", ome(20, sizes(1, 6, 20), blocks(20, 6).join("")), {}],
    [
      "with times faster than the order says",
      ome(20, sizes(1, 6, 20, "XYTZC"), blocks(20, 6).join("")),
      { framesPerPoint: 6 },
    ],
    ["before its listed pages", ome(23, sizes(1, 6, 20), blocks(120, 6).join("")), {}],
    ["with one block", ome(20, sizes(1, 6, 20)), {}],
    ["within a modulo axis", folded(120, phases, [], 22), {}],
    ["as a plain run of frames", ome(22, sizes(1, 1, 120)), { framesPerPoint: 6 }],
  ])("%s keeps its whole points", async (_, file, options) => {
    const series = await readAll(file, options);
    expect(series).toMatchObject({ points: 3, frames: 6, values: range(18) });
    expect(codesOf(series)).toContain("run-stopped-early");
  });

  test.each([
    ["its first point", folded(120, phases, [], 5), "counts 6 images, but it has pages for 5"],
    ["a frame", ome(18, sizes(1, 6, 3), blocks(18, 6).toSpliced(8, 1).join("")), "do not fill"],
    [
      "a last phase",
      ome(18, sizes(1, 6, 3), blocks(18, 6).toSpliced(11, 1).join("")),
      "do not fill",
    ],
    ["a time", ome(6, sizes(1, 1, 6), blocks(6, 1).toSpliced(2, 1).join("")), "do not fill"],
  ])("is refused if it lacks %s", async (_, file, cause) => {
    await expect(readAll(file)).rejects.toThrow(cause);
  });

  test("is no volume", async () => {
    await expect(readVolume(sourceFromBytes("a.tif", ome(4, sizes(5, 1, 1))))).rejects.toThrow(
      "counts 5",
    );
  });
});

describe("a set of files", () => {
  // Four points of six channels, split within the second point.
  const files = [
    { name: "run_Pos0.ome.tif", first: 0, pages: 8 },
    { name: "run_Pos0_1.ome.tif", first: 8, pages: 16 },
  ];
  const inside = files.map(
    ({ name, first, pages }) =>
      `<TiffData FirstC="${first % 6}" FirstT="${Math.floor(first / 6)}" PlaneCount="${pages}"><UUID FileName="${name}">id${first}</UUID></TiffData>`,
  );
  const whole = omeXml(sizes(1, 6, 4), inside.join(""));
  const binaryOnly = (name: string) => `<OME><BinaryOnly MetadataFile="${name}"/></OME>`;
  const set = (describe: (first: number) => string) =>
    files.map(({ name, first, pages }) =>
      sourceFromBytes(`run/${name}`, numberedPages(pages, { description: describe(first) }, first)),
    );
  const embedded = set((first) => whole.replace('UUID="a"', `UUID="id${first}"`));

  test.each([
    ["each file", embedded],
    ["the first file", set((first) => (first ? binaryOnly(files[0].name) : whole))],
    [
      "a companion",
      [
        ...set(() => binaryOnly("run.companion.ome")),
        sourceFromBytes("run/run.companion.ome", Buffer.from(whole)),
      ],
    ],
    [
      "each file, beside another image",
      [sourceFromBytes("run/dark.tif", numberedPages(1)), ...embedded],
    ],
  ])("is arranged by the description in %s", async (_, sources) => {
    expect(await readAll(sources)).toMatchObject({
      points: 4,
      frames: 6,
      values: range(24),
      warnings: [],
    });
  });

  test("gives one file's whole points, with a warning", async () => {
    const series = await readAll(embedded[1]);
    expect([series.values, codesOf(series)]).toEqual([range(12, 24), ["ome-set-incomplete"]]);
  });
});

test("a description that is not well formed is refused in one line", async () => {
  await expect(readAll(ome(3, sizes(1, 1, 3), "<TiffData>"))).rejects.toThrow(
    /^file: .*OME description is not well-formed XML[^\n]*$/,
  );
});
