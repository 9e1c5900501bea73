import fc from "fast-check";
import { expect, it } from "vitest";
import { LumitauError } from "../../src/core/errors.js";
import {
  encodeSnirf,
  readCalibration,
  readCurves,
  readDecayTable,
  readPositions,
  readProbe,
  readResponse,
  readSetup,
  sourceFromBytes,
} from "../../src/io/index.js";
import { readTextTable } from "../../src/io/table/index.js";
import { buildWorkbook } from "../support/workbook.js";

// For a long pass: FUZZ_RUNS=100000 npx vitest run text-fuzz
const RUNS = Number(process.env.FUZZ_RUNS ?? 300);

const TOKENS = [
  ...",;\t \"'\n\r#%-+.e0[]{}()&*:!|>?\\\0µ".split(""),
  "1e999",
  "nan",
  "sep=",
  "<<: ",
  "__proto__",
  "!!set ",
  "s0d0",
];

/** Files that are cut short, and that have bytes and tokens put in, taken out or replaced. */
function mutants(bytes: Uint8Array) {
  const piece = fc.oneof(
    fc.constantFrom(...TOKENS).map((token) => [...Buffer.from(token)]),
    fc.array(fc.nat(255), { maxLength: 2 }),
  );
  const place = fc.noBias(fc.nat(bytes.length));
  const edit = fc.tuple(place, fc.option(fc.nat(4), { nil: undefined, freq: 2 }), piece);
  return fc
    .tuple(fc.array(edit, { maxLength: 4 }), fc.option(place, { freq: 2 }))
    .map(([edits, end]) => {
      const mutant = [...bytes];
      for (const [at, removed, added] of edits)
        mutant.splice(at, removed ?? added.length, ...added);
      return Uint8Array.from(mutant.slice(0, end ?? undefined));
    });
}

const TABLE = 'Run 3\n# note\nTime (ns);s1d2;s2d1\n0,04;1.250,5;3\n0,08;"7";4e-2\n0,12;;5\n';
const EXPORT = "Title : a\n*BLOCK 1 Decay ( Time[ns] No_of_photons )\n0.0 1\n0.5 20\n1.0 3\n*END\n";
const SETUP = `units: {length: mm, time: ns}
domain: {size: &s [40, 40], spacing: 1, mask: {shape: box, center: [1, 2], size: *s}}
medium:
  mua: 0,01
  musp: 1
  n: 1.4
optodes:
  - [5.5, 0]
`;
const PROBE = `fit-from: 5 us
calibrations:
  - {temperature: 20 C, a: 23.5, p: 1.3, tau0: 52 us, kq: 290}
  - {temperature: 37, points: [{po2: 0, tau: 9us}, {po2: 9, tau: 5us}]}
`;
const curves = {
  timesNs: Float64Array.of(1, 2),
  pairs: [{ source: 1, detector: 1 }],
  values: Float64Array.of(3, 4),
};
const snirf = await encodeSnirf(curves, { sourcesMm: [[0, 1]], detectorsMm: [[9, 1]] });
const noMap = async (path: string) => sourceFromBytes(path, new Uint8Array());

it.each([
  ["curves", TABLE, (source) => readCurves(source, { binTimes: "start" })],
  ["a response", EXPORT, readResponse],
  [
    "a workbook",
    buildWorkbook({
      a: [
        ["t_us", "a"],
        [1, 9],
        [2, 5],
      ],
    }),
    readDecayTable,
  ],
  ["decays", "t_us,a,b\n1,9,8\n2,5,4\n", readDecayTable],
  [
    "a manifest",
    'Study\nstack,animal\n"a, b.tif",3\nc.tif,4\n',
    (source) => readTextTable(source, { keys: ["stack"] }),
  ],
  ["positions", "name,x,y\n,um,um\na,1.5,2\nb,3,4\n", readPositions],
  [
    "phases",
    "po2,phase_deg,sd,T (K)\n0,50,1,310\n40,30°,1,310\n",
    (source) => readCalibration(source, { frequencyHz: 5000 }),
  ],
  ["a probe", PROBE, readProbe],
  ["a setup", SETUP, (source) => readSetup(source, noMap)],
  ["SNIRF", snirf, readCurves],
])("damaged %s give a value or an error that names the file", async (_, sound, read) => {
  const bytes = new Uint8Array(Buffer.from(sound));
  await read(sourceFromBytes("file", bytes));
  const survives = fc.asyncProperty(mutants(bytes), async (mutant) => {
    await read(sourceFromBytes("file", mutant)).catch((error) => {
      if (!(error instanceof LumitauError)) throw error;
      expect(error.message).toMatch(/^file: /);
    });
  });
  await fc.assert(survives, { seed: RUNS, numRuns: RUNS });
});
