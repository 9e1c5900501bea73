// PicoQuant's files of histograms.
import { MAX_BINS, MAX_CHANNELS, requireAtMost } from "../arrays/limits.js";
import { requireBytes, unsupported } from "../binary.js";
import type { Source } from "../source.js";
import { sumHistograms } from "./histograms.js";
import { readTags } from "./tags.js";
import type { CounterChannel, CounterFile } from "./types.js";

export async function openPhu(source: Source): Promise<CounterFile> {
  const tags = await readTags(source, "PQHISTO");
  const length = tags.whole("HistoResult_NumberOfCurves");
  requireAtMost(MAX_CHANNELS, length, "curves");
  const bits = tags.find("HistoResult_BitsPerBin") ?? 32;
  if (bits !== 32) throw unsupported(`Its bins have ${bits} bits, but lumitau reads only 32.`);
  const open = () => Promise.resolve(source);
  const channels = Array.from({ length }, (_, index): CounterChannel => {
    const bins = tags.whole("HistResDscr_HistogramBins", index);
    const offset = tags.whole("HistResDscr_DataOffset", index);
    requireAtMost(MAX_BINS, bins, "bins");
    requireBytes(source, offset + 4 * bins, `curve ${index + 1}`);
    const rateHz = tags.find("HistResDscr_SyncRate", index) ?? 0;
    return {
      number: index + 1,
      clock: "tcspc",
      bins,
      binWidthSeconds: tags.positive("HistResDscr_MDescResolution", index),
      periodSeconds: rateHz > 0 ? 1 / rateHz : undefined,
      readCurve: () => sumHistograms({ open, offset, pixels: 1, bins, type: "uint32" }),
    };
  });
  return { channels, findings: [] };
}
