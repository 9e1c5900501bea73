import { Findings, type Catalogue } from "../../core/findings.js";
import { option, words } from "../../core/message.js";

interface Separation {
  wavelengthsNm: number[];
  /** The points of saturation that 1% of error in μa costs. */
  costPoints: number;
}

export const WAVELENGTH_REMEDY =
  "Use one on each side of 800 nm and well away from it, such as 690 and 830 nm.";

const separation = (v: Separation, verdict: string) =>
  `The wavelengths ${v.wavelengthsNm.join(", ")} nm ${verdict}: 1% of error in μa would move the saturation by ${v.costPoints.toFixed(0)} points. ${WAVELENGTH_REMEDY}`;

const signed = (change: number) => `${change < 0 ? "" : "+"}${change.toFixed(1)}`;

const MESSAGES = {
  "wavelengths-unsuitable": (v: Separation) => separation(v, "cannot separate HbO2 from Hb"),
  "wavelengths-poor": (v: Separation) => separation(v, "separate HbO2 from Hb poorly"),
  "haemoglobin-impossible": (v: { hboMicromolar: number; hbrMicromolar: number }) =>
    words`These μa give ${v.hboMicromolar.toFixed(1)} µM of HbO2 and ${v.hbrMicromolar.toFixed(1)} µM of Hb, which no blood has. Check each result's wavelength and length unit, and ${option("water")}.`,
  "saturation-out-of-range": (v: { sto2Percent: number }) =>
    words`The saturation is ${v.sto2Percent.toFixed(1)}%, outside 0 to 100. An error in μa or in ${option("water")}, or another absorber, does that.`,
  "haemoglobin-high": (v: { hbtMicromolar: number }) =>
    `${v.hbtMicromolar.toFixed(0)} µM of haemoglobin is more than tissue holds. Check that μa per cm was not given as per mm.`,
  "spectrum-misfit": (v: { wavelengthNm: number; misfitShare: number }) =>
    words`Haemoglobin and water miss μa at ${v.wavelengthNm} nm by ${Math.round(100 * v.misfitShare)}%. Check the wavelengths and ${option("water")}; fat or a dye may absorb too.`,
  "water-assumed": (v: {
    waterShare: number;
    hbtChangeMicromolar: number;
    sto2ChangePoints: number;
  }) =>
    words`The water fraction was taken as ${v.waterShare} (${option("water")}). Each 0.1 less changes the total by ${signed(v.hbtChangeMicromolar)} µM and the saturation by ${signed(v.sto2ChangePoints)} points.`,
  "negative-concentrations": (v: { samples: number }) =>
    `${v.samples} of the maps' samples have a negative concentration, so the wavelengths' images disagree there.`,
} satisfies Catalogue;

/** What unmixing finds in its data. */
export class HaemoglobinFindings extends Findings<typeof MESSAGES> {
  constructor(force?: boolean) {
    super(MESSAGES, force);
  }
}
