import { detectFormat, type Format } from "../format.js";
import type { Source } from "../source.js";
import { likelyChannels } from "./choose.js";
import type { CounterFile } from "./types.js";

type Reader = (source: Source) => Promise<CounterFile>;

// Each reader is loaded when a file needs it.
const READERS = {
  sdt: ["Becker & Hickl SDT", async () => (await import("./sdt.js")).openSdt],
  ptu: ["PicoQuant PTU", async () => (await import("./ptu.js")).openPtu],
  phu: ["PicoQuant PHU", async () => (await import("./phu.js")).openPhu],
} satisfies Partial<Record<Format, [string, () => Promise<Reader>]>>;

export type CounterFormat = keyof typeof READERS;

export function isCounterFormat(format: Format | undefined): format is CounterFormat {
  return format !== undefined && format in READERS;
}

/** Undefined unless the sources are one file of a photon counter. `format` is for people. */
export async function openCounterFile(
  sources: readonly Source[],
): Promise<(CounterFile & { format: string }) | undefined> {
  const format = sources.length === 1 ? await detectFormat(sources[0]) : undefined;
  if (!isCounterFormat(format)) return undefined;
  const [name, load] = READERS[format];
  return { ...(await (await load())(sources[0])), format: name };
}

/** Whether a photon counter's curves are meant, and no image. It reads only headers. */
export async function holdsCurves(sources: readonly Source[], channel?: number): Promise<boolean> {
  if (sources.length === 1 && (await detectFormat(sources[0])) === "ptu") {
    return !(await (await import("./ptu.js")).readPtuHeader(sources[0])).raster;
  }
  const file = await openCounterFile(sources);
  return file !== undefined && !likelyChannels(file, channel)[0].image;
}
