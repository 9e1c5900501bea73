import type { Findings } from "../../core/findings.js";
import { option, words } from "../../core/message.js";
import { percent } from "../../core/wording.js";
import { inCelsius, inMicroseconds, fourDigits, type CalibrationPoint } from "./probe.js";

const choice = option("model");

const between = ({ fromMmHg, toMmHg }: Record<"fromMmHg" | "toMmHg", number>) =>
  `from ${fourDigits(fromMmHg)} to ${fourDigits(toMmHg)} mmHg`;

export const PROBE_MESSAGES = {
  "repeats-averaged": () => "Lifetimes that were measured at the same pO2 were averaged.",
  "neighbours-averaged": ({ points }: { points: number }) =>
    `The lifetime does not fall from each point to the next, so neighbours were averaged into ${points} points that stand clear of the scatter.`,
  "table-undetermined": () =>
    words`The lifetimes scatter as much as they fall, so they make no table. Look for a wrong point, or try another ${choice}.`,
  "temperature-drifts": (v: Record<"fromCelsius" | "toCelsius", number>) =>
    `The temperature drifts from ${fourDigits(v.fromCelsius)} to ${inCelsius(v.toCelsius)}. Measure each curve at one temperature.`,
  "phases-converted": (v: { frequencyHz: number; offsetDegrees: number }) =>
    words`The phases were turned into lifetimes at ${fourDigits(v.frequencyHz)} Hz, with a ${option("phaseOffsetDegrees")} of ${v.offsetDegrees}°.`,
  "probe-model-chosen": ({ model }: { model: string }) =>
    words`The ${model} model was chosen, since ${model === "linear" ? "no curved one fits clearly better" : "it fits clearly better than a simpler one"}. ${choice} sets another.`,
  "probe-model-too-simple": ({ better }: { better: string }) =>
    words`The ${better} model fits these points clearly better. ${choice} chooses it.`,
  "probe-model-too-rich": ({ model }: { model: string }) =>
    words`The linear ${choice} fits about as well, so the ${model} model's constants mean little by themselves.`,
  "probe-misfit": (values: CalibrationPoint & { model: string; share: number }) =>
    words`The lifetimes lie about ${percent(values.share)} from the ${values.model} curve, and furthest at ${fourDigits(values.po2MmHg)} mmHg (${inMicroseconds(values.lifetimeSeconds)}). Look for a wrong point, or try another ${choice}.`,
  "probe-undetermined": ({ model }: { model: string }) =>
    words`The points do not determine the constants of the ${model} model. Choose a simpler ${choice}, or measure at more tensions.`,
  "kq-undetermined": (range: Parameters<typeof between>[0]) =>
    `The lifetime changes too little ${between(range)} to determine kq. Measure over a wider range.`,
  "tau0-undetermined": (range: Parameters<typeof between>[0]) =>
    `Points ${between(range)} do not determine the lifetime with no oxygen. Add one at or near 0 mmHg.`,
  "probe-unchecked": () =>
    "There are only as many points as constants, so nothing checks the curve and there are no errors. Measure more.",
  "probe-extrapolated": ({ lowestMmHg }: { lowestMmHg: number }) =>
    `The lowest point is at ${fourDigits(lowestMmHg)} mmHg, so lower tensions are extrapolated.`,
};

export type ProbeFindings = Findings<typeof PROBE_MESSAGES>;
