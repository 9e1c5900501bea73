// Random acquisitions with several imperfections at once, scored against what was simulated.
import { mean, median, range } from "d3-array";
import { seededUniform } from "../../src/core/random.js";
import {
  estimateLifetime,
  estimateOxygen,
  fitBulk,
  fitDecays,
  LumitauError,
  type FlatGeometry,
} from "../../src/index.js";
import { oxygenScene } from "../../src/lifetime/phantoms/index.js";
import { noisyDetector, renderDecayStack } from "./decays.js";
import { counter, NS, RESPONSES } from "./fluorescence.js";
import { PULSES as PULSES_OF_FLIGHT, recordFlight } from "./flight.js";
import { countedDecay, recordPhases, WAVES, type Wave } from "./instruments.js";
import { flatScene, lifetimeAt, OXYGEN, regionOf, steps } from "./phase-stacks.js";

export interface Trial {
  seed: number;
  drawn: object;
  /** Each answer's error, and its stated standard error. None if the run was refused. */
  answers: [number, number][];
  said: string[];
}

function chooser(seed: number) {
  const uniform = seededUniform(seed);
  const pick = <T>(choices: readonly T[]) => choices[Math.floor(uniform() * choices.length)];
  const named = <T>(choices: Record<string, T>) => pick(Object.entries(choices));
  return { pick, named, between: (low: number, high: number) => low + (high - low) * uniform() };
}

async function scored(
  seed: number,
  drawn: object,
  run: () => Promise<Pick<Trial, "answers" | "said">>,
): Promise<Trial> {
  try {
    const { answers, said } = await run();
    return { seed, drawn, answers: answers.flat().every(Number.isFinite) ? answers : [], said };
  } catch (error) {
    if (!(error instanceof LumitauError)) throw error;
    return { seed, drawn, answers: [], said: [error.message] };
  }
}

const WAVEFORMS: Record<string, [Wave, Wave]> = {
  sines: [WAVES.sine, WAVES.sine],
  squares: [WAVES.square(), WAVES.square()],
  "narrow squares": [WAVES.square(0.2), WAVES.square(0.4)],
  "triangle and square": [WAVES.triangle, WAVES.square()],
  "sawtooth and square": [WAVES.sawtooth, WAVES.square(0.4)],
  "lagging and square": [WAVES.lagging, WAVES.square()],
  "lagging and cubed": [WAVES.lagging, WAVES.cubed],
  "clipped and cubed": [WAVES.clipped, WAVES.cubed],
  "flash and square": [WAVES.flash, WAVES.square()],
};

const PHASES: Record<string, number[]> = {
  ...Object.fromEntries(
    [5, 6, 7, 8, 9, 11, 20, 48].map((count) => [count, steps(count, 360 / count)]),
  ),
  "over 270°": steps(10, 30),
  "over 1.2 periods": steps(10, 43),
  shuffled: [3, 9, 0, 6, 11, 2, 8, 5, 1, 10, 4, 7].map((step) => 30 * step),
};

const FADINGS: Record<string, (time: number) => number> = {
  none: () => 1,
  steady: () => 1,
  linear: (time) => 1 - 0.12 * time,
  "two rates": (time) => 0.9 * Math.exp(-0.05 * time) + 0.1 * Math.exp(-5 * time),
  "warming up": (time) => 1 + 0.04 * Math.sqrt(time + 0.05),
};

/** Errors are in mmHg, of an artery and a vein. */
export function phaseTrial(seed: number): Promise<Trial> {
  const { pick, named, between } = chooser(seed);
  const [[waveform, [light, gain]], [phases, phasesDegrees]] = [named(WAVEFORMS), named(PHASES)];
  const [fading, fade] = named(FADINGS);
  const drawn = {
    waveform,
    phases,
    fading,
    flicker: pick([0, 0, 0.002, 0.007, 0.015]),
    offsetDegrees: between(-40, 40),
    counts: pick([300, 3000]),
    vesselPixels: pick([3, 12]),
    tissueShare: pick([0.1, 0.5, 1]),
    hasReference: pick([true, false]),
    hasDark: pick([true, true, false]),
    truths: [between(45, 90), between(10, 40)],
  };
  const { truths, counts, flicker, offsetDegrees } = drawn;
  const scene = oxygenScene(72, 64, (x, y) => {
    const label = [18, 50].findIndex((at) => Math.abs(x - at - y / 9) < drawn.vesselPixels / 2) + 1;
    return {
      mmHg: [25, ...truths][label],
      counts: counts * (label ? 1 : drawn.tissueShare),
      label,
    };
  });
  const instrument = { light, gain, phasesDegrees, offsetDegrees, flicker, darkCounts: 300 };
  const reference = () => ({
    stack: recordPhases(flatScene(30, 40), { ...instrument, seed: seed + 1e6 }),
    lifetimeSeconds: lifetimeAt(30),
  });
  return scored(seed, drawn, async () => {
    const { regions, warnings } = await estimateOxygen(
      recordPhases(scene, { ...instrument, fading: fade, seed }),
      {
        ...OXYGEN,
        phasesDegrees: Number(phases) ? undefined : phasesDegrees,
        dark: drawn.hasDark || drawn.hasReference ? 300 : undefined,
        reference: drawn.hasReference ? reference() : undefined,
        phaseOffsetDegrees: drawn.hasReference ? undefined : offsetDegrees,
        regions: [1, 2].map((label) => regionOf(scene, label)),
      },
    );
    const answers = regions.map((row, i): [number, number] => [
      row.po2MmHg - truths[i],
      row.po2SeMmHg,
    ]);
    return { answers, said: warnings };
  });
}

const during = (from: number, to: number) => (time: number) => Number(time >= from && time < to);

const PULSES: Record<string, ((microseconds: number) => number) | undefined> = {
  flash: undefined,
  "late flash": during(17, 17.5),
  gaussian: (time) => Math.exp(-(((time - 20) / 5) ** 2)),
  triangle: (time) => Math.max(0, 1 - Math.abs(time - 25) / 20),
  ramp: (time) => during(5, 45)(time) * (time - 5),
  drooping: (time) => during(10, 90)(time) * (1 - time / 400),
  "slow to end": (time) => during(4, 24)(time) + Number(time >= 24) * Math.exp((24 - time) / 2.5),
  "two flashes": (time) => during(6, 8)(time) + 0.3 * during(12, 14)(time),
};

/** Errors are in percent, of two lifetimes. */
export function decayTrial(seed: number): Promise<Trial> {
  const { pick, named, between } = chooser(seed);
  const [shape, pulse] = named(PULSES);
  const short = between(15, 45);
  const drawn = {
    shape,
    bins: pick([32, 64, 150, 1024]),
    prompt: pick([0, 0, 0.1, 1]),
    background: pick([0, 0.01, 0.2]),
    photons: pick([20, 300, 5000]),
    isCamera: pick([false, false, true]),
    isTable: pick([false, true]),
    end: pick(["live", "live", "empty", "spike"]),
    lifetimes: [short, short * between(1.1, 2.5)],
  };
  const { bins, lifetimes, isCamera } = drawn;
  const counter = { ...drawn, pulse, binMicroseconds: 400 / bins };
  const live = drawn.end === "live" ? bins : Math.floor(0.85 * bins);
  const side = bins > 500 ? 12 : 24;
  const pixels = drawn.isTable ? side ** 2 / 2 : 1;
  const detector = noisyDetector(seed, isCamera ? { gain: 2.5, readNoise: Math.sqrt(pixels) } : {});
  const curves = lifetimes.map((microseconds) =>
    countedDecay(counter, [[microseconds, 1]]).map((share, bin) => {
      const closing = drawn.end === "spike" && bin === live - 1 ? 2.5 : Number(bin < live);
      return drawn.photons * pixels * share * closing;
    }),
  );
  const decay = { binWidthSeconds: counter.binMicroseconds / 1e6 };
  const halves = [0, 1].map((half) => ({
    name: String(half),
    pixels: Uint32Array.from(range(side ** 2 / 2), (pixel) => pixel + (half * side ** 2) / 2),
  }));
  return scored(seed, drawn, async () => {
    const points = curves.map((curve, i) => ({ name: String(i), values: curve.map(detector) }));
    const stack = () =>
      renderDecayStack(side, side, (_, y) => curves[Number(y >= side / 2)], detector);
    const result = drawn.isTable
      ? await fitDecays(points, { decay })
      : await estimateLifetime(stack(), { decay, regions: halves, method: "ls", workers: 1 });
    const rows = "points" in result ? result.points : result.regions;
    const answers = rows.map((row, i): [number, number] => [
      (1e8 * row.lifetimeSeconds) / lifetimes[i] - 100,
      (1e8 * row.lifetimeSeSeconds) / lifetimes[i],
    ]);
    return { answers, said: result.warnings };
  });
}

const GEOMETRIES: Record<string, Omit<FlatGeometry, "index">> = {
  "one distance": { distancesMm: [25] },
  far: { distancesMm: [40] },
  four: { distancesMm: [12, 20, 28, 36] },
  "slab, in reflection": { distancesMm: [18, 30], thicknessMm: 22 },
  "slab, in transmission": { distancesMm: [0], thicknessMm: 35, transmission: true },
};

/** Errors are in percent, of μa and μs′. */
export function flightTrial(seed: number): Promise<Trial> {
  const { pick, named, between } = chooser(seed);
  const [[shape, pulse], [medium, geometry]] = [named(PULSES_OF_FLIGHT), named(GEOMETRIES)];
  const drawn = {
    shape,
    medium,
    mua: 0.003 * 10 ** between(0, 1),
    musp: between(0.6, 2),
    pulseAtNs: between(0.3, 1.2),
    binNs: pick([0.005, 0.02, 0.06]),
    recordNs: pick([3, 6]),
    photons: pick([1e4, 3e5, 3e6]),
    responsePhotons: pick([2e5, 1e7]),
    background: pick([0, 0.005, 0.05]),
    subtracts: pick(["nothing", "nothing", "background", "background, then clips"] as const),
    leak: pick([0, 0, 0.005, 0.04]),
    leakFlies: pick([true, false]),
    driftNs: pick([0, 0, 0, between(-0.025, 0.025), between(-0.025, 0.025)]),
  };
  return scored(seed, drawn, async () => {
    const { geometry: flat, curves, irf } = recordFlight({ ...geometry, ...drawn, pulse, seed });
    const { bulk, warnings } = await fitBulk(flat, curves, { irf, workers: 1 });
    const answers = (["mua", "musp"] as const).map((key): [number, number] => [
      100 * (bulk[key] / drawn[key] - 1),
      (100 * bulk[`${key}Error`]) / drawn[key],
    ]);
    return { answers, said: warnings };
  });
}

/** Errors are in percent, of each lifetime. Times are in ns, but only their ratios matter. */
export function responseTrial(seed: number): Promise<Trial> {
  const { pick, named, between } = chooser(seed);
  const [pulse] = named(RESPONSES);
  const widthNs = pulse === "flat-topped" ? between(0.3, 1.2) : between(0.1, 0.35);
  const drawn = {
    pulse: pulse as keyof typeof RESPONSES,
    widthNs,
    bins: pick([64, 256, 256, 1024]),
    coverage: pick([1, 0.9]),
    pulseAtNs: pick([1.5, 3, 8]),
    driftNs: widthNs * between(-0.4, 0.4),
    stretch: pick([1, 1, between(0.9, 1.15)]),
    background: pick([0, 0.02, 0.2]),
    prompt: pick([0, 0, 0, 0.03]),
    responsePhotons: pick([2e4, 1e6]),
    responseBinsPerBin: pick([1, 4]),
    lifetimes: pick([[between(0.3, 4)], [between(0.3, 0.8), between(2, 4)]]),
    photons: pick([1e5, 1e6, 1e7]),
    share: between(0.2, 0.7),
    hasPeriod: pick([true, true, false]),
    spoilsEnds: pick([true, false]),
    onDye: pick([false, false, false, true]),
  };
  return scored(seed, drawn, async () => {
    const { lifetimes, photons, share, bins } = drawn;
    const instrument = counter({ ...drawn, seed });
    const values = instrument.record(
      lifetimes.map((ns, i) => [ns, photons * (i === 0 ? share : 1 - share)]),
    );
    if (drawn.spoilsEnds) {
      values.fill(0, 0, bins / 64).fill(0, -bins / 32);
      values[bins - bins / 32 - 1] *= 2;
      values[bins / 64] >>= 1;
    }
    const dye = () => counter({ ...drawn, driftNs: 0, stretch: 1, prompt: 0, seed: seed + 1e4 });
    const { points, components, warnings } = await fitDecays([{ name: "point", values }], {
      decay: { ...instrument.decay, ...(!drawn.hasPeriod && { periodSeconds: undefined }) },
      irf: drawn.onDye ? { values: dye().record([[1, 1e7]]), lifetimeSeconds: NS } : instrument.irf,
      components: lifetimes.length,
    });
    const answers = (components ?? points).map((each, i): [number, number] => [
      100 * (each.lifetimeSeconds / NS / lifetimes[i] - 1),
      (100 * each.lifetimeSeSeconds) / NS / lifetimes[i],
    ]);
    return { answers, said: warnings };
  });
}

/** An answer is wrong if it is off by more than 3.5 stated errors and this allowance. */
export const isWrong = ({ answers }: Trial, allowance: number) =>
  answers.some(([error, stated]) => Math.abs(error) > 3.5 * stated + allowance);

/** Shares of the trials or of their answers, and the answers' median errors. */
export function tally(trials: readonly Trial[], allowance: number) {
  const share = (test: (trial: Trial) => boolean) => mean(trials, (trial) => Number(test(trial)))!;
  const answers = trials.flatMap((trial) => trial.answers);
  return {
    wrong: share((trial) => isWrong(trial, allowance)),
    refused: share((trial) => trial.answers.length === 0),
    warned: share((trial) => trial.answers.length > 0 && trial.said.length > 0),
    covered: mean(answers, ([error, stated]) => Number(Math.abs(error) <= 1.96 * stated))!,
    error: median(answers, ([error]) => Math.abs(error))!,
    stated: median(answers, ([, stated]) => stated)!,
  };
}
