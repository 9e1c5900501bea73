// What is said of a setup, its maps and its grid.
import type { Catalogue } from "../../core/findings.js";
import { option, words, type Message } from "../../core/message.js";
import { percent } from "../../core/wording.js";
import { pairName, type Pair } from "../curves/types.js";
import { brief, wordLength, type LengthUnit } from "../setup/wording.js";

/** A key of the setup, or the `regions` option. */
export type MapKey = "domain.mask" | "medium.mua" | "medium.musp" | "regions";

export interface MapSize {
  map: MapKey;
  samples: number[];
}

export function describeMap({ map, samples }: MapSize): Message {
  const name = map === "regions" ? option(map) : `The setup's ${map}`;
  return words`${name} has ${samples.join(" × ")} samples`;
}

type Spacings = LengthUnit & { spacingMm: number; wantedSpacingMm: number };

const tooCoarse = (v: Spacings, cause: string) =>
  `The grid's spacing of ${wordLength(v, v.spacingMm)} is too coarse for ${cause}, so the curves' rise is inaccurate. Use a domain.spacing of ${wordLength(v, v.wantedSpacingMm)} or less.`;

const oddEnd = (v: { endNs: number; timeUnit: string }, when: string) =>
  `The curves end ${brief(v.endNs)} ns after the pulse, ${when}. Check that time.step is in ${v.timeUnit}, as units.time says.`;

export const SETUP_MESSAGES = {
  "fibres-moved": (
    v: LengthUnit & { role: string; fibre: number; movedMm: number; count: number },
  ) => {
    const others = v.count > 1 ? `, and ${v.count - 1} more by no more than that` : "";
    return `${v.role} ${v.fibre} was moved ${wordLength(v, v.movedMm)} onto the surface${others}.`;
  },
  "inclusion-outside": (v: { inclusion: number }) =>
    `Inclusion ${v.inclusion} covers none of the domain. Check its center and its size.`,
  "map-repeated": (v: MapSize) => words`${describeMap(v)} in one plane, which is repeated along z.`,
  "map-stretched-unevenly": (v: MapSize) =>
    words`${describeMap(v)}, which are stretched unevenly to cover the domain. Check that its columns are x and its rows are y.`,
  "setup-scattering-implausible": (v: LengthUnit & { muspPerMm: number; likelyUnit?: string }) => {
    const { lengthUnit: unit, lengthUnitMm } = v;
    const cause = v.likelyUnit
      ? `Are the coefficients per ${v.likelyUnit}?`
      : "Check the coefficients' unit.";
    return `medium.musp is ${brief(v.muspPerMm * lengthUnitMm)} per ${unit}, but tissue has about ${brief(lengthUnitMm)} per ${unit}. ${cause} They must be per ${unit}, as units.length says.`;
  },
  "setup-absorption-high": (v: { muaOverMusp: number }) =>
    `medium.mua is ${brief(v.muaOverMusp)} times medium.musp, and the diffusion equation holds only where scattering far outweighs absorption. Check that they are not swapped or in different units.`,
  "grid-coarse-for-pair": (v: Spacings & { pair: Pair; separationMm: number }) =>
    tooCoarse(v, `${pairName(v.pair)}, whose fibres are ${wordLength(v, v.separationMm)} apart`),
  "grid-coarse-for-medium": (v: Spacings & { attenuationMm: number }) =>
    tooCoarse(v, `a medium in which light fades by 1/e in ${wordLength(v, v.attenuationMm)}`),
  "grid-coarse-for-detail": (v: Spacings & { errorShare: number }) =>
    tooCoarse(v, `this medium's detail (an error of about ${percent(v.errorShare)} of a peak)`),
  "curves-end-early": (v: { endNs: number; timeUnit: string }) =>
    oddEnd(v, "before light can reach any detector"),
  "curves-end-late": (v: { endNs: number; timeUnit: string }) =>
    oddEnd(v, "but light lasts a few ns in tissue"),
} satisfies Catalogue;
