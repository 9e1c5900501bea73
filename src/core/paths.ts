// Paths as text, with either separator, since jobs also run where there is no file system.

/** Where `path` leads when it is written inside the file `holder`, such as a setup. */
export function relativeToFile(holder: string, path: string): string {
  if (/^([\\/]|[a-z]:)/i.test(path)) return path;
  // A file written on Windows must also work elsewhere.
  return holder.replace(/[^\\/]*$/, "") + path.replaceAll("\\", "/");
}

/** The last part of a path. */
export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast((part) => part !== "") ?? path;
}

/** All but the last part of a path with `/` between its folders. */
export function folderOf(path: string): string {
  return path.replace(/\/?[^/]*$/, "");
}

/** Resolves `.` and `..`, and writes every separator as `/`. */
export function tidy(path: string): string {
  const parts: string[] = [];
  for (const part of path.split(/[\\/]/)) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}
