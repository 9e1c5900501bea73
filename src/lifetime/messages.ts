// The words for what the lifetime job finds, by code. Nothing else in the job writes a sentence about data.
import type { Finding } from "../core/finding.js";
import type { CatalogueEntry, Findings } from "../core/findings.js";
import { option, words } from "../core/message.js";
import { significant } from "../core/numbers.js";
import { percent } from "../core/wording.js";
import { COMPONENT_MESSAGES } from "./components/messages.js";
import { DECAY_MESSAGES } from "./decays/messages.js";
import { PHASE_MESSAGES } from "./phases/messages.js";
import { formatTime, listNames } from "./wording.js";

interface MisfitValues {
  /** The regions or points, or none for the whole field. The figures are those of the worst. */
  names: string[];
  share: number;
  reducedChi2: number;
  cause?: Finding;
}

const misfitOf = ({ names, share, reducedChi2 }: MisfitValues) =>
  `The model misses ${names.length > 0 ? listNames(names) : "the frames"} by ${names.length > 1 ? "up to " : ""}${percent(share)} of the signal (reduced χ² ${significant(reducedChi2, 3)})`;

const pixelsAre = (pixels: number, one: string, many: string) =>
  pixels === 1 ? `1 pixel ${one}` : `${pixels} pixels ${many}`;

const FRAME_MESSAGES = {
  "pixels-clipped": ({ pixels, counts }: { pixels: number; counts: number }) =>
    `${pixelsAre(pixels, "is", "are")} clipped at ${counts} counts in some frame, and left out.`,
  "many-pixels-clipped": ({ share }: { share: number }) =>
    words`${percent(share)} of the pixels are clipped, and bright ones that just escaped may be biased. Shorten the exposure, or check ${option("saturation")}.`,
  "summed-values-clipped": ({ counts }: { counts: number }) =>
    `Pixels that are clipped at ${counts} counts in any of the summed points are left out.`,
  "floor-restored": () =>
    "The camera cuts its noise off at 0, so each 0 was replaced by the mean of what was cut off. An offset on the camera would avoid that.",
  "pixels-spiked": ({ pixels }: { pixels: number }) =>
    `${pixelsAre(pixels, "has", "have")} a spike in one frame, as from a cosmic ray, and no estimate.`,
  "frames-aligned": ({ distancePixels }: { distancePixels: number }) => {
    const distance = Number(distancePixels.toFixed(distancePixels < 1 ? 2 : 1));
    return `The frames move by up to ${distance} ${distance === 1 ? "pixel" : "pixels"}, and were aligned with the first. Pixels that leave the view have no estimate.`;
  },
  "frames-softened": () =>
    "Moving by part of a pixel had softened some frames, so the others were softened to match.",
  "movement-left-in": () =>
    words`The frames seem to move against each other, and ${option("align")} is off. Values at edges and in thin vessels may be wrong.`,
  "frame-moved-too-far": ({ frame }: { frame: number }) =>
    words`Frame ${frame} has moved too far from the first to be aligned. Leave it, and others like it, out with ${option("skipFrames")}.`,
  "edges-disagree": ({ share }: { share: number }) =>
    words`At edges the frames disagree by ${percent(share)} of the amplitude, as after a turn, a long jump, a change of focus or another movement that alignment cannot undo. Leave such frames out with ${option("skipFrames")}, or such parts with ${option("mask")}.`,
};

const RESULT_MESSAGES = {
  misfit: (values: MisfitValues) =>
    words`${misfitOf(values)}, and the error bars are widened for that. ${values.cause?.wording ?? "The report shows the residuals."}`,
  "misfit-gross": (values: MisfitValues) =>
    words`${misfitOf(values)}, which is too much for a lifetime. ${values.cause?.wording ?? words`Check each frame's phase or time, ${option("framesPerPoint")} if the stack is a series, and ${option("skipFrames")} for spoilt frames.`}`,
  "no-usable-pixel": () =>
    words`No pixel is usable: each is outside ${option("mask")}, or clipped or not a number in some frame. ${option("skipFrames")} leaves out a spoilt frame.`,
  "no-signal": () => "The field as a whole has no signal above its noise.",
  "below-dark": ({ counts }: { counts: number }) =>
    words`The field's mean is ${significant(counts, 3)} counts below the dark level. Check ${option("dark")}.`,
  "lifetime-beyond-probe": ({
    lifetimeSeconds,
    isLong,
  }: {
    lifetimeSeconds: number;
    isLong: boolean;
  }) =>
    `The field's lifetime of ${formatTime(lifetimeSeconds, 3)} is ${isLong ? "far longer than the probe's with no oxygen" : "shorter than the probe's in pure oxygen"}. Check the units of the frequency or the gates' times, the probe's constants, and the calibration.`,
  "option-unused": ({ name, method, usedBy }: Record<"name" | "method" | "usedBy", string>) =>
    words`${option(name)} has no effect on the ${method} method. To use it, set ${option("method")} to ${usedBy}.`,
};

interface SectionCount {
  count: number;
  sections: number;
}

const ofSections = ({ count, sections }: SectionCount) => `${count} of the ${sections} sections`;
const inSections =
  (verdict: string) => (values: SectionCount & { first: number; cause: Finding }) =>
    words`${ofSections(values)} ${verdict}. Section ${values.first}: ${values.cause.wording}`;

const SECTION_MESSAGES = {
  "sections-refused": inSections("are refused"),
  "sections-left-out": inSections("are left out"),
  "sections-doubtful": inSections("may be wrong"),
  "sections-clipped": (values: SectionCount) =>
    `Clipped pixels were left out in ${ofSections(values)}.`,
  "sections-aligned": (values: SectionCount) => `Movement was undone in ${ofSections(values)}.`,
  "sections-faded": (values: SectionCount) =>
    `Fading or flicker was divided out in ${ofSections(values)}.`,
};

export const MESSAGES = {
  ...FRAME_MESSAGES,
  ...PHASE_MESSAGES,
  ...DECAY_MESSAGES,
  ...COMPONENT_MESSAGES,
  ...RESULT_MESSAGES,
  ...SECTION_MESSAGES,
};

export type LifetimeFindings = Findings<typeof MESSAGES>;
export type LifetimeEntry = CatalogueEntry<typeof MESSAGES>;
