// How shared lifetimes, shares and phasors appear in a job's outputs.
import { range } from "d3-array";
import { formatWithError, paragraph, section, table } from "../../figures/index.js";
import type { Component, DecayModelFit, Mixture } from "../../lifetime/index.js";
import { describeEstimate, displayFor, toMicroseconds } from "./quantity.js";

type Column = readonly [heading: string, cell: (row: Partial<Mixture>) => number | undefined];

/** For `summary.json`. */
export function componentsRecord({ components, response }: DecayModelFit) {
  return {
    components: components?.map(({ lifetimeSeconds, lifetimeSeSeconds, share, shareSe }) => ({
      lifetimeUs: toMicroseconds(lifetimeSeconds),
      lifetimeSeUs: toMicroseconds(lifetimeSeSeconds),
      share,
      shareSe,
    })),
    response,
  };
}

/** For `regions.csv`. One component has none. */
export function mixtureColumns(components = 1): Column[] {
  if (components === 1) return [];
  return [
    ...range(components).flatMap((index): Column[] => [
      [`share_${index + 1}`, (row) => row.shares?.[index]],
      [`share_${index + 1}_se`, (row) => row.shareSes?.[index]],
    ]),
    ["amplitude_lifetime_us", (row) => toMicroseconds(row.amplitudeLifetimeSeconds ?? NaN)],
    ["amplitude_lifetime_se_us", (row) => toMicroseconds(row.amplitudeLifetimeSeSeconds ?? NaN)],
  ];
}

/** For a report's table. */
export function shareColumns(components: readonly Component[] = []) {
  return components.map(
    (_, index) =>
      [
        `Share ${index + 1}`,
        (row: Partial<Mixture>) =>
          formatWithError(row.shares?.[index] ?? NaN, row.shareSes?.[index] ?? NaN),
      ] as const,
  );
}

/** Each one's lifetime and share. */
export const describeComponents = (components: readonly Component[]) =>
  components.map((each) => [
    describeEstimate(displayFor("lifetime", components), each),
    `${formatWithError(100 * each.share, 100 * each.shareSe)}%`,
  ]);

export const componentLines = (components: readonly Component[] = []) =>
  describeComponents(components).map(
    ([lifetime, share], index) => `  Component ${index + 1}: ${lifetime}, ${share} of the photons`,
  );

export function componentsSection(components: readonly Component[] | undefined, where = "") {
  return (
    components &&
    section(
      `Components${where}`,
      table(
        ["Component", "Lifetime", "Share of the photons"],
        describeComponents(components).map((cells, index) => [index + 1, ...cells]),
      ),
      paragraph("Every other lifetime in this report is the mean of these, by their shares."),
    )
  );
}

export function phasorMarker(
  { phaseDegrees = NaN, modulation = NaN }: { phaseDegrees?: number; modulation?: number },
  colour: number,
) {
  const angle = (phaseDegrees * Math.PI) / 180;
  return { x: modulation * Math.cos(angle), y: modulation * Math.sin(angle), colour };
}
