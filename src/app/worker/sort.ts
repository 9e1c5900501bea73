// Splits what was opened into items: files, and folders whose files make one input together.
import { greatest, group, groups } from "d3-array";
import type { Open } from "../../commands/open.js";
import { SUMMARY_FILE } from "../../commands/summary.js";
import { baseName, folderOf } from "../../core/paths.js";
import type { RunOptions } from "../../core/run.js";
import { MIN_FRAMES } from "../../io/arrays/axes.js";
import { pairIn } from "../../io/curves/text.js";
import { compareNaturally, isImageName, patternOf } from "../../io/frame-names.js";
import { rootOf, type ProjectFile } from "../project/files.js";
import { slotByName } from "../project/guess.js";
import type { Item } from "../project/items.js";
import type { SortedFiles } from "../project/opening.js";
import { itemAt } from "./describe.js";
import { openerOf } from "./outputs.js";

const pathsOf = (files: readonly ProjectFile[]) => files.map(({ path }) => path);

/** The images that are a stack's frames. A dark frame, a mask or a reference may lie among them. */
async function framesAmong(files: readonly ProjectFile[], open: Open): Promise<ProjectFile[]> {
  const images = files.filter(({ path }) => isImageName(baseName(path)));
  if (images.length < MIN_FRAMES) return [];
  const plain: ProjectFile[][] = [];
  for (const [, alike] of groups(images, ({ path }) => patternOf(baseName(path)))) {
    // A file that was cut short is not the largest.
    const item = await itemAt((greatest(alike, ({ blob }) => blob.size) as ProjectFile).path, open);
    const slot = slotByName(item);
    if (slot === "input") return [];
    // A folder of a dark frame's or a reference's frames may be named after that.
    const isAlone = alike.length === images.length && slot === "dark";
    if (item.kind === "image" && (slot === undefined || isAlone)) plain.push(alike);
  }
  const numbered = plain.filter((alike) => alike.length >= MIN_FRAMES).flat();
  return numbered.length > 0 || plain.flat().length < images.length ? numbered : images;
}

/** The folder as one item, if some of its files belong together. */
async function wholeOf(folder: string, files: readonly ProjectFile[], open: Open) {
  const summary = files.find(({ path }) => baseName(path) === SUMMARY_FILE);
  const result = summary && (await itemAt(summary.path, open));
  if (result?.kind === "result") {
    const outputs = new Set([result.path, ...(result.uses ?? [])]);
    return { ...result, path: folder, parts: pathsOf(files).filter((path) => outputs.has(path)) };
  }
  const frames = await framesAmong(files, open);
  if (frames.length > 0) return { ...(await itemAt(folder, open)), parts: pathsOf(frames) };
  const others = pathsOf(files).filter((path) => !isImageName(baseName(path)));
  const curves = others.filter((path) => pairIn(baseName(path)));
  // They may be one acquisition or a series, which only the settings can say.
  if (curves.length > 1)
    return {
      path: folder,
      kind: "curves" as const,
      detail: `${curves.length} files`,
      parts: curves,
    };
  const rois = others.filter((path) => /\.roi$/i.test(path));
  const isRoiSet = rois.length > 1 && others.length === files.length;
  return isRoiSet ? { ...(await itemAt(folder, open)), parts: rois } : undefined;
}

async function itemsIn(
  folder: string,
  files: readonly ProjectFile[],
  open: Open,
  tick: () => void,
) {
  const whole: Item | undefined = folder === "" ? undefined : await wholeOf(folder, files, open);
  const items = whole ? [whole] : [];
  const parts = new Set(whole?.parts);
  for (const path of pathsOf(files)) {
    tick();
    if (!parts.has(path)) items.push(await itemAt(path, open));
  }
  return items;
}

/** With `isWhole`, each opened folder is one item, as when it is dropped on a control. */
export async function sortFiles(
  files: readonly ProjectFile[],
  { signal, onProgress }: RunOptions,
  isWhole = false,
): Promise<SortedFiles> {
  let done = 0;
  const tick = () => {
    signal?.throwIfAborted();
    onProgress?.({ stage: "reading", done: done++, total: files.length });
  };
  const items: Item[] = [];
  for (const [place, inside] of group(files, ({ path }) => (isWhole ? rootOf : folderOf)(path))) {
    const open = openerOf(inside);
    if (!isWhole) items.push(...(await itemsIn(place, inside, open, tick)));
    else {
      const whole = inside[0].path === place ? undefined : await wholeOf(place, inside, open);
      items.push({ ...(whole ?? (await itemAt(place, open))), parts: pathsOf(inside) });
    }
  }
  const maps = new Map(
    items.flatMap(({ path, kind, uses }) => (kind === "setup" ? [[path, uses]] : [])),
  );
  return {
    files: files.map((file) => ({ ...file, uses: maps.get(file.path) })),
    items: items.sort((a, b) => compareNaturally(a.path, b.path)),
  };
}
