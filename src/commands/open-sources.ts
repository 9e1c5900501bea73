import { LumitauError } from "../core/errors.js";
import { folderOf, tidy } from "../core/paths.js";
import type { Source } from "../io/source.js";
import type { Open } from "./open.js";

/** Opens paths among `sources`, whose names are their paths, as a file system would. */
export function openAmong(sources: readonly Source[]): Open {
  return async (path) => {
    const wanted = tidy(path);
    const file = sources.find(({ name }) => tidy(name) === wanted);
    if (file) return [{ name: path, size: file.size, read: (...range) => file.read(...range) }];
    const inside = sources.filter(({ name }) => folderOf(tidy(name)) === wanted);
    if (inside.length > 0) return inside;
    throw new LumitauError(
      "unreadable-file",
      "It is not among the open files. Open it, or choose another.",
      { subject: path },
    );
  };
}
