// Acquisition programs store channels, slices and times as plain pages, and say so in their own tags.
import { min, pairs } from "d3-array";
import { LumitauError } from "../../core/errors.js";
import type { AxisName } from "../arrays/stored-array.js";
import { readingWarning } from "../messages.js";
import { fewerPages, type PageLayout } from "./layout.js";
import type { Page } from "./page.js";
import { arrangePlanes, type PlacedPlane } from "./places.js";

/** ScanImage 3 counts the channels that it saved, and later versions list them. */
const SAVED_COUNT = /^state\.acq\.numberOfChannelsSave=(\d+)/m;
const SAVED_LIST = /^(?:scanimage\.)?SI\d?\.(?:hChannels\.)?channels?Save = (.*)/m;
/** A frame's number and time come first in its description. */
const STAMP_BYTES = 512;

/** Micro-Manager's keys for a page's place, slowest first. */
const PLACE_KEYS: readonly (readonly [string, AxisName?])[] = [
  ["PositionIndex"],
  ["FrameIndex", "time"],
  ["SliceIndex", "z"],
  ["ChannelIndex", "channel"],
];

/** The number after `key =`, or in JSON after `"key":`. NaN if there is none. */
function numberAfter(key: string, text: string): number {
  return Number(
    new RegExp(`(?:^|["\\s.])${key}"? ?[=:] *"?(-?[\\d.]+(?:[eE][-+]?\\d+)?)`).exec(text)?.[1],
  );
}

/** Undefined if nothing says that the pages are more than one run of frames. */
export async function microscopeLayout(pages: readonly Page[]): Promise<PageLayout | undefined> {
  return (await scanImageLayout(pages)) ?? microManagerLayout(pages);
}

/** Each page's frame, counted from 1 in its acquisition, and its time. None unless all have their own. */
async function scanImageStamps(pages: readonly Page[], channels: number) {
  const stamps = [];
  for (const { directory } of pages) {
    const text = await directory.text("description", STAMP_BYTES);
    const number = numberAfter("frameNumberAcquisition", text) || numberAfter("frameNumbers", text);
    if (!(Number.isSafeInteger(number) && number > 0)) return [];
    stamps.push({ number, seconds: numberAfter("frameTimestamps_sec", text) });
  }
  // Programs that save a stack again may copy one description to every page.
  const isCopied = pages.length > channels && new Set(stamps.map(({ number }) => number)).size < 2;
  return isCopied ? [] : stamps;
}

/** The channels of each frame follow one another. */
async function scanImageLayout(pages: readonly Page[]): Promise<PageLayout | undefined> {
  const { directory } = pages[0];
  const settings = `${await directory.text("software")}\n${await directory.text("description")}`;
  const saved =
    SAVED_LIST.exec(settings)?.[1].match(/\d+/g)?.length ?? Number(SAVED_COUNT.exec(settings)?.[1]);
  const stamps = await scanImageStamps(pages, saved || 1);
  if (stamps.length === 0 && (!(saved > 1) || pages.length === 1)) return undefined;
  const shown = stamps.findIndex(({ number }) => number !== stamps[0].number);
  const channels = pages.length === 1 ? 1 : Math.max(saved || 1, shown);
  const frames = Math.ceil(pages.length / channels);
  if (frames * channels > pages.length) throw fewerPages(frames * channels, pages.length);

  const numbers = stamps.filter((_, page) => page % channels === 0).map(({ number }) => number);
  // The numbers count the frames before they are averaged.
  const step =
    min(pairs(numbers, (a, b) => (b > a ? b - a : NaN))) ??
    (numberAfter("logAverageFactor", settings) || 1);
  const [from, to] = pairs(numbers).find(([a, b]) => b - a > step) ?? [];
  const run = stamps.length > 0 ? { first: Math.ceil(numbers[0] / step) - 1 } : undefined;
  return {
    extents:
      channels === 1
        ? [{ length: frames, run }]
        : [
            { length: frames, name: "frame", run },
            { length: channels, name: "channel" },
          ],
    pageTimesSeconds: run && stamps.map(({ seconds }) => seconds),
    gap: to ? readingWarning("numbering-jumps", { from: `frame ${from}`, to: `${to}` }) : undefined,
    findings:
      shown > 0 && saved > 0 && shown !== saved
        ? [readingWarning("channels-contradicted", { saved, shown, channels })]
        : [],
  };
}

/** Pages are stored as they arrive, each with its place. */
export async function microManagerLayout(pages: readonly Page[]): Promise<PageLayout | undefined> {
  if (pages[0].directory.count("microManager") === 0) return undefined;
  const planes: PlacedPlane[] = [];
  for (const [page, { directory }] of pages.entries()) {
    const json = await directory.text("microManager");
    const place = PLACE_KEYS.map(([key]) => Math.trunc(numberAfter(key, json)) || 0);
    planes.push({ place, page, seconds: numberAfter("ElapsedTime-ms", json) / 1000 });
  }
  const places = new Set(planes.map(({ place }) => place.join())).size;
  if (places === 1) {
    const pageTimesSeconds = planes.map(({ seconds }) => seconds);
    return { extents: [{ length: pages.length }], pageTimesSeconds };
  }
  if (places < pages.length) {
    const message = `Its ${pages.length} pages have only ${places} different places among Micro-Manager's positions, times, slices and channels. Open the whole acquisition in Fiji, and save the frames as one TIFF.`;
    throw new LumitauError("unreadable-file", message);
  }
  const layout = arrangePlanes(
    PLACE_KEYS.map(([, name]) => ({ name, length: 0 })),
    planes,
  );
  const [held, used] = [pages.length, layout.pageNumbers.length];
  const findings = used < held ? [readingWarning("run-stopped-early", { held, used })] : [];
  return { ...layout, findings };
}
