// A folder whose files one OME description arranges, whatever their names say.
import { concerning } from "../../core/errors.js";
import { MAX_METADATA_BYTES, requireAtMost } from "../arrays/limits.js";
import type { StoredArray } from "../arrays/stored-array.js";
import { readExactly } from "../binary.js";
import { detectFormat } from "../format.js";
import { compareNaturally, isImageName, patternOf } from "../frame-names.js";
import { readingNote } from "../messages.js";
import type { Source } from "../source.js";
import { fileNameOf } from "../sources.js";
import { attribute, elements, type XmlElement } from "../xml.js";
import { readDirectories } from "./directories.js";
import { omeLayouts, readOme } from "./ome.js";
import { describePage, type Page } from "./page.js";
import { arrayOf } from "./reader.js";

const keyOf = (name = "") => name.replace(/^.*[\\/]/, "").toLowerCase();

/** That of a TIFF, or of a companion file that holds nothing else. */
function descriptionIn(source: Source): Promise<XmlElement | undefined> {
  return concerning(fileNameOf(source), async () => {
    if ((await detectFormat(source)) === "tiff")
      return readOme(await (await readDirectories(source))[0].text("description"));
    requireAtMost(MAX_METADATA_BYTES, source.size, "bytes of metadata");
    const bytes = await readExactly(source, 0, source.size, "its description");
    return readOme(new TextDecoder().decode(bytes));
  });
}

/** Undefined unless a description names several of the files, and leaves out only single others. */
export async function openOmeSet(sources: readonly Source[]): Promise<StoredArray[] | undefined> {
  const files = new Map(sources.map((source) => [keyOf(source.name), source]));
  const names = [...files.keys()].filter(isImageName).sort(compareNaturally);
  const first = files.get(names.find((name) => name.includes(".ome.")) ?? "");
  if (!first) return undefined;
  const own = await descriptionIn(first);
  const master = files.get(keyOf(attribute(elements(own, "BinaryOnly").at(0), "MetadataFile")));
  const ome = master ? await descriptionIn(master) : own;
  const nameOf = (file?: XmlElement) => keyOf(file ? attribute(file, "FileName") : first.name);
  const named = new Set(elements(ome, "UUID").map(nameOf));
  const members = [...files].filter(([name]) => named.has(name));
  const others = names.filter((name) => !named.has(name));
  const patterns = new Set(members.map(([name]) => patternOf(name)));
  const isAlone = (name: string) => patterns.size < patterns.add(patternOf(name)).size;
  if (!ome || members.length < 2 || !others.every(isAlone)) return undefined;

  const spansFiles = (image: XmlElement) => new Set(elements(image, "UUID").map(nameOf)).size > 1;
  // Files that each hold and describe whole images are a series by their names.
  if (!master && !elements(ome, "Image").some(spansFiles)) return undefined;

  const pages: Page[] = [];
  const spans = new Map<string, { first: number; count: number }>();
  for (const [name, source] of members) {
    await concerning(fileNameOf(source), async () => {
      const directories = await readDirectories(source);
      spans.set(name, { first: pages.length, count: directories.length });
      for (const directory of directories) pages.push(await describePage(directory));
    });
  }
  const leftOut = others.flatMap((name) => files.get(name) ?? []).map(fileNameOf);
  const arrays = [];
  for (const layout of omeLayouts(ome, { pages, locate: (file) => spans.get(nameOf(file)) })) {
    if (layout.plain) return undefined;
    const array = await arrayOf(layout, pages);
    array.findings?.push(readingNote("ome-set-read", { fileCount: members.length, leftOut }));
    arrays.push(array);
  }
  return arrays;
}
