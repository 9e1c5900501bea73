// From parsed settings to the library's options, as far as that needs no file.
import { LumitauError } from "../../core/errors.js";
import { option, words, type Message } from "../../core/message.js";
import { checkAcquisition } from "../../lifetime/check.js";
import type { DecayOptions, OxygenOptions, RegionGroup } from "../../lifetime/index.js";
import { smoothingSettings } from "../../lifetime/smoothing/settings.js";
import { isDecayTable, mayStateTiming } from "./input-kind.js";
import type { OxygenValues } from "./options.js";
import type { Quantity } from "../../reports/oxygen/quantity.js";

type Key = keyof OxygenValues;

/** The library's options for either command. With a probe, the result has pO2. */
export type LibraryOptions = Omit<OxygenOptions, "probe" | "maps"> &
  Partial<Pick<OxygenOptions, "probe">>;

const NEEDS: readonly (readonly [Key, Key])[] = [
  ["tau0", "kq"],
  ["kq", "tau0"],
  ["reference", "referenceLifetime"],
  ["referenceLifetime", "reference"],
  ["regionNames", "regions"],
  ["groups", "regions"],
  ["arteries", "veins"],
  ["veins", "arteries"],
  ["arteries", "regions"],
  ["survey", "points"],
  ["irfChannel", "irf"],
];

const EXCLUDES: readonly (readonly [Key, Key])[] = [
  ["probe", "tau0"],
  ["probe", "kq"],
  ["phases", "delay"],
  ["reference", "phaseOffset"],
  ["reference", "irf"],
  ["binWidth", "gateTimes"],
  ["interval", "enFace"],
  ["sumPoints", "enFace"],
  ["fitFrom", "fitAfterPulse"],
];

const FOR_DECAYS = [
  "gateWidth",
  "period",
  "irf",
  "components",
  "fitFrom",
  "fitAfterPulse",
  "fitTo",
  "weighting",
  "background",
] as const;
const FOR_PHASES = ["phases", "delay", "reverse", "phaseOffset", "waveform", "duty"] as const;

/** Stands for a reference that has not been read yet. */
const UNREAD_REFERENCE = {
  stack: { data: new Uint8Array(), width: 0, height: 0, frames: 0 },
  lifetimeSeconds: 0,
};

/** A stack is either phase steps or a decay, and each has flags of its own. */
function kindFault(values: OxygenValues, typed: OxygenValues): Message | undefined {
  const given = (key: Key) => values[key] !== undefined && values[key] !== false;
  const timing = (["binWidth", "gateTimes"] as const).find(given);
  const misplaced = timing ? FOR_PHASES.find(given) : FOR_DECAYS.find(given);
  if (misplaced && timing && typed[timing] === undefined)
    return words`${option(misplaced)} is for phase steps, but the file holds decays. Leave it out.`;
  if (misplaced) {
    return timing
      ? words`${option(misplaced)} is for phase steps, but ${option(timing)} says that the frames are a decay. Leave one of them out.`
      : words`${option(misplaced)} is for decays. Add ${option("binWidth")} or ${option("gateTimes")}.`;
  }
  if (timing || given("frequency")) return undefined;
  return words`The modulation frequency is missing. Give it as ${option("frequency")} 1600Hz, or for decays give ${option("binWidth")} or ${option("gateTimes")}.`;
}

function usageFault(
  quantity: Quantity,
  path: string,
  values: OxygenValues,
  needsTiming: boolean,
): Message | undefined {
  const given = (key: Key) => values[key] !== undefined;
  const clash = EXCLUDES.find((pair) => pair.every(given));
  if (clash) return words`Give ${option(clash[0])} or ${option(clash[1])}, not both.`;
  const lack = NEEDS.find(([key, needed]) => given(key) && !given(needed));
  if (lack) return words`${option(lack[0])} also needs ${option(lack[1])}.`;
  if (values.irf === path && (values.irfChannel ?? values.channel) === values.channel)
    return words`${option("irf")} is the decays' own file. If one of its channels holds the response, give that as ${option("irfChannel")}, and the decay's as ${option("channel")}.`;
  const both = values.arteries?.find((name) => values.veins?.includes(name));
  if (both !== undefined)
    return words`${option("arteries")} and ${option("veins")} both name "${both}". Give it one side.`;
  const ofKind = needsTiming ? kindFault(values, values) : undefined;
  if (ofKind) return ofKind;
  if (quantity === "po2" && !given("probe") && !given("tau0")) {
    return words`The probe is missing, and its constants vary by batch. Give ${option("tau0")} and ${option("kq")}, or ${option("probe")} FILE; lumitau lifetime needs neither.`;
  }
  return undefined;
}

/** Refuses settings that are missing or at odds, before any file is read. */
export function checkSettings(
  quantity: Quantity,
  path: string,
  values: OxygenValues,
  statesTiming = false,
): void {
  const needsTiming = !statesTiming && !isDecayTable(path) && !mayStateTiming(path);
  const fault = usageFault(quantity, path, values, needsTiming);
  if (fault) throw new LumitauError("invalid-option", fault);
  smoothingSettings(values);
  if (needsTiming) checkTiming(values, values);
}

/** Refuses frames whose timing is missing or at odds, once `values` has the file's too. */
export function checkTiming(values: OxygenValues, typed: OxygenValues): void {
  const fault = kindFault(values, typed);
  if (fault) throw new LumitauError("invalid-option", fault);
  const reference = values.reference === undefined ? undefined : UNREAD_REFERENCE;
  checkAcquisition({ ...optionsFromSettings(values), reference });
}

export function decayOptions(values: OxygenValues): DecayOptions {
  const { binWidth, gateTimes, gateWidth, fitFrom, fitTo, weighting, background } = values;
  return {
    binWidthSeconds: binWidth,
    gateTimesSeconds: gateTimes,
    gateWidthSeconds: gateWidth?.length === 1 ? gateWidth[0] : gateWidth,
    periodSeconds: values.period,
    fitFromSeconds: fitFrom,
    fitAfterPulseSeconds: values.fitAfterPulse,
    fitToSeconds: fitTo,
    weighting,
    background,
  };
}

/** Several regions on one side of the arteriovenous difference become a group of that side's name. */
function poolingOptions({ groups = [], arteries, veins }: OxygenValues): LibraryOptions {
  if (!arteries || !veins) return { groups };
  const sides: RegionGroup[] = [
    { name: "arteries", regions: arteries },
    { name: "veins", regions: veins },
  ];
  const names = sides.map(({ name, regions }) => (regions.length > 1 ? name : regions[0]));
  return {
    groups: [...groups, ...sides.filter(({ regions }) => regions.length > 1)],
    arteriovenous: { arteries: names[0], veins: names[1] },
  };
}

/** The options that come from settings alone. Lay them over an acquisition's to change those. */
export function optionsFromSettings(values: OxygenValues): LibraryOptions {
  const { reverse, waveform, duty, fading, align, skipFrames, force } = values;
  const { method, beta, window, weights, strength } = values;
  return {
    frequencyHz: values.frequency,
    temperatureCelsius: values.temperature,
    phasesDegrees: values.phases,
    delaySeconds: values.delay,
    phaseOffsetDegrees: values.phaseOffset,
    decay: (values.binWidth ?? values.gateTimes) === undefined ? undefined : decayOptions(values),
    components: values.components,
    reverse,
    waveform,
    duty,
    fading,
    align,
    skipFrames,
    force,
    method,
    beta,
    window,
    weights,
    strength,
    ...poolingOptions(values),
  };
}
