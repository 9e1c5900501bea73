// The settings that a file states, under those that were typed.
import type { PixelSize } from "../../core/images.js";
import { areClose, type FrameTiming } from "../../io/timing.js";
import { OxygenFindings } from "./messages.js";
import type { OxygenValues } from "./options.js";

interface Stated {
  frames: number;
  timing?: FrameTiming;
  pixelSize?: PixelSize;
  channel?: number;
  pointStepSeconds?: number;
  pointTimesSeconds?: number[];
}

type Key = keyof OxygenValues;

/** Each setting that a file can state, with the flags that take its place. */
const REPLACED_BY = {
  binWidth: ["binWidth", "gateTimes", "phases", "delay"],
  period: ["period", "binWidth", "gateTimes", "phases", "delay"],
  gateTimes: ["gateTimes", "binWidth", "phases", "delay", "frequency"],
  gateWidth: ["gateWidth", "binWidth", "phases", "delay", "frequency"],
  phases: ["phases", "delay", "binWidth", "gateTimes"],
  frequency: ["frequency", "binWidth", "gateTimes"],
} as const satisfies Partial<Record<Key, readonly Key[]>>;

export function withFileSettings(typed: OxygenValues, file: Stated) {
  const { timing = {}, frames, pixelSize, channel } = file;
  const { binWidthSeconds, summedBins = 1 } = timing;
  const stated: OxygenValues = {
    binWidth: binWidthSeconds,
    period: timing.periodSeconds,
    gateTimes: timing.gateTimesSeconds,
    gateWidth: timing.gateWidthsSeconds,
    phases: timing.phasesDegrees,
    frequency: timing.frequencyHz,
  };
  const findings = new OxygenFindings();
  const values = { ...typed };
  // A TIFF's bins over one period serve as phase steps, as they do where it states no width.
  const areBinsPhases =
    !timing.summedBins && typed.frequency !== undefined && typed.phaseOffset !== undefined;
  for (const setting of Object.keys(REPLACED_BY) as (keyof typeof REPLACED_BY)[]) {
    const value = stated[setting];
    if (value === undefined) continue;
    const name =
      REPLACED_BY[setting].find((key) => typed[key] !== undefined) ??
      (setting === "binWidth" && areBinsPhases ? "frequency" : undefined);
    const numbers = setting === "binWidth" ? [Number(value) / summedBins] : [value].flat();
    if (!name) Object.assign(values, { [setting]: value });
    else if (name !== setting || !areClose(numbers, [typed[setting] ?? []].flat()))
      findings.note("file-setting-overridden", { setting, name, stated: numbers });
  }
  // A typed width is that of the file's own bins, before they are summed.
  if (typed.binWidth !== undefined) values.binWidth = typed.binWidth * summedBins;
  if (typed.pixelSize && pixelSize) {
    const stated = [pixelSize.xMicrometres, pixelSize.yMicrometres];
    findings.note("file-setting-overridden", { setting: "pixelSize", name: "pixelSize", stated });
  }
  const { pointTimesSeconds: times, pointStepSeconds: step } = file;
  const interval = times ? times[times.length - 1] / (times.length - 1) : step;
  if (typed.interval && interval && !(step && areClose([step], [typed.interval]))) {
    const stated = [interval];
    findings.note("file-setting-overridden", { setting: "interval", name: "interval", stated });
  }
  if (timing.isLastBinPartial && !typed.skipFrames?.includes(frames)) {
    values.skipFrames = [...(typed.skipFrames ?? []), frames];
  }
  // Dark frames, a blank and a response come from the same detector.
  if (channel !== undefined) values.channel = channel;
  return { values, findings: findings.list };
}
