// The figures of a table of point decays.
import { baseName } from "../../core/paths.js";
import { phasorPanel, type DensityPanel, type Figure } from "../../figures/index.js";
import type { DecayFits } from "../../lifetime/decays/index.js";
import { phasorMarker } from "./components.js";
import { TITLES } from "./describe.js";
import type { ShownFit } from "./fit-figure.js";
import { valueOf, type Display, type Quantity } from "./quantity.js";
import type { PlacedDecays } from "./results.js";

const MAX_NAMED_POINTS = 24;

/** A table's decays with their fits. */
export interface FittedTable extends Omit<DecayFits, "notes" | "warnings">, PlacedDecays {
  path: string;
  quantity: Quantity;
  settings: object;
}

export function pointFit({ points, decays }: FittedTable, point: number): ShownFit {
  return { ...points[point], values: decays[point].values };
}

/** Each point's value. Named points stand at 0, 1 and so on, and numbered ones from 1. */
export function pointsFigure(display: Display, { path, points }: FittedTable): Figure {
  const values = points.map((point) => valueOf(display, point));
  const named = points.length <= MAX_NAMED_POINTS;
  const series = {
    x: points.map((_, index) => (named ? index : index + 1)),
    y: values.map(([value]) => value),
    error: values.map(([, error]) => error),
    style: "points" as const,
  };
  const x = { label: "Point", categories: named ? points.map(({ name }) => name) : undefined };
  return {
    title: TITLES[display.quantity],
    subtitle: `${baseName(path)} · bars are one standard error`,
    panels: [{ kind: "plot", x, y: { label: display.label }, series: [series] }],
  };
}

export async function pointPhasors({
  points,
  frequencyHz,
}: FittedTable): Promise<DensityPanel | undefined> {
  const known = points.filter(({ modulation = NaN }) => Number.isFinite(modulation));
  if (frequencyHz === undefined || known.length === 0) return undefined;
  const [phase, modulation] = (["phaseDegrees", "modulation"] as const).map((key) => ({
    data: Float32Array.from(known, (point) => point[key] ?? NaN),
    width: known.length,
    height: 1,
  }));
  const marked = known.length <= MAX_NAMED_POINTS ? known : [];
  const panel = await phasorPanel(phase, modulation, marked.map(phasorMarker));
  return { ...panel, countLabel: "Points" };
}
