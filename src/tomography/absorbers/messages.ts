import { Findings, type Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import type { Absorber, Chromophore } from "./types.js";

const MASS = "mg/cm³";

const RESULTS = {
  sto2: { name: "the saturation", unit: "points" },
  hbt: { name: "the total haemoglobin", unit: "µM" },
  water: { name: "the water", unit: MASS },
  lipid: { name: "the lipid", unit: MASS },
  collagen: { name: "the collagen", unit: MASS },
};

const NAMES = { hbo: "HbO2", hbr: "Hb", water: "water", lipid: "lipid", collagen: "collagen" };

/** Where each stands out. */
const BEST_NM = { hbo: 830, hbr: 690, water: 975, lipid: 930, collagen: 1030 };
const NEAR_NM = 15;

interface Separation {
  wavelengthsNm: number[];
  confounded: Chromophore[];
  /** The result that 1% of error in μa costs most, beside its limit, and that cost. */
  worst?: { quantity: keyof typeof RESULTS; cost: number };
  /** That cost, if the result is the saturation. */
  costPoints?: number;
}

const listed = (items: readonly string[]) =>
  items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join();

const named = (components: readonly Chromophore[]) => listed(components.map((name) => NAMES[name]));

function remedy(components: readonly Chromophore[], wavelengthsNm: readonly number[]) {
  if (components.every((name) => name === "hbo" || name === "hbr"))
    return "Use one on each side of 800 nm and well away from it, such as 690 and 830 nm.";
  const missing = components
    .filter((name) => wavelengthsNm.every((nm) => Math.abs(nm - BEST_NM[name]) > NEAR_NM))
    .map((name) => `${BEST_NM[name]} nm for ${NAMES[name]}`);
  const places = missing.length > 0 ? `near ${listed(missing)}` : "at more wavelengths";
  return words`Measure ${places}, or change ${option("absorbers")}.`;
}

function separation({ wavelengthsNm, confounded, worst }: Separation, isPoor: boolean) {
  const [first, second] = confounded.map((name) => NAMES[name]);
  const task =
    confounded.length > 2
      ? `separate ${named(confounded)}`
      : second
        ? `separate ${first} from ${second}`
        : `measure ${first}`;
  const cost = worst
    ? `: 1% of error in μa would move ${RESULTS[worst.quantity].name} by ${worst.cost.toFixed(0)} ${RESULTS[worst.quantity].unit}`
    : "";
  return words`The wavelengths ${wavelengthsNm.join(", ")} nm ${isPoor ? `${task} poorly` : `cannot ${task}`}${cost}. ${remedy(confounded, wavelengthsNm)}`;
}

/** The changes are those of 0.1 less water. */
interface WaterAssumed {
  waterShare: number;
  hbtChangeMicromolar?: number;
  sto2ChangePoints?: number;
  lipidChangeMgPerCm3?: number;
  collagenChangeMgPerCm3?: number;
}

function waterAssumed(v: WaterAssumed) {
  const [direction, sign] = v.waterShare > 0 ? ["less", 1] : ["more", -1];
  const by = (name: string, change: number | undefined, unit: string) =>
    change === undefined
      ? []
      : `the ${name} by ${sign * change < 0 ? "" : "+"}${(sign * change).toFixed(1)} ${unit}`;
  const changes = [
    by("total", v.hbtChangeMicromolar, "µM"),
    by("saturation", v.sto2ChangePoints, "points"),
    by("lipid", v.lipidChangeMgPerCm3, MASS),
    by("collagen", v.collagenChangeMgPerCm3, MASS),
  ].flat();
  return words`The water fraction was taken as ${v.waterShare} (${option("water")}). Each 0.1 ${direction} changes ${listed(changes)}.`;
}

function spectrumMisfit(v: {
  wavelengthNm: number;
  misfitShare: number;
  isWaterAssumed: boolean;
  omitted?: Absorber;
}) {
  const advice = v.omitted
    ? words`Adding ${v.omitted} to ${option("absorbers")} would remove most of the misfit.`
    : words`Check the wavelengths${v.isWaterAssumed ? words` and ${option("water")}` : ""}; something that is not fitted may absorb too.`;
  return words`The spectra miss μa at ${v.wavelengthNm} nm by ${Math.round(100 * v.misfitShare)}%. ${advice}`;
}

const COUNTS = ["no", "one", "two", "three", "four", "five"];

const MESSAGES = {
  "wavelengths-too-few": (v: { wavelengthsNm: number[]; components: Chromophore[] }) =>
    `Fitting ${named(v.components)} needs μa at ${COUNTS[v.components.length]} or more wavelengths, but it is given at ${v.wavelengthsNm.length}.`,
  "wavelengths-unsuitable": (v: Separation) => separation(v, false),
  "wavelengths-poor": (v: Separation) => separation(v, true),
  "haemoglobin-impossible": (v: {
    hboMicromolar: number;
    hbrMicromolar: number;
    isWaterAssumed: boolean;
  }) =>
    words`These μa give ${v.hboMicromolar.toFixed(1)} µM of HbO2 and ${v.hbrMicromolar.toFixed(1)} µM of Hb, which no blood has. Check each result's wavelength and length unit, and ${option(v.isWaterAssumed ? "water" : "absorbers")}.`,
  "haemoglobin-absent": (v: { hbtMicromolar: number }) =>
    `The total haemoglobin, ${v.hbtMicromolar.toFixed(1)} µM, cannot be told from none, so it has no saturation.`,
  "saturation-out-of-range": (v: { sto2Percent: number; isWaterAssumed: boolean }) =>
    words`The saturation is ${v.sto2Percent.toFixed(1)}%, outside 0 to 100. An error in μa${v.isWaterAssumed ? words` or in ${option("water")}` : ""}, or another absorber, does that.`,
  "haemoglobin-high": (v: { hbtMicromolar: number }) =>
    `${v.hbtMicromolar.toFixed(0)} µM of haemoglobin is more than tissue holds. Check that μa per cm was not given as per mm.`,
  "absorber-negative": (v: { absorber: Absorber; mgPerCm3: number }) =>
    words`These μa give ${v.mgPerCm3.toFixed(0)} ${MASS} of ${v.absorber}, which is below 0 by more than its error allows. Check ${option("absorbers")}, any water that was assumed, and each result's wavelength and length unit.`,
  "absorbers-high": (v: { absorbers: Absorber[]; mgPerCm3: number }) =>
    words`${v.mgPerCm3.toFixed(0)} ${MASS} of ${listed(v.absorbers)} is more than tissue weighs. Check that ${option("absorbers")} leaves nothing out, and that μa per cm was not given as per mm.`,
  "absorber-unfitted": (v: {
    absorber: "lipid" | "collagen";
    mgPerCm3: number;
    hbtMicromolar: number;
    sto2Points: number;
  }) =>
    words`The errors do not count ${v.absorber}, which is not fitted. At these wavelengths, ${v.mgPerCm3} ${MASS} of it, which tissue often holds, would move the total haemoglobin by ${Math.abs(v.hbtMicromolar).toFixed(0)} µM and the saturation by ${Math.abs(v.sto2Points).toFixed(0)} points. Unless there is little, add it to ${option("absorbers")}, with a wavelength near ${BEST_NM[v.absorber]} nm.`,
  "spectrum-misfit": spectrumMisfit,
  "water-assumed": waterAssumed,
  "negative-concentrations": (v: { samples: number; absorber: Absorber }) =>
    `${v.samples} of the maps' samples have a negative concentration of ${v.absorber}, so the wavelengths' images disagree there.`,
} satisfies Catalogue;

/** What unmixing finds in its data. */
export class HaemoglobinFindings extends Findings<typeof MESSAGES> {
  constructor(force?: boolean) {
    super(MESSAGES, force);
  }
}
