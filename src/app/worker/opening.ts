// Reads what the user opens, and brings back the files that saved settings had from the app.
import { strToU8 } from "fflate";
import { concerning } from "../../core/errors.js";
import { sourceFromBlob } from "../../io/source.js";
import type { TaskContext } from "../tasks/protocol.js";
import { madeFile, type NamedBlob, type ProjectFile } from "../project/files.js";
import type { Opened, Preset } from "../project/opening.js";
import { makeExample } from "./examples.js";
import { checkSavedSettings, readAnyDocument } from "./saved-settings.js";
import { sortFiles } from "./sort.js";

export function readPreset({ path, blob }: NamedBlob, context: TaskContext): Promise<Preset> {
  return concerning(path, async () => {
    const saved = checkSavedSettings(await readAnyDocument(sourceFromBlob(path, blob)));
    const made = saved.made.map((file) => madeFile(file.path, strToU8(atob(file.base64), true)));
    const all = [await sortFiles(made, context.run)];
    for (const name of saved.examples) all.push(await makeExample(name, context));
    const [files, items] = [all.flatMap((each) => each.files), all.flatMap((each) => each.items)];
    return { path, choices: saved.choices, unused: saved.unused, files, items };
  });
}

/** With `isWhole`, each folder is one input, and saved settings are not applied. */
export async function openFiles(
  { files, isWhole }: { files: readonly ProjectFile[]; isWhole?: boolean },
  context: TaskContext,
): Promise<Opened> {
  const sorted = await sortFiles(files, context.run, isWhole);
  const settings = sorted.items.filter(({ kind }) => kind === "settings");
  const only = settings.length === 1 && files.find(({ path }) => path === settings[0].path);
  return only && !isWhole ? { ...sorted, preset: await readPreset(only, context) } : sorted;
}
