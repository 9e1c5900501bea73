// Which pixels each row of statistics covers.
import { LumitauError } from "../../core/errors.js";
import type { Region } from "../../core/images.js";
import { option, words } from "../../core/message.js";
import { badOption } from "../bad-option.js";
import type { LifetimeOptions, OxygenMapName, OxygenOptions } from "../options.js";

export interface Selection extends Region {
  kind: "region" | "group";
}

const SIDES = ["arteries", "veins"] as const;
const MAX_NAMES_LISTED = 12;

function namedItems<T extends { name: string }>(
  optionName: string,
  items: readonly T[] = [],
): readonly T[] {
  if (items?.every?.((item) => typeof item?.name === "string")) return items;
  throw badOption(optionName, "malformed", "Give a list in which each entry has a name.");
}

function checkedRegion({ name, pixels }: Region, count: number): Selection {
  const isPixel = (pixel: number, at: number) =>
    Number.isInteger(pixel) && pixel < count && pixel > (at > 0 ? pixels[at - 1] : -1);
  if (!pixels?.every?.(isPixel)) {
    const rule = `must be ascending indices, each once, from 0 to ${count - 1}`;
    throw new LumitauError("invalid-input", `The pixels of region "${name}" ${rule}.`);
  }
  return {
    name,
    kind: "region",
    pixels: pixels instanceof Uint32Array ? pixels : Uint32Array.from(pixels),
  };
}

/** The pixels that are in any of the regions. */
export function union(regions: readonly Region[]): Uint32Array {
  if (regions.length === 1) return regions[0].pixels;
  const all = new Uint32Array(regions.reduce((sum, { pixels }) => sum + pixels.length, 0));
  let at = 0;
  for (const { pixels } of regions) {
    all.set(pixels, at);
    at += pixels.length;
  }
  return all.sort().filter((pixel, index) => pixel !== all[index - 1]);
}

function named(selections: readonly Selection[], name: string, optionName: string): Selection[] {
  const found = selections.filter((selection) => selection.name === name);
  if (found.length > 0) return found;
  const names = selections.slice(0, MAX_NAMES_LISTED).map((selection) => `"${selection.name}"`);
  const more = selections.length > names.length ? ", ..." : "";
  const known =
    names.length > 0
      ? `There are ${names.join(", ")}${more}.`
      : words`Give ${option("regions")} too.`;
  throw new LumitauError(
    "invalid-input",
    words`${option(optionName)} names "${name}", but no region has that name. ${known}`,
  );
}

/** The regions, then the groups, in an image of `count` pixels. */
export function selections(
  options: LifetimeOptions<OxygenMapName> & Pick<OxygenOptions, "arteriovenous">,
  count: number,
): Selection[] {
  const regions = namedItems("regions", options.regions).map((region) =>
    checkedRegion(region, count),
  );
  const groups = namedItems("groups", options.groups).map(
    ({ name, regions: members }): Selection => {
      if (!Array.isArray(members) || members.length === 0) {
        throw badOption(
          "groups",
          `without regions for ${name}`,
          "List the names of each group's regions.",
        );
      }
      // A group that is one side of the difference may have been made for it.
      const side = SIDES.find((key) => options.arteriovenous?.[key] === name && name === key);
      const optionName = side ? `arteriovenous.${side}` : "groups";
      const pixels = union(members.flatMap((member: string) => named(regions, member, optionName)));
      return { name, kind: "group", pixels };
    },
  );
  return [...regions, ...groups];
}

/** The two sides of the arteriovenous difference, if there are both. */
export function vessels(all: readonly Selection[], chosen: OxygenOptions["arteriovenous"]) {
  const side = (start: RegExp, key: "arteries" | "veins") => {
    if (chosen) return named(all, String(chosen[key]), `arteriovenous.${key}`);
    const found = all.filter((selection) => start.test(selection.name));
    // Whoever made a group of arteries has said which they are.
    const groups = found.filter(({ kind }) => kind === "group");
    return groups.length > 0 ? groups : found;
  };
  const arteries = side(/^arter/i, "arteries");
  const veins = side(/^ve(in|nu|no)/i, "veins");
  return arteries.length > 0 && veins.length > 0 ? { arteries, veins } : undefined;
}
