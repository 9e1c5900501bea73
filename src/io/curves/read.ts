import { concerning, LumitauError } from "../../core/errors.js";
import { remarksOf, type Finding } from "../../core/finding.js";
import { option, words } from "../../core/message.js";
import type { Curves, InstrumentResponse } from "../../tomography/curves/types.js";
import { detectFormat } from "../format.js";
import { readSnirf } from "../snirf/read.js";
import { openRecording } from "../snirf/recording.js";
import type { Source } from "../source.js";
import { fileNameOf, listOfSources } from "../sources.js";
import { checkFilled } from "../time-table.js";
import { readCurveTable } from "./table.js";
import { curvesOfTable, pairIn, readCurveFolder } from "./text.js";
import type { CurveFile, CurveReadingOptions } from "./types.js";

/** Moves times that label the bins' starts to their centres. */
export function centred<Data extends Pick<Curves, "timesNs" | "gateNs">>(
  data: Data,
  options: CurveReadingOptions,
): Data {
  if (options.binTimes !== "start") return data;
  const { timesNs, gateNs = options.gateNs } = data;
  if (gateNs === undefined && timesNs.length < 2) {
    throw new LumitauError(
      "invalid-input",
      words`One time gives no bin width for ${option("binTimes")}.`,
    );
  }
  const width = (bin: number) => {
    if (gateNs !== undefined) return typeof gateNs === "number" ? gateNs : gateNs[bin];
    const next = Math.min(bin + 1, timesNs.length - 1);
    return timesNs[next] - timesNs[next - 1];
  };
  return { ...data, timesNs: timesNs.map((ns, bin) => ns + width(bin) / 2) };
}

const optionsFor = ({ isCentred }: { isCentred?: boolean }, options: CurveReadingOptions) =>
  isCentred ? { ...options, binTimes: undefined } : options;

function ofText(curves: Curves, options: CurveReadingOptions, findings: Finding[]): CurveFile {
  if (options.frames && options.frames.last > 1) {
    const fault = words`It holds one acquisition, so there is nothing for ${option("frames")} to choose from.`;
    throw new LumitauError("invalid-input", fault);
  }
  return {
    ...centred(curves, options),
    wavelengthNm: options.wavelengthNm,
    ...remarksOf(findings),
  };
}

export const isSnirf = async (source: Source) =>
  /\.snirf$/i.test(source.name) || (await detectFormat(source)) === "hdf5";

/**
 * Reads time-of-flight curves from a table (`time_ns,s1d2,s1d3,...`), a photon counter's file
 * or text export, a MATLAB or NumPy array, a folder's files (`s1d2.asc` and so on) or a gated time-domain SNIRF file.
 *
 * @example
 * const curves = await readCurves(sourceFromBlob(file.name, file), { wavelengthNm: 690 });
 */
export async function readCurves(
  input: Source | readonly Source[],
  options: CurveReadingOptions = {},
): Promise<CurveFile> {
  const sources = listOfSources(input);
  const findings: Finding[] = [];
  if (sources.length !== 1) {
    const folder = await readCurveFolder(sources, findings, options);
    return ofText(folder.curves, optionsFor(folder, options), findings);
  }
  const [source] = sources;
  return concerning(source.name, async () => {
    if (await isSnirf(source)) {
      const recording = await openRecording(source, options.signal);
      return centred(await readSnirf(recording, options), options);
    }
    const pair = pairIn(fileNameOf(source)) ?? options.pair;
    const table = await readCurveTable(source, options);
    return ofText(
      curvesOfTable(table, { ...options, pair }),
      optionsFor(table, options),
      table.findings ?? [],
    );
  });
}

/**
 * Reads an instrument response: one column of counts that serves every pair, or one for each pair
 * in any form that `readCurves` takes.
 */
export async function readResponse(
  input: Source | readonly Source[],
  options: Pick<
    CurveReadingOptions,
    | "binTimes"
    | "binWidthNs"
    | "channel"
    | "namesPairsInOrder"
    | "wavelengthNm"
    | "nominalWavelengthNm"
    | "signal"
  > & {
    /** Gets what there is to say of one file, such as the channel that was chosen. */
    onFindings?: (findings: Finding[]) => void;
  } = {},
): Promise<InstrumentResponse> {
  const sources = listOfSources(input);
  if (sources.length !== 1 || (await concerning(sources[0].name, () => isSnirf(sources[0])))) {
    const { timesNs, pairs, values } = await readCurves(sources, options);
    return { timesNs, pairs, values };
  }
  return concerning(sources[0].name, async () => {
    const table = await readCurveTable(sources[0], { ...options, isResponse: true });
    options.onFindings?.(table.findings ?? []);
    // A column with no number at all is a dead channel's.
    const live = table.columns.filter(({ values }) => !values.every(Number.isNaN));
    for (const column of live) checkFilled(column, table.lines);
    const [{ label, values }, ...others] = table.columns;
    const servesAll = others.length === 0 && !pairIn(label);
    return centred(
      servesAll ? { timesNs: table.times, values } : curvesOfTable(table, options),
      optionsFor(table, options),
    );
  });
}
