/** The study's own files, and names that Windows reserves. */
const RESERVED =
  /^(summary\.json|regions\.csv|report\.html|study\.png|con|prn|aux|nul|(com|lpt)\d)$/i;
const LONGEST_NAME = 80;

function partsOf(path: string): string[] {
  return path.split(/[\\/]/).filter((part) => !/^\.{0,2}$/.test(part));
}

/** Ever longer names for a path: more of its folders, then the same with its ending. */
function candidates(path: string): string[] {
  const parts = partsOf(path);
  const stem = parts.at(-1)?.replace(/(?<=.)(\.ome|\.nii)?\.[a-z][a-z\d]{1,4}$/i, "") ?? "";
  const tails = (all: string[]) => all.map((_, index) => all.slice(-1 - index).join("-"));
  return [...tails([...parts.slice(0, -1), stem]), ...tails(parts)].map(safeName);
}

function safeName(name: string): string {
  const safe = name
    .slice(-LONGEST_NAME)
    .toWellFormed()
    .replace(/[<>:"|?*\p{Cc}]|^\.|[. ]$/gu, "_");
  return safe === "" || RESERVED.test(safe) ? `_${safe}` : safe;
}

/** The same for names that some disk would not tell apart. */
export const folderKey = (name: string) => name.normalize().toLowerCase();

/** Names a folder for each path, by as much of the path as makes it unique on any disk. */
export function folderNames(paths: readonly string[]): string[] {
  const options = new Map(paths.map((path) => [path, candidates(path)]));
  const claims = new Map<string, number>();
  for (const names of options.values()) {
    for (const name of new Set(names.map(folderKey))) claims.set(name, (claims.get(name) ?? 0) + 1);
  }

  const taken = new Set<string>();
  return paths.map((path) => {
    const names = options.get(path) ?? [];
    const base = names.find((name) => claims.get(folderKey(name)) === 1) ?? names[0];
    // The same file may be listed again with other settings.
    let name = base;
    for (let copy = 2; taken.has(folderKey(name)); copy++) name = `${base}-${copy}`;
    taken.add(folderKey(name));
    return name;
  });
}
