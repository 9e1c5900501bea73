// How a command gets its inputs.
import type { Source } from "../io/source.js";

/** Gives a file as one source, or a folder as its files, in no fixed order. */
export type Open = (path: string) => Promise<Source[]>;
