// Channels are grouped by their nominal wavelength, and reported at the one that was measured.
import { extent, least, mean, min } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { Finding } from "../../core/finding.js";
import { option, words } from "../../core/message.js";
import type { CurveFile, CurveReadingOptions } from "../curves/types.js";
import { readingNote } from "../messages.js";
import { withChannels, type DataGroup, type Channel } from "./channels.js";
import { lookUp } from "./fields.js";
import type { SnirfRecording } from "./recording.js";

/** One wavelength's part of a recording. It has no wavelength where the file gives 0. */
export interface Wavelength extends Pick<CurveFile, "wavelengthNm" | "nominalWavelengthNm"> {
  blocks: DataGroup[];
  findings: Finding[];
}

/** A wavelength as typed, and as a file gives it, may be rounded differently. */
const SAME_WAVELENGTH_NM = 1;

const rounded = (nm: number) => Number(nm.toFixed(2));

export function wavelengthsOf({ blocks: all, probe }: SnirfRecording): Wavelength[] {
  const nominalOf = ({ wavelengthIndex }: Channel) =>
    lookUp(probe.wavelengthsNm, wavelengthIndex, "wavelengths") || 0;
  const nominals = new Set(all.flatMap(({ channels }) => channels.map(nominalOf)));
  return Array.from(nominals, (nominalNm) => {
    const blocks = withChannels(all, (channel) => nominalOf(channel) === nominalNm);
    const actual = blocks.flatMap(({ channels }) =>
      channels.map(({ actualNm }) => actualNm ?? NaN),
    );
    const [low = nominalNm, high = nominalNm] = extent(actual);
    const rangeNm = [low, high].map(rounded);
    if (rangeNm.every((nm) => nm === rounded(nominalNm)))
      return { blocks, findings: [], wavelengthNm: nominalNm > 0 ? nominalNm : undefined };
    const meanNm = rounded(mean(actual) ?? nominalNm);
    const findings = [readingNote("wavelength-measured", { nominalNm, meanNm, rangeNm })];
    return { blocks, findings, wavelengthNm: meanNm, nominalWavelengthNm: nominalNm };
  });
}

/** By its nominal or its measured value. A file that does not know its only one takes that which is asked for. */
export function chooseWavelength(held: Wavelength[], options: CurveReadingOptions): Wavelength {
  const { wavelengthNm: wanted } = options;
  if (held.length === 1 && (wanted === undefined || held[0].wavelengthNm === undefined))
    return { ...held[0], wavelengthNm: held[0].wavelengthNm ?? wanted };
  const names = held.slice(0, 40).map(({ wavelengthNm = 0 }) => String(wavelengthNm));
  const list = `${new Intl.ListFormat("en-GB").format(names)} nm`;
  if (wanted === undefined) {
    const fault = words`It holds curves at ${list}. Choose one with ${option("wavelengthNm")}.`;
    throw new LumitauError("ambiguous-input", fault);
  }
  const valuesOf = (of: CurveReadingOptions) => [
    of.wavelengthNm ?? NaN,
    of.nominalWavelengthNm ?? NaN,
  ];
  const distance = (each: Wavelength) =>
    min(valuesOf(each).flatMap((a) => valuesOf(options).map((b) => Math.abs(a - b)))) ?? Infinity;
  const nearest = least(held, distance);
  if (nearest && distance(nearest) <= SAME_WAVELENGTH_NM) return nearest;
  throw new LumitauError("invalid-input", `It holds curves at ${list}, and none at ${wanted} nm.`);
}
