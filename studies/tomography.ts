// The tomography paper's studies, and the accuracy of the defaults, on generated phantoms.
import { deviation, mean, range } from "d3-array";
import { renderFigure, type MapPanel, type PlotPanel } from "../src/figures/index.js";
import type { Curves, Iterate, ReconstructOptions, Setup, Volume } from "../src/index.js";
import { threeInclusionPhantom } from "../src/tomography/phantoms.js";
import { simulate, TISSUE } from "../test/support/forward.js";
import {
  COEFFICIENTS,
  errorLeft,
  exactCurves,
  fit,
  nrmse,
  reconstruct,
  truthOf,
  unevenness,
  withMedium,
  withNoise,
  withSpacing,
} from "../test/support/inverse.js";
import { inTurn, table } from "./support/tables.js";

const PHANTOM = threeInclusionPhantom();
/** The paper's first case: absorption is the same everywhere. */
const SCATTERERS = withMedium(PHANTOM, {
  inclusions: [
    { shape: "disc", center: [12, 13], radius: 4.5, musp: 0.65 },
    { shape: "disc", center: [29, 15], radius: 4, musp: 1.6 },
    { shape: "disc", center: [20, 28], radius: 5, musp: 1.3 },
  ],
});
const DISC: Setup = {
  units: PHANTOM.units,
  domain: {
    origin: [-35, -35],
    size: [70, 70],
    spacing: 1.4,
    mask: { shape: "disc", center: [0, 0], radius: 35 },
  },
  medium: {
    mua: 0.005,
    musp: 0.8,
    n: 1.33,
    inclusions: [
      { shape: "disc", center: [12, 10], radius: 7, mua: 0.012 },
      { shape: "disc", center: [-14, -8], radius: 8, musp: 1.3 },
    ],
  },
  optodes: range(16).map((i) => [
    35 * Math.cos((i * Math.PI) / 8),
    35 * Math.sin((i * Math.PI) / 8),
  ]),
  time: { step: 0.08, count: 70 },
};
const SLAB: Setup = {
  units: PHANTOM.units,
  domain: { size: [56, 56, 28], spacing: 2, walls: "closed" },
  medium: {
    mua: 0.008,
    musp: 0.9,
    n: 1.4,
    inclusions: [
      { shape: "sphere", center: [22, 32, 14], radius: 6, mua: 0.024 },
      { shape: "sphere", center: [36, 22, 14], radius: 6, musp: 1.6 },
    ],
  },
  sources: [14, 28, 42].flatMap((x) =>
    [14, 28, 42].flatMap((y) => (x === 28 && y === 28 ? [] : [[x, y, 0]])),
  ),
  detectors: [12, 23, 33, 44].flatMap((x) => [12, 23, 33, 44].map((y) => [x, y, 28])),
  time: { step: 0.06, count: 50 },
};
const AT_SURFACE = withMedium(PHANTOM, {
  inclusions: [
    { shape: "disc", center: [15, 4], radius: 3.5, mua: 0.02 },
    { shape: "disc", center: [36, 22], radius: 4, musp: 1.5 },
  ],
});
const PAPER: ReconstructOptions = { optimizer: "cg", iterations: 100 };
const LABELS = { mua: "μa", musp: "μs′" };

const plain = (setup: Setup) => withMedium(setup, { inclusions: [] });
const percent = (share: number) => (100 * share).toFixed(1);
/** The data come from a finer grid than the images' own. */
const measure = (setup: Setup) =>
  simulate(withSpacing(setup, setup.domain.spacing / (setup.domain.size.length === 2 ? 4 : 2)));

function mapPanel(title: string, { width, height, data }: Volume, key: "mua" | "musp"): MapPanel {
  const [x, y] = [{ label: "x (mm)" }, { label: "y (mm)" }];
  const range = key === "mua" ? ([0.008, 0.021] as const) : ([0.6, 1.65] as const);
  return {
    kind: "map",
    title,
    image: { width, height, data },
    label: `${LABELS[key]} (mm⁻¹)`,
    x,
    y,
    yUp: true,
    range,
  };
}

/** Each method's images of one phantom, and its NRMSE after each step. */
async function compareMethods(phantom: Setup, unknowns: "both" | "musp") {
  const truth = await truthOf(phantom);
  const keys = unknowns === "both" ? COEFFICIENTS : (["musp"] as const);
  const curves = withNoise(await measure(phantom), { photons: 1e6 });
  const methods: [string, ReconstructOptions][] = [
    ["CG, no prior", { ...PAPER, prior: "none" }],
    ["CG with the prior", PAPER],
    ["Default", {}],
  ];
  const runs = await inTurn(methods, async ([name, options]) => {
    const errors: number[][] = [];
    const onIteration = (step: Iterate) => errors.push(keys.map((key) => nrmse(step, truth, key)));
    return {
      name,
      errors,
      result: await reconstruct(plain(phantom), curves, { ...options, unknowns, onIteration }),
    };
  });
  const caseName = unknowns === "both" ? "both unknown" : "μa known to be even";
  return {
    maps: keys.flatMap((key) => [
      mapPanel(
        `Truth, ${caseName}`,
        { ...runs[0].result[key], data: Float32Array.from(truth.medium[key]) },
        key,
      ),
      ...runs.map(({ name, result }) => mapPanel(name, result[key], key)),
    ]),
    plots: keys.map((key, k): PlotPanel => ({
      kind: "plot",
      title: `${LABELS[key]}, ${caseName}`,
      x: { label: "Iteration" },
      y: { label: "NRMSE (%)" },
      series: runs.map(({ name, errors }) => ({
        name,
        x: range(errors.length),
        y: errors.map((step) => 100 * step[k]),
      })),
    })),
    rows: keys.map((key, k) => [
      `${LABELS[key]}, ${caseName}`,
      percent(runs[0].errors[0][k]),
      ...runs.map(({ errors }) => `${percent(errors.at(-1)![k])} (${errors.length - 1} steps)`),
    ]),
  };
}

/** The paper's table: NRMSE of μs′ by measurement error and starting guess, with the prior and without. */
async function errorsAndGuesses(): Promise<string> {
  const [truth, clean] = [await truthOf(SCATTERERS), await measure(SCATTERERS)];
  const guesses = [0.6, 1, 1.6];
  const rows = await inTurn([0, 5, 10], async (noisePercent) => {
    const curves = withNoise(clean, { noisePercent });
    const cells = await inTurn(guesses, async (musp) => {
      const errors = await inTurn(["ggmrf", "none"] as const, async (prior) => {
        const result = await reconstruct(withMedium(plain(SCATTERERS), { musp }), curves, {
          ...PAPER,
          prior,
          unknowns: "musp",
          start: "guess",
        });
        return percent(nrmse(result, truth, "musp"));
      });
      return errors.join(" / ");
    });
    return [`${noisePercent}%`, ...cells];
  });
  return table(["Measurement error", ...guesses.map((musp) => `From μs′ ${musp}`)], rows);
}

async function defaults(): Promise<string> {
  const cases: [string, Setup, number[]][] = [
    ["Three discs", PHANTOM, [1e4, 1e6, 1e8]],
    ["Three discs, 2 mm grid", withSpacing(PHANTOM, 2), [1e6]],
    ["Two discs under the fibres", AT_SURFACE, [1e6]],
    ["Round domain, 70 mm across", DISC, [1e4, 1e6, 1e8]],
    ["Slab, 3D", SLAB, [1e6]],
  ];
  const rows = await inTurn(cases, async ([name, phantom, doses]) => {
    const [truth, clean, homogeneous] = [
      await truthOf(phantom),
      await measure(phantom),
      await measure(plain(phantom)),
    ];
    const { mua, musp } = truth.background;
    const guess = withMedium(plain(phantom), { mua: 1.5 * mua, musp: 0.5 * musp });
    return inTurn(doses, async (photons) => {
      const cells = await inTurn(
        [withNoise(homogeneous, { photons, seed: 2 }), undefined],
        async (reference) => {
          const result = await reconstruct(guess, withNoise(clean, { photons }), { reference });
          const flat = await reconstruct(guess, withNoise(homogeneous, { photons, seed: 3 }), {
            reference,
          });
          return [
            COEFFICIENTS.map((key) => errorLeft(result, truth, key).toFixed(2)).join(" / "),
            COEFFICIENTS.map((key) => percent(unevenness(flat[key], truth.background[key]))).join(
              " / ",
            ),
          ];
        },
      );
      return [
        name,
        photons.toExponential(0).replace("+", ""),
        cells[0][0],
        cells[1][0],
        cells[0][1],
        cells[1][1],
      ];
    });
  });
  return table(
    [
      "Phantom",
      "Photons a curve",
      "Error left, reference",
      "Error left, none",
      "Flat within (%), reference",
      "Flat within (%), none",
    ],
    rows.flat(),
  );
}

async function errorBars(): Promise<string> {
  const setup = {
    ...PHANTOM,
    medium: TISSUE,
    optodes: PHANTOM.optodes?.filter((_, i) => i % 4 === 1),
  };
  const clean = exactCurves(setup);
  const noises: [string, (seed: number) => Curves][] = [
    ...[1e3, 1e4, 1e6].map((photons): [string, (seed: number) => Curves] => [
      `${photons.toLocaleString("en")} photons`,
      (seed) => withNoise(clean, { photons, seed }),
    ]),
    ["10% error", (seed) => withNoise(clean, { noisePercent: 10, seed })],
  ];
  const rows = await inTurn(noises, async ([name, noisy]) => {
    const fits = await inTurn(range(60), async (seed) => (await fit(setup, noisy(seed))).bulk);
    const cells = COEFFICIENTS.flatMap((key) => {
      const errors = fits.map((bulk) => (100 * (bulk[key] - TISSUE[key])) / TISSUE[key]);
      const bar = mean(fits, (bulk) => (100 * bulk[`${key}Error`]) / TISSUE[key]);
      return [mean(errors), deviation(errors), bar].map((value) => value!.toFixed(2));
    });
    return [name, ...cells];
  });
  return table(
    ["Noise", ...COEFFICIENTS.flatMap((key) => [`${LABELS[key]} bias`, "Scatter", "Error bar"])],
    rows,
  );
}

export async function study() {
  const cases = [await compareMethods(SCATTERERS, "musp"), await compareMethods(PHANTOM, "both")];
  return {
    tables: {
      "tomography-methods": table(
        ["Map", "At the start", "CG, no prior", "CG with the prior", "Default"],
        cases.flatMap(({ rows }) => rows),
      ),
      "tomography-guesses": await errorsAndGuesses(),
      "tomography-defaults": await defaults(),
      "tomography-bulk": await errorBars(),
    },
    figures: {
      "tomography-maps": await renderFigure({
        panels: cases.flatMap(({ maps }) => maps),
        columns: 4,
        panelWidth: 170,
        scale: 1,
      }),
      "tomography-convergence": await renderFigure({
        panels: cases.flatMap(({ plots }) => plots),
        panelWidth: 290,
        scale: 1,
      }),
    },
  };
}
