// Both solvers' errors against solutions by separation of variables.
import { renderFigure, type PlotPanel } from "../src/figures/index.js";
import type { Setup, SolverOptions } from "../src/index.js";
import { threeInclusionPhantom } from "../src/tomography/phantoms.js";
import { boxExitance } from "../test/support/exact-curves.js";
import {
  ballErrors,
  boxErrors,
  curveOf,
  simulate,
  solveOnGrid,
  TISSUE,
  type Solve,
} from "../test/support/forward.js";
import { phantomErrors, PHANTOMS } from "../test/support/phantoms.js";
import { inTurn, table } from "./support/tables.js";

interface Errors {
  median: number;
  worst: number;
}

const SPACINGS = [2, 1, 0.5, 0.25];
const SUBSTEPS = [1, 4, 16, 64];

const square = (spacing: number): Setup => ({
  ...threeInclusionPhantom({ spacing }),
  medium: TISSUE,
});

const slab = (spacing: number): Setup => ({
  ...square(spacing),
  domain: { size: [50, 50, 24], spacing },
  optodes: [
    [15, 15, 0],
    [35, 15, 0],
    [25, 35, 0],
    [25, 25, 24],
  ],
});

/** The finest grid of each 3D domain would take minutes. */
const DOMAINS: [string, (spacing: number, solve: Solve) => Promise<Errors>, number[]][] = [
  ["Square", (spacing, solve) => boxErrors(square(spacing), solve), SPACINGS],
  ["Disc", (spacing, solve) => ballErrors(2, spacing, { solve }), SPACINGS],
  [
    "Disc of 0.1 mm pixels",
    (spacing, solve) => ballErrors(2, spacing, { pixel: 0.1, solve }),
    SPACINGS,
  ],
  [
    "Disc of 1 mm pixels",
    (spacing, solve) => ballErrors(2, spacing, { pixel: 1, solve }),
    SPACINGS,
  ],
  ["Slab", (spacing, solve) => boxErrors(slab(spacing), solve), SPACINGS.slice(0, 3)],
  ["Sphere", (spacing, solve) => ballErrors(3, spacing, { solve }), SPACINGS.slice(0, 3)],
];

const percent = (share: number) => (100 * share).toFixed(share < 0.01 ? 2 : 1);
const cell = (errors?: Errors) =>
  errors ? `${percent(errors.median)} / ${percent(errors.worst)}` : "";

async function curvePanel(): Promise<PlotPanel> {
  const setup = { ...square(1), time: { step: 0.04, count: 25 } };
  const exitance = boxExitance(setup.domain.size, TISSUE, 0.01);
  const times = Array.from({ length: 100 }, (_, i) => (i + 1) / 100);
  const solved = await inTurn(
    ["exact", "implicit"] as SolverOptions["solver"][],
    async (solver) => {
      const curves = await simulate(setup, { solver, pairs: [{ source: 2, detector: 4 }] });
      return { name: solver, x: curves.timesNs, y: curveOf(curves, 0), style: "points" as const };
    },
  );
  return {
    kind: "plot",
    title: "Fibres 20 mm apart on the square, at 1 mm",
    x: { label: "Time (ns)" },
    y: { label: "Exitance (mm⁻¹ ns⁻¹)" },
    series: [
      ...solved,
      {
        name: "true",
        x: times,
        y: times.map((time) => exitance([15, 0], [35, 0], time)),
        colour: "#666666",
      },
    ],
  };
}

export async function study() {
  const exact = await inTurn(DOMAINS, async ([name, errorsAt, spacings]) => ({
    name,
    spacings,
    errors: await inTurn(spacings, (spacing) => errorsAt(spacing, solveOnGrid)),
  }));
  const simulated = await inTurn(DOMAINS, async ([name, errorsAt]) => [
    name,
    ...(await inTurn(SPACINGS.slice(0, 2), (spacing) => errorsAt(spacing, simulate))).map(cell),
  ]);
  const phantoms = await inTurn(Object.entries(PHANTOMS), async ([name, inclusions]) => [
    name,
    ...(await phantomErrors(inclusions, SPACINGS.slice(0, 2))).map(cell),
  ]);
  const implicit = await inTurn([1, 0.5], async (spacing) => {
    const errors = await inTurn(SUBSTEPS, (substeps) =>
      boxErrors(square(spacing), (setup) => simulate(setup, { solver: "implicit", substeps })),
    );
    return [`${spacing} mm`, ...errors.map(cell)];
  });
  const convergence: PlotPanel = {
    kind: "plot",
    title: "The grid's worst curve, uncorrected",
    x: { label: "Spacing (mm)", log: true },
    y: { label: "Error (% of the peak)", log: true },
    series: exact
      .filter(({ name }) => !name.includes("pixels"))
      .map(({ name, spacings, errors }) => ({
        name,
        x: spacings,
        y: errors.map(({ worst }) => 100 * worst),
        style: "line-points",
      })),
  };
  return {
    tables: {
      "forward-exact": table(
        ["Domain", ...SPACINGS.map((spacing) => `${spacing} mm`)],
        exact.map(({ name, errors }) => [name, ...SPACINGS.map((_, i) => cell(errors[i]))]),
      ),
      "forward-simulated": table(
        ["Medium", ...SPACINGS.slice(0, 2).map((spacing) => `${spacing} mm`)],
        [...simulated, ...phantoms],
      ),
      "forward-implicit": table(
        ["Spacing", ...SUBSTEPS.map((count) => `${count} substep${count > 1 ? "s" : ""}`)],
        implicit,
      ),
    },
    figures: {
      "forward-errors": await renderFigure({
        panels: [await curvePanel(), convergence],
        scale: 1.5,
      }),
    },
  };
}
