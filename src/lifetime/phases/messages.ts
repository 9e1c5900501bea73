import { option, words } from "../../core/message.js";
import { significant } from "../../core/numbers.js";
import { percent } from "../../core/wording.js";
import type { CalibrationSummary, WaveformKind } from "../results.js";
import { formatTime, listNames } from "../wording.js";

const [phases, delay, reverse] = ["phasesDegrees", "delaySeconds", "reverse"].map(option);

const change = (loss: number) =>
  `The brightness ${loss > 0 ? "falls" : "rises"} by ${percent(Math.abs(loss))} from the first frame to the last`;

interface Modulation {
  modulation: number;
  phaseDegrees: number;
  reverse: boolean;
}

const mismatch = ({ modulation, phaseDegrees }: Modulation) =>
  `The field's modulation is ${modulation.toFixed(2)}, but its phase of ${phaseDegrees.toFixed(1)}° needs ${Math.cos((phaseDegrees * Math.PI) / 180).toFixed(2)}`;

const WAVEFORMS: Record<WaveformKind, string> = {
  sine: "faint harmonics",
  square: "the harmonics of square waves",
  smooth: "harmonics",
  irregular: "harmonics",
  pulse: "the harmonics of short pulses",
};

export const PHASE_MESSAGES = {
  "calibration-missing": () =>
    words`A phase stack needs the instrument's phase, since each degree of it moves the result. Give ${option("reference")}, a sample of known lifetime, or ${option("phaseOffsetDegrees")}, which is 0 if the instrument is calibrated already.`,
  "waveform-missing": (values: { phases: number }) =>
    words`${values.phases} phases cannot show the instrument's waveform, whose harmonics shift the phase. Set ${option("waveform")} to sine if the light or the gain is a sine, to square if both are square waves, or to unknown for error bars that cover any.`,
  calibrated: ({ phaseDegrees, kind }: Pick<CalibrationSummary, "phaseDegrees" | "kind">) =>
    kind === "pixels"
      ? `The instrument's phase varies across the field about ${phaseDegrees.toFixed(2)}°, so the reference calibrates each pixel.`
      : `The reference gives an instrument phase of ${phaseDegrees.toFixed(2)}° for the whole field.`,
  "fading-corrected": ({ loss }: { loss: number }) =>
    `${change(loss)}, and that fading was divided out.`,
  "fading-left-in": ({ loss }: { loss: number }) =>
    words`${change(loss)}, and ${option("fading")} is off. That shifts the phase, and the error bars are widened for it.`,
  "fading-uneven": ({ share }: { share: number }) =>
    words`Parts of the field fade by amounts that differ from the mean by up to ${percent(share)}. Only the mean was divided out, and the error bars are widened for the rest. ${option("mask")} can keep one part.`,
  "light-unsteady": ({ share }: { share: number }) =>
    words`The brightness changes by about ${percent(share)} from frame to frame. The error bars include flicker, but not a spoilt frame or wrong phases. Check ${phases}, and ${option("skipFrames")}.`,
  flicker: ({ share }: { share: number }) =>
    `The brightness flickers by about ${percent(share)} from frame to frame, which the error bars include.`,
  jitter: ({ jitterDegrees }: { jitterDegrees: number }) =>
    `The phase steps jitter by about ${significant(jitterDegrees, 2)}°, which the error bars include.`,
  harmonics: ({ kind }: { kind: WaveformKind }) =>
    `The instrument is taken to have ${WAVEFORMS[kind]}, and the phases are corrected for them.`,
  "three-frames": () =>
    "Three frames leave nothing to check the fit by, so fading, flicker and movement would go unseen.",
  "modulation-short": (values: {
    names: string[];
    lifetimeSeconds: number;
    longestLifetimeSeconds: number;
  }) =>
    words`The modulation of ${values.names.length > 0 ? listNames(values.names) : "the field"} is too low for one lifetime. Check that ${option("dark")} holds the camera's offset and any steady light. If prompt light or a mixture is the cause, a lifetime that reads ${formatTime(values.lifetimeSeconds, 3)} may be as long as ${formatTime(values.longestLifetimeSeconds, 3)}, and the error bars cover that range. ${option("blank")} subtracts prompt light.`,
  "modulation-too-high": (values: Modulation) =>
    words`${mismatch(values)} or less. Check ${option("dark")}, ${reverse} and the reference's lifetime.`,
  "phases-reversed": (values: Modulation) =>
    words`${mismatch(values)}; it fits if the phases run the other way. ${values.reverse ? "Leave out" : "Set"} ${reverse}, or check ${option("dark")} and the calibration.`,
  "phase-impossible": (values: { phaseDegrees: number; reverse: boolean; hasReference: boolean }) =>
    words`The field's phase is ${values.phaseDegrees.toFixed(1)}°, but a lifetime needs 0° to 90°. If the phases run the other way, ${values.reverse ? "leave out" : "set"} ${reverse}; otherwise check the calibration: ${values.hasReference ? words`${option("reference")} and its lifetime` : option("phaseOffsetDegrees")}.`,
  "phases-include-360": ({ frames, stepDegrees }: { frames: number; stepDegrees: number }) =>
    words`The last of the ${frames} frames repeats the first, as if the phases ran from 0° to 360° inclusive. Give ${phases} (0, ${significant(stepDegrees, 3)}, ..., 360).`,
  "frame-lost": ({ frames, afterFrame }: { frames: number; afterFrame: number }) =>
    words`The ${frames} frames fit ${frames + 1} equal steps with one missing after frame ${afterFrame}. Give each frame's phase in ${phases}.`,
  "other-phase-steps": (values: { frames: number; factor: number; source: string }) => {
    const { frames, factor, source } = values;
    if (source === "default") {
      return words`The ${frames} frames fit steps of about ${significant((360 * factor) / frames, 3)}°, not equal steps over one period (${significant(360 / frames, 3)}°). Give ${phases} or ${delay}, and ${option("framesPerPoint")} if the stack is a series.`;
    }
    const given = source === "delaySeconds" ? words`${delay} and ${option("frequencyHz")}` : phases;
    return words`The frames fit phase steps ${significant(factor, 3)} times as large as those given. Check ${given}.`;
  },
  "frames-are-series": ({ frames, framesPerPoint }: { frames: number; framesPerPoint: number }) =>
    words`The ${frames} frames fit ${frames / framesPerPoint} acquisitions of ${framesPerPoint}. If they are time points or depths, set ${option("framesPerPoint")} to ${framesPerPoint}; otherwise check ${phases} or ${delay}.`,
  "frame-is-outlier": ({ frame }: { frame: number }) =>
    words`Frame ${frame} does not fit the others, as after a blink or a flash. Leave it out with ${option("skipFrames")} ${frame}.`,
};
