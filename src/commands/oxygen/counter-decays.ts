// A photon counter's curves, as point decays.
import { chooseCurves, detectorOf } from "../../io/counters/choose.js";
import { binningOf } from "../../io/counters/series.js";
import type { CounterFile } from "../../io/counters/types.js";
import { withFileSettings } from "./file-settings.js";
import type { OxygenValues } from "./options.js";
import { decayOptions } from "./settings.js";

export async function counterDecays(file: CounterFile, typed: OxygenValues) {
  const { curves, findings } = await chooseCurves(file, typed.channel);
  const [{ channel }] = curves;
  const { frames, timing, sumCurve, ...binning } = binningOf(channel, typed.bins);
  const settled = withFileSettings(typed, { frames, timing });
  const wholeBins = timing.isLastBinPartial ? frames - 1 : frames;
  return {
    decays: curves.map(({ channel: { number }, counts }) => ({
      name: `channel ${number}`,
      values: sumCurve(counts).subarray(0, wholeBins),
    })),
    decay: decayOptions(settled.values),
    channel: curves.length === 1 ? detectorOf(file, channel) : undefined,
    findings: [...findings, ...binning.findings, ...settled.findings],
  };
}
