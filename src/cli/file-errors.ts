import { LumitauError, messageOf, type ErrorCode } from "../core/errors.js";

const CAUSES: Readonly<Record<string, string>> = {
  ENOENT: "There is no such file or folder. Check the path.",
  ENOTDIR: "Part of this path is a file, not a folder. Check the path.",
  EEXIST: "A file stands where a folder is needed. Choose another path.",
  EISDIR: "This is a folder, but a file is needed.",
  EACCES: "Permission is denied. Check who may use it.",
  EPERM: "Permission is denied. Close any program that has it open.",
  EBUSY: "Another program is using it. Close that program.",
  EROFS: "The disk is read-only. Choose another place.",
  ENOSPC: "The disk is full. Free some space, or choose another place.",
  EDQUOT: "Your disk quota is used up. Free some space, or choose another place.",
  EFBIG: "The file would be larger than this disk allows. Choose another place.",
};

/** Runs a file-system action, and words its failure for users. */
export function onPath<T>(path: string, code: ErrorCode, action: () => T): T {
  try {
    return action();
  } catch (cause) {
    if (cause instanceof LumitauError) throw cause;
    const reason = CAUSES[(cause as NodeJS.ErrnoException).code ?? ""] ?? messageOf(cause);
    throw new LumitauError(code, reason, { subject: path, cause });
  }
}
