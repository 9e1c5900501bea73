import { existsSync } from "node:fs";
import { isAbsolute, sep } from "node:path";

/** The paths that a pattern matches, or the text itself if there are none, as in a POSIX shell. */
async function expand(text: string): Promise<string[]> {
  if (!/[*?]/.test(text) || existsSync(text)) return [text];
  const { escapePath, glob } = await import("tinyglobby");
  // Windows has only these two wildcards, and brackets are common in its folders' names.
  const pattern = text.replaceAll(sep, "/").replace(/[^*?]+/g, escapePath);
  const paths = await glob(pattern, {
    absolute: isAbsolute(text),
    caseSensitiveMatch: process.platform !== "win32",
    expandDirectories: false,
    onlyFiles: false,
  });
  return paths.length > 0 ? paths.map((path) => path.replace(/\/$/, "")).sort() : [text];
}

/** Expands the patterns among a command's arguments, which the shells of Windows leave alone. */
export async function expandPatterns(words: readonly string[]): Promise<string[]> {
  return (await Promise.all(words.map(expand))).flat();
}
