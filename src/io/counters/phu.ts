// PicoQuant's files of histograms.
import { MAX_BINS, MAX_CHANNELS, requireAtMost } from "../arrays/limits.js";
import { requireBytes, unsupported } from "../binary.js";
import type { Source } from "../source.js";
import { sumHistograms } from "./histograms.js";
import { counterWarning } from "./messages.js";
import { readTags } from "./tags.js";
import type { CounterFile } from "./types.js";

/** The rate is read from a meter, over a tenth of a second. */
const RATE_TOLERANCE = 0.05;

export async function openPhu(source: Source): Promise<CounterFile> {
  const tags = await readTags(source, "PQHISTO");
  const length = tags.whole("HistoResult_NumberOfCurves");
  requireAtMost(MAX_CHANNELS, length, "curves");
  const bits = tags.find("HistoResult_BitsPerBin") ?? 32;
  if (bits !== 32) throw unsupported(`Its bins have ${bits} bits, but lumitau reads only 32.`);
  const open = () => Promise.resolve(source);
  const file: CounterFile = { channels: [], findings: [] };
  for (let index = 0, bytes = 0; index < length; index++) {
    const bins = tags.whole("HistResDscr_HistogramBins", index);
    const offset = tags.whole("HistResDscr_DataOffset", index);
    requireAtMost(MAX_BINS, bins, "bins");
    requireBytes(source, Math.max(offset + 4 * bins, (bytes += 4 * bins)), `curve ${index + 1}`);
    const binWidthSeconds = tags.positive("HistResDscr_MDescResolution", index);
    const readCurve = () => sumHistograms({ open, offset, pixels: 1, bins, type: "uint32" });
    const lastSeconds = (await readCurve()).findLastIndex((count) => count > 0) * binWidthSeconds;
    const rateHz = tags.find("HistResDscr_SyncRate", index) ?? 0;
    const divider = tags.find("HistResDscr_HWSyncDivider", index) ?? 1;
    // Each sync that the divider passes starts the clock again, so no photon can come later.
    const isContradicted = lastSeconds * rateHz > divider * (1 + RATE_TOLERANCE);
    if (isContradicted)
      file.findings.push(counterWarning("period-contradicted", { periodSeconds: 1 / rateHz }));
    const periodSeconds = rateHz > 0 && !isContradicted ? 1 / rateHz : undefined;
    const number = index + 1;
    file.channels.push({ number, clock: "tcspc", bins, binWidthSeconds, periodSeconds, readCurve });
  }
  return file;
}
