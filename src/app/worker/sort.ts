// Finds out what dropped files and folders hold.
import { greatest, group } from "d3-array";
import { concerning } from "../../core/errors.js";
import { FEWEST_FRAMES } from "../../io/arrays/axes.js";
import { pairIn } from "../../io/curves/text.js";
import { readDocument } from "../../io/document.js";
import { compareNaturally, isImageName } from "../../io/frame-names.js";
import { readWrittenSetup } from "../../io/setup.js";
import type { Open } from "../../jobs/command.js";
import { drain, runJob } from "../../jobs/job.js";
import { openFile } from "../../jobs/open-file.js";
import { baseName, folderOf } from "../../jobs/paths.js";
import { faultOf, type Context } from "../lanes/protocol.js";
import type { NamedBlob } from "../project/files.js";
import { SETTINGS_PROGRAM, type SavedSettings } from "../project/project.js";
import { openerOf } from "./outputs.js";
import { checkSavedSettings } from "./saved-settings.js";

/** A file or a folder. `kind` is that of `lumitau info`, but tells a `stack` from one `image`. */
export interface Item {
  path: string;
  kind: string;
  /** Of a setup: the maps that it names. */
  uses?: string[];
  /** Of a table. */
  columns?: string[];
  settings?: SavedSettings;
  /** Why it cannot be read. */
  fault?: string;
}

async function sortDocument(path: string, open: Open): Promise<Item | undefined> {
  const source = await openFile(open, path);
  const document = Object(await readDocument(source)) as Record<string, unknown>;
  if (document.program === SETTINGS_PROGRAM) {
    return { path, kind: "settings", settings: checkSavedSettings(document) };
  }
  if (!("domain" in document)) return undefined;
  const { domain, medium } = await readWrittenSetup(source);
  const uses = [domain.mask, medium.mua, medium.musp].filter((map) => typeof map === "string");
  return { path, kind: "setup", uses };
}

async function sortByInfo(path: string, open: Open): Promise<Item> {
  const job = runJob({ command: "info", inputs: [path], settings: {} }, open, {});
  const { summary } = await drain(job, () => {});
  const { kind, stack, columns } = summary as typeof summary &
    Item & { stack?: { frames: number } };
  if (kind !== "images") return { path, kind, columns };
  return { path, kind: stack && stack.frames < FEWEST_FRAMES ? "image" : "stack" };
}

function sortPath(path: string, open: Open): Promise<Item> {
  const isDocument = /\.(ya?ml|json)$/i.test(path);
  const sort = async () =>
    (isDocument && (await concerning(path, () => sortDocument(path, open)))) ||
    sortByInfo(path, open);
  return sort().catch((error: unknown) => ({
    path,
    kind: "broken",
    fault: faultOf(error).message,
  }));
}

/** The files of a folder that are its frames, curves or ROIs, and so make one input together. */
async function partsOf(files: readonly NamedBlob[], open: Open): Promise<readonly NamedBlob[]> {
  const named = (test: (name: string) => unknown) =>
    files.filter(({ path }) => test(baseName(path)));
  const images = named(isImageName);
  const largest = greatest(images, ({ blob }) => blob.size);
  if (
    largest &&
    images.length >= FEWEST_FRAMES &&
    (await sortPath(largest.path, open)).kind !== "stack"
  ) {
    return images;
  }
  const others = named((name) => !isImageName(name) && (pairIn(name) || /\.roi$/i.test(name)));
  return others.length > 1 ? others : [];
}

export async function sortFiles(files: readonly NamedBlob[], { run }: Context): Promise<Item[]> {
  const open = openerOf(files);
  const paths: string[] = [];
  for (const [folder, inside] of group(files, ({ path }) => folderOf(path))) {
    const parts = new Set(folder === "" ? [] : await partsOf(inside, open));
    if (parts.size > 0) paths.push(folder);
    paths.push(...inside.filter((file) => !parts.has(file)).map(({ path }) => path));
  }
  const items: Item[] = [];
  for (const path of paths.sort(compareNaturally)) {
    run.signal?.throwIfAborted();
    run.onProgress?.({ stage: "reading", done: items.length, total: paths.length });
    items.push(await sortPath(path, open));
  }
  return items;
}
