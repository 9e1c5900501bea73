// What the corrections of phase stacks leave, how often they fire, and how true the regions' errors are.
import { deviation, mean, range } from "d3-array";
import { estimateOxygen, LumitauError, type Stack } from "../src/index.js";
import {
  digitise,
  renderFaultyStack,
  renderPhaseStack,
  RETINA_LABELS,
  retinaPhantom,
  type Faults,
  type RenderOptions,
} from "../src/lifetime/phantoms/index.js";
import {
  flatScene,
  lifetimeAt,
  OXYGEN,
  regionOf,
  steps,
  waveformFor,
} from "../test/support/phase-stacks.js";
import { table } from "./support/tables.js";

const DARK = 3000;
const OPTIONS = { ...OXYGEN, dark: DARK, phaseOffsetDegrees: 0 };
const SEEDS = { faults: 20, clean: 150, errors: 200 };

const jump = (x: number, y: number) => (frame: number) => (frame < 5 ? { x: 0, y: 0 } : { x, y });
const fading = (share: number) => (frame: number) => (1 - share) ** (frame / 9);

const FAULTS: [string, Faults][] = [
  ["None", {}],
  ["Fading of 2%", { brightness: fading(0.02) }],
  ["Fading of 5%", { brightness: fading(0.05) }],
  ["Fading of 10%", { brightness: fading(0.1) }],
  ["Fading of 30%", { brightness: fading(0.3) }],
  ["A jump of 1 pixel", { shift: jump(1, 0) }],
  ["A jump of half a pixel", { shift: jump(0.5, 0) }],
  ["A jump of 12 and 7 pixels", { shift: jump(12, -7) }],
  ["A drift of 1.5 pixels", { shift: (frame) => ({ x: 0.14 * frame, y: -0.09 * frame }) }],
];

async function faultsTable(): Promise<string> {
  const phantom = retinaPhantom({ width: 300, height: 240 });
  const clean = renderPhaseStack(phantom).data;
  const noises = range(SEEDS.faults).map((seed) =>
    renderPhaseStack(phantom, { snrDb: 20, darkCounts: DARK, seed }),
  );
  const { pixels } = regionOf(phantom, RETINA_LABELS.vein);
  const errorOf = ({ data }: { data: Float32Array }) =>
    mean(pixels, (i) => Math.abs(Math.min(Math.max(data[i], 0), 160) - 35));
  const rows = [];
  for (const [name, faults] of FAULTS) {
    const light = renderFaultyStack(phantom, faults).data;
    const runs = [];
    for (const noisy of noises) {
      const stack = digitise({
        ...noisy,
        data: noisy.data.map((value, i) => value - clean[i] + light[i]),
      });
      const options = { ...OPTIONS, method: "edge" } as const;
      const off = await estimateOxygen(stack, {
        ...options,
        fading: "off",
        align: "off",
        force: true,
      });
      const { po2, corrections } = await estimateOxygen(stack, options);
      runs.push({
        off: errorOf(off.po2),
        on: errorOf(po2),
        fired: corrections.fading ?? corrections.shifts,
      });
    }
    const errors = [mean(runs, (run) => run.off), mean(runs, (run) => run.on)].map((error) =>
      error!.toFixed(2),
    );
    rows.push([name, `${runs.filter((run) => run.fired).length} of ${runs.length}`, ...errors]);
  }
  return table(
    ["Fault", "Runs corrected", "Error, corrections off (mmHg)", "Error, defaults (mmHg)"],
    rows,
  );
}

async function outcome(stack: Stack) {
  try {
    const { notes, warnings } = await estimateOxygen(stack, {
      ...OPTIONS,
      waveform: waveformFor(stack.frames),
    });
    return warnings.length > 0 ? "warned" : notes.length > 0 ? "corrected" : "silent";
  } catch (error) {
    if (error instanceof LumitauError && error.code === "refused") return "refused";
    throw error;
  }
}

const ACQUISITIONS: [string, (frames: number) => RenderOptions & Faults][] = [
  ["Clean", () => ({})],
  ["0° to 360° inclusive", (frames) => ({ phasesDegrees: steps(frames, 360 / (frames - 1)) })],
  ["One frame 20% dim", () => ({ brightness: (frame) => (frame === 2 ? 0.8 : 1) })],
];

async function alarmsTable(): Promise<string> {
  const kinds = ["silent", "corrected", "warned", "refused"];
  const rows = [];
  for (const [name, optionsFor] of ACQUISITIONS) {
    for (const frames of [4, 6, 10, 16]) {
      const outcomes: string[] = [];
      for (let seed = 0; seed < (name === "Clean" ? SEEDS.clean : SEEDS.faults); seed++) {
        const side = 48 + 16 * (seed % 4);
        const stack = renderFaultyStack(retinaPhantom({ width: side, height: side, seed }), {
          phasesDegrees: steps(frames, 360 / frames),
          snrDb: 15 + 5 * (seed % 5),
          noise: (["white", "shot", "correlated"] as const)[seed % 3],
          darkCounts: DARK,
          seed,
          ...optionsFor(frames),
        });
        outcomes.push(await outcome(digitise(stack)));
      }
      const counts = kinds.map((kind) => outcomes.filter((found) => found === kind).length);
      rows.push([name, ...[frames, ...counts].map(String)]);
    }
  }
  return table(["Acquisition", "Frames", "Nothing said", "Corrected", "Warned", "Refused"], rows);
}

const CONDITIONS: [string, RenderOptions & Faults & { calibrated?: true }][] = [
  ["White noise", {}],
  ["Shot noise", { noise: "shot" }],
  ["Correlated noise", { noise: "correlated" }],
  ["Three frames", { phasesDegrees: steps(3, 120) }],
  ["Fading of 20%, corrected", { brightness: fading(0.2) }],
  ["A noisy reference", { calibrated: true }],
];

async function errorsTable(): Promise<string> {
  const phantom = retinaPhantom({ width: 96, height: 80 });
  const regions = [
    regionOf(phantom, RETINA_LABELS.artery, "arteries"),
    regionOf(phantom, RETINA_LABELS.vein, "veins"),
  ];
  const rows = [];
  for (const [name, { calibrated, ...render }] of CONDITIONS) {
    const runs = [];
    for (let seed = 0; seed < SEEDS.errors; seed++) {
      const reference = calibrated && {
        stack: renderPhaseStack(flatScene(30, 32), { snrDb: 20, seed: SEEDS.errors + seed }),
        lifetimeSeconds: lifetimeAt(30),
      };
      const stack = renderFaultyStack(phantom, { ...render, snrDb: 20, seed });
      const result = await estimateOxygen(stack, {
        ...OXYGEN,
        phasesDegrees: render.phasesDegrees,
        regions,
        reference,
        phaseOffsetDegrees: reference ? undefined : 0,
        waveform: waveformFor(render.phasesDegrees?.length),
      });
      const [veins, difference] = [result.regions[1], result.arteriovenous!];
      runs.push([veins.po2MmHg, veins.po2SeMmHg, difference.differenceMmHg, difference.seMmHg]);
    }
    const figures = [
      mean(runs, (run) => run[0]),
      deviation(runs, (run) => run[0]),
      mean(runs, (run) => run[1]),
      deviation(runs, (run) => run[2]),
      mean(runs, (run) => run[3]),
    ];
    rows.push([name, ...figures.map((figure) => figure!.toFixed(2))]);
  }
  return table(
    ["Condition", "Veins, mean", "Scatter", "Stated error", "Difference, scatter", "Stated error"],
    rows,
  );
}

export async function study() {
  const tables = {
    "corrections-faults": await faultsTable(),
    "corrections-alarms": await alarmsTable(),
    "region-errors": await errorsTable(),
  };
  return { tables, figures: {} };
}
