import { formatNumber } from "../../figures/format.js";
import { readCurves } from "../../io/curves/read.js";
import type { CurveFile } from "../../io/curves/types.js";
import { readSnirf } from "../../io/snirf/read.js";
import { wavelengthsOf } from "../../io/snirf/wavelengths.js";
import { countAcquisitions } from "../../io/snirf/acquisitions.js";
import { openRecording, type SnirfRecording } from "../../io/snirf/recording.js";
import type { Source } from "../../io/source.js";
import { pairName } from "../../tomography/curves/types.js";
import { counted, firstFew, timesText, type Description } from "./description.js";

function curveLines({ timesNs, gateNs, pairs, fibres }: CurveFile): string[] {
  const width = typeof gateNs === "object" ? gateNs[0] : gateNs;
  return [
    `${counted(pairs.length, "pair")}: ${firstFew(pairs.map(pairName)).join(", ")}`,
    timesText(timesNs, "ns"),
    ...(width === undefined ? [] : [`The first gate is ${formatNumber(width)} ns wide`]),
    ...(fibres
      ? [
          `Positions of ${counted(fibres.sourcesMm.length, "source")} and ${counted(fibres.detectorsMm.length, "detector")}`,
        ]
      : []),
  ];
}

function curveSummary({ timesNs, pairs, fibres }: CurveFile) {
  return {
    pairs: pairs.map(pairName),
    times: timesNs.length,
    firstTimeNs: timesNs[0],
    lastTimeNs: timesNs.at(-1),
    fibres,
  };
}

export async function describeCurveFile(sources: readonly Source[]): Promise<Description> {
  const curves = await readCurves(sources);
  return {
    lines: [
      "time-of-flight curves",
      ...curveLines(curves),
      "Times are read as the centres of their bins, unless --bin-times start is given.",
    ],
    summary: { kind: "curves", ...curveSummary(curves) },
    findings: curves.findings,
  };
}

function describeMoments(
  { blocks, probe }: SnirfRecording,
  wavelengthsNm: number[],
  acquisitions: number,
): Description {
  const pairs = [...new Set(blocks.flatMap(({ channels }) => channels.map(pairName)))];
  return {
    lines: [
      "SNIRF, with time-domain moments, whose changes dot fit --series follows",
      wavelengthsNm.length > 0
        ? `Measured at ${firstFew(wavelengthsNm.map(String)).join(", ")} nm`
        : "It gives no wavelength",
      counted(acquisitions, "acquisition"),
      `${counted(pairs.length, "pair")}: ${firstFew(pairs).join(", ")}`,
    ],
    summary: {
      kind: "moments",
      format: "SNIRF",
      wavelengthsNm,
      acquisitions,
      pairs,
      fibres: probe.fibres,
    },
  };
}

export async function describeSnirf(source: Source, signal?: AbortSignal): Promise<Description> {
  const recording = await openRecording(source, signal);
  const wavelengthsNm = wavelengthsOf(recording).flatMap(({ wavelengthNm }) => wavelengthNm ?? []);
  const acquisitions = countAcquisitions(recording.blocks);
  if (recording.holds === "moments") return describeMoments(recording, wavelengthsNm, acquisitions);
  const curves = await readSnirf(recording, { wavelengthNm: wavelengthsNm.at(0) });
  const choice =
    wavelengthsNm.length > 1
      ? ", of which --wavelength chooses one; the rest of this is for the first"
      : "";
  return {
    lines: [
      "SNIRF, with gated time-domain data",
      wavelengthsNm.length > 0
        ? `Measured at ${firstFew(wavelengthsNm.map(String)).join(", ")} nm${choice}`
        : "It gives no wavelength",
      `${counted(acquisitions, "acquisition")}${acquisitions > 1 ? ", which are summed unless --frames chooses some" : ""}`,
      ...curveLines(curves),
    ],
    summary: {
      kind: "curves",
      format: "SNIRF",
      wavelengthsNm,
      acquisitions,
      ...curveSummary(curves),
    },
  };
}
