import { expect, test } from "vitest";
import { sourceFromBytes } from "../../../src/io/source.js";
import { COMMANDS } from "../../../src/commands/commands.js";
import { openAmong } from "../../../src/commands/open-sources.js";
import { planStudy } from "../../../src/commands/study/plan.js";

const PHASES = { frequency: "1600Hz" };
const PROBED = { ...PHASES, probe: "probe.yaml" };
const DECAY = { "bin-width": "2us" };

async function plan(manifest: string, settings: Record<string, string>) {
  const files = { "lab/study.csv": manifest, "lab/pre/1.tif": "" };
  const open = openAmong(
    Object.entries(files).map(([name, text]) =>
      sourceFromBytes(name, new TextEncoder().encode(text)),
    ),
  );
  const study = await planStudy(
    { command: "oxygen", inputs: [], settings },
    { manifest: "lab/study.csv" },
    open,
  );
  const added = study.rows.map(({ job }) =>
    Object.fromEntries(Object.entries(job.settings).filter(([flag]) => !(flag in settings))),
  );
  return {
    ...study,
    added,
    said: study.findings.map(({ severity, code }) => `${severity} ${code}`),
  };
}

test.each([
  ["waveform", "Square", PHASES, { waveform: "Square" }],
  ["duty (%)", "0,8", { ...PHASES, waveform: "square" }, { duty: "0,8%" }],
  ["blank", "pre.tif", PHASES, { blank: "lab/pre.tif" }],
  ["blank", "pre", DECAY, { blank: "lab/pre" }],
  ["temperature (°C)", "36,5", PROBED, { temperature: "36,5°C" }],
  ["temperature", "37C", PROBED, { temperature: "37C" }],
  ["points", "places.csv", DECAY, { points: "lab/places.csv" }],
  ["weighting", "equal", DECAY, { weighting: "equal" }],
  ["Fit to (us)", "250", DECAY, { "fit-to": "250us" }],
])("%s: %s is a setting, and a note says so", async (heading, cell, settings, expected) => {
  expect(await plan(`stack;${heading}\na.tif;${cell}`, settings)).toMatchObject({
    added: [expected],
    said: ["note column-now-setting"],
    labelColumns: [heading],
  });
});

test.each([
  ["waveform", "sine", DECAY, []],
  ["duty", "50%", PHASES, []],
  ["weighting", "equal", PHASES, []],
  ["fit-to", "250us", PHASES, []],
  ["temperature (C)", "37", { ...PHASES, tau0: "637us", kq: "381" }, []],
  ["temperature", "37", PROBED, ["note column-stays-label"]],
  ["temperature", "warm", PROBED, ["note column-stays-label"]],
  ["points", "12", DECAY, ["note column-stays-label"]],
  ["lighting", "dim", DECAY, []],
  ["blink", "yes", PHASES, []],
  ["blink", "blinks.csv", PHASES, ["warning column-misspelt"]],
  ["blank", "yes", PHASES, ["note column-stays-label"]],
  ["waveform", "flicker", PHASES, ["note column-stays-label"]],
])("%s: %s stays a label", async (heading, cell, settings, said) => {
  const study = await plan(`stack;${heading}\na.tif;${cell}`, settings);
  expect(study.added).toEqual([{}]);
  expect(study).toMatchObject({ said, rows: [{ labels: [cell] }] });
});

test("each row takes the columns that it has a use for", async () => {
  const manifest = `stack,duty,waveform,bin-width,weighting,blank
    a.tif,30%,square,,equal,
    b.tif,30%,sine,,equal,
    c.tif,30%,square,2us,equal,
    d.csv,,,,,pre.tif`;
  expect((await plan(manifest, PHASES)).added).toEqual([
    { waveform: "square", duty: "30%" },
    { waveform: "sine" },
    { "bin-width": "2us", weighting: "equal" },
    {},
  ]);
});

test("a column with only some sound values sets none, with a warning", async () => {
  const { added, findings } = await plan("stack,waveform\na.tif,sine\nb.tif,triangle", PHASES);
  expect(added).toEqual([{}, {}]);
  expect(findings).toMatchObject([{ severity: "warning", values: { cell: "triangle" } }]);
});

/** The flags that manifests could set in release 0.1.0. This list never grows. */
const FIRST_FLAGS =
  `align arteries axes background beta bin-times bin-width channel colour-map colour-range
  dark dataset delay en-face fading fit-from fit-range force frames frames-per-point
  frequency gate-times gate-width groups interval irf iterations kq line-spacing mask method
  optimizer phase-offset phases pixel-size prior probe reference reference-frames
  reference-lifetime reference-medium region-names regions reverse saturation scale sharpness
  shift skip-frames solver start strength substeps tau0 unknowns veins wavelength weights
  window`.split(/\s+/);

test("every later flag of a batch's command says where it applies", () => {
  const options = COMMANDS.filter(({ manifestColumn }) => manifestColumn).flatMap(({ options }) =>
    Object.values(options),
  );
  const unmarked = options.filter(
    ({ flag, appliesTo }) => !appliesTo && !FIRST_FLAGS.includes(flag),
  );
  expect(unmarked.map(({ flag }) => flag)).toEqual([]);
});
