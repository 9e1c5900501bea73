import { LumitauError } from "../core/errors.js";
import type { Source } from "../io/source.js";
import type { Open } from "./open.js";

/** Opens a path that must be one file. */
export async function openFile(open: Open, path: string): Promise<Source> {
  const sources = await open(path);
  if (sources.length === 1 && sources[0].name === path) return sources[0];
  throw new LumitauError("unreadable-file", "This is a folder, but a file is needed.", {
    subject: path,
  });
}
