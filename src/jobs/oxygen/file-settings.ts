// The settings that a file states, under those that were typed.
import type { PixelSize } from "../../core/images.js";
import type { FrameTiming } from "../../io/timing.js";
import { OxygenFindings } from "./messages.js";
import type { OxygenValues } from "./options.js";

interface Stated {
  frames: number;
  timing?: FrameTiming;
  pixelSize?: PixelSize;
  channel?: number;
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

/** Equal steps over one period, which are the default. */
const areUsualSteps = (phases: number[]) =>
  phases.every((degrees, frame) => Math.abs(degrees - (360 * frame) / phases.length) < 1e-3);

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
  for (const setting of Object.keys(REPLACED_BY) as (keyof typeof REPLACED_BY)[]) {
    const value = stated[setting];
    if (value === undefined) continue;
    const name = REPLACED_BY[setting].find((key) => typed[key] !== undefined);
    const numbers = setting === "binWidth" ? [Number(value) / summedBins] : [value].flat();
    if (name) findings.note("file-setting-overridden", { setting, name, stated: numbers });
    else if (setting !== "phases" || !areUsualSteps(numbers))
      Object.assign(values, { [setting]: value });
  }
  // A typed width is that of the file's own bins, before they are summed.
  if (typed.binWidth !== undefined) values.binWidth = typed.binWidth * summedBins;
  if (typed.pixelSize && pixelSize) {
    const stated = [pixelSize.xMicrometres, pixelSize.yMicrometres];
    findings.note("file-setting-overridden", { setting: "pixelSize", name: "pixelSize", stated });
  }
  if (timing.isLastBinPartial && !typed.skipFrames?.includes(frames)) {
    values.skipFrames = [...(typed.skipFrames ?? []), frames];
  }
  // Dark frames, a blank and a response come from the same detector.
  if (channel !== undefined) values.channel = channel;
  return { values, findings: findings.list };
}
