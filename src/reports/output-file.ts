// What a report or a command gives.

/** An output, or a piece of one: a name that comes again continues that file. */
export interface OutputFile {
  /** Relative to the output folder, with `/` between folders. */
  name: string;
  content: Uint8Array | string;
}
