import { expect, test } from "vitest";
import { z } from "zod";
import { oxygenFromLifetime } from "../../src/index.js";
import {
  formatProbe,
  probeFileSchema,
  readCalibration,
  readProbe,
} from "../../src/io/probe/index.js";
import { PROBES } from "../support/probes.js";
import { textSource } from "../support/text.js";

const read = (text: string, name = "probe.yaml") => readProbe(textSource(text, name));

test.each(Object.entries(PROBES))(
  "a %s probe survives YAML and the library's JSON",
  async (model, probe) => {
    expect(await read(formatProbe(probe, { name: "a: b\nkq: 1" }))).toEqual({ model, ...probe });
    expect(await read(JSON.stringify(probe), "probe.json")).toEqual({ model, ...probe });
  },
);

test.each([
  "tau0: 637us\nkq: 381",
  "Model: Stern-Volmer\nTau_0: 0,637 ms\nKq: 381 mmHg⁻¹ s⁻¹",
  "τ0 (µs): 637\nk_q: 381 1/(Torr·s)\nnotes:",
  "tau0_us: 637\nkq: 0.000381 / mm Hg / µsec",
  "formatVersion: '1'\ntau0: 6.37e-4 seconds\nkq: 2857.735 kPa^-1 s^-1",
  "tau0: 637 microseconds\nkq (s-1 mmHg-1): 381",
])("%j is the same probe", async (text) => {
  for (const name of ["probe.yaml", "probe.txt"]) {
    expect(oxygenFromLifetime(50e-6, await read(text, name))).toBeCloseTo(48.373, 3);
  }
});

test("a batch of Oxyphor 2P reads 38.8 mmHg at 25 µs", async () => {
  const probe = await read(
    "A1: 131.2028\nt1: 39.00824 us\nA2: 798.5033\nt2: 7.1386 us\ny0: -54.4111",
  );
  expect(oxygenFromLifetime(25e-6, probe)).toBeCloseTo(38.8, 1);
});

test.each([
  ["tau0: 637\nkq: 381", /probe\.yaml: .*tau0 as 637.*with its unit/],
  ["tau0: 637 s\nkq: 381", /tau0 as "637 s".*below 1 s/],
  ["tau0: 1,250 ms\nkq: 381", /ambiguous/],
  ["tau0: 637us", /lacks kq/],
  ["tau0: 637us\nkq: 0.24 /mmHg", /kq as .*mmHg s/],
  ["tau0: 637us\nkq: -381", /above 0/],
  ["tua0: 637us\nkq: 381", /unknown key, tua0.*nearest valid key is tau0/],
  ["tau0: 637us\nTau0: 1us\nkq: 381", /twice/],
  ["model: cubic", /linear or two-site/],
  ["formatVersion: 3\nshape: new", /formatVersion 3/],
  ["tau0: 70us\nfraction: 80\nkq1: 900\nkq2: 70", /fraction as 80.*at most 1/],
  [
    "points:\n- {po2: 0, lifetime: 9us}\n- {po2: 5, lifetme: 8us}",
    /points\[2\]\.lifetme.*lifetime/,
  ],
  ["points:\n- {po2: 0, lifetime: 9us}\n- {po2: 5, lifetime: 9us}", /must fall/],
  ["- 1", /a set of keys/],
])("%j is refused", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test.each([
  "po2_mmhg,lifetime_us\n0,100\n40,42.5\n",
  "Batch 7\n\nLifetime [µs];pO₂ (Torr);T (°C)\n42,5;40;37\n;;\n100;0;37\n",
  "pO2\ttau\n0\t0.1 ms\n40 mmHg\t42.5 us\n",
  "pO2,lifetime\nmmHg,(ns)\n0,100000\n40,42500\n",
])("the table %j is read", async (text) => {
  const points = [
    { po2MmHg: 0, lifetimeSeconds: 100e-6 },
    { po2MmHg: 40, lifetimeSeconds: 42.5e-6 },
  ];
  const temperatureCelsius = text.includes("°C") ? 37 : undefined;
  expect(await read(text, "probe.csv")).toEqual({ model: "table", points, temperatureCelsius });
});

test("kilopascals and errors are converted", async () => {
  const [point] = await readCalibration(
    textSource("po2 (kPa),lifetime_us,lifetime_se_ns\n101.325,5,20"),
  );
  expect(point).toEqual({
    po2MmHg: expect.closeTo(760, 9),
    lifetimeSeconds: 5e-6,
    lifetimeSdSeconds: 20e-9,
  });
});

test.each([
  ["po2,lifetime\n0,100\n40,42", /"lifetime" names no unit/],
  ["O2 (%),lifetime (us)\n0,100\n21,42", /is in "%"/],
  ["po2,lifetime (us)\n0,100\n40,", /Line 3 has no lifetime/],
  ["po2,lifetime (s)\n0,100\n40,42", /Line 2 has the lifetime "100"/],
  ["po2,phase\n0,100\n40,42", /No column is headed like "lifetime/],
  ["po2,tau_us,lifetime_us\n0,100,100\n40,42,42", /same quantity/],
])("the table %j is refused", async (text, message) => {
  await expect(read(text, "probe.csv")).rejects.toThrow(message);
});

test("temperatures and a protocol survive YAML and the library's JSON", async () => {
  const probe = {
    model: "by-temperature",
    calibrations: [
      { ...PROBES.power, temperatureCelsius: 23 },
      { ...PROBES.table, temperatureCelsius: 37 },
    ],
    fitAfterPulseSeconds: 5e-6,
    weighting: "equal",
    frequencyHz: 5000,
  } as const;
  expect(await read(formatProbe(probe))).toEqual(probe);
  expect(await read(JSON.stringify(probe), "probe.json")).toEqual(probe);
});

test("only a probe that needs the second format is written in it", () => {
  const extras = [{}, { weighting: "equal" }, { temperatureCelsius: 37 }, PROBES.power] as const;
  const texts = extras.map((extra) => formatProbe({ ...PROBES.linear, ...extra }));
  expect(texts.map((text) => /^formatVersion: (\d)/.exec(text)?.[1])).toEqual(["1", "2", "2", "2"]);
});

test.each([
  "temperature: 37",
  "Temperature (°C): 37",
  "temp: 310.15 K",
  "temperature_c: 37",
  "temperature: 98.6°F",
])("%j is 37 °C", async (line) => {
  const probe = await read(`tau0: 60us\nkq: 300\nFit_from: 5 µs\n${line}`);
  expect(probe).toMatchObject({ temperatureCelsius: 37, fitAfterPulseSeconds: 5e-6 });
});

test.each([
  ["calibrations:\n- {tau0: 9us, kq: 1}", /calibration 1 lacks temperature/],
  [
    "calibrations:\n- {temp: 9, tau0: 9us, kq: 1}\n- {temp: 9, tau0: 8us, kq: 1}",
    /two calibrations at 9 °C/,
  ],
  ["kq: 3\ncalibrations:\n- {temp: 9, tau0: 9us, kq: 1}", /unknown key, kq/],
  ["calibrations:\n- {temp: 9, tau0: 9us, kq: 1, weighting: equal}", /unknown key, weighting/],
  ["tau0: 9us\nkq: 1\nfit-from: 5", /fit-from as 5.*with its unit/],
  ["tau0: 9us\nkq: 1\ntemperature: 310", /temperature as 310/],
  ["tau0: 9us\nkq: 1\nweighting: none", /noise or equal/],
])("%j is refused too", async (text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});

test.each([
  "po2,phase (deg),phase sd (deg),T (K)\n0,55,1,310.15",
  "po2_mmhg,phase_deg,phase_se_deg,temperature_c\n0,55,1,37",
  "po2;Phase;sd;Temp\n0;55°;1°;37 °C",
  "po2,phase,sd,temperature\nmmHg,°,°,F\n0,55,1,98.6",
])("the phases of %j become lifetimes", async (text) => {
  const options = { frequencyHz: 5000 / Math.PI, phaseOffsetDegrees: 10 };
  expect(await readCalibration(textSource(text), options)).toEqual([
    {
      po2MmHg: 0,
      lifetimeSeconds: expect.closeTo(1e-4, 12),
      lifetimeSdSeconds: expect.closeTo((2e-4 * Math.PI) / 180, 12),
      temperatureCelsius: 37,
    },
  ]);
});

test("a time, or a temperature in words, is no temperature", async () => {
  const [point] = await readCalibration(textSource("t,po2,tau (us),temperature\n5,0,9,room"));
  expect(point).toEqual({ po2MmHg: 0, lifetimeSeconds: 9e-6 });
});

test("editors get a schema for each model", () => {
  expect(z.toJSONSchema(probeFileSchema()).anyOf).toHaveLength(6);
});

test("one µ in UTF-8 is read, however much English a file's comments have", async () => {
  const text =
    "# The calibration of the probe in the morning, and in the evening\ntau0: 637 µs\nkq: 381";
  expect(await readProbe(textSource(text, "probe.yaml"))).toMatchObject({ tau0Seconds: 637e-6 });
});
