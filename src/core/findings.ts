import { LumitauError, type ErrorCode } from "./errors.js";
import { about, makeFinding, remarksOf, type Finding, type Remarks } from "./finding.js";
import type { Message } from "./message.js";

/** The wording of each code, from its values. Each job has one, and its numerics have no sentences. */
export type Catalogue = Readonly<Record<string, (values: never) => Message>>;

/** A code of the catalogue, with the values that it needs. */
export type CatalogueEntry<Codes extends Catalogue> = {
  [Code in keyof Codes & string]: [code: Code, ...values: Parameters<Codes[Code]>];
}[keyof Codes & string];

/** One finding of a catalogue, for code that returns its findings. */
export function findingIn<Codes extends Catalogue>(
  catalogue: Codes,
  severity: Finding["severity"],
  [code, values]: CatalogueEntry<Codes>,
): Finding {
  return makeFinding(code, severity, values ?? {}, catalogue[code](values as never));
}

/** What takes findings of any catalogue. */
export type FindingSink = Pick<Findings<Catalogue>, "add">;

const keyOf = ({ subjects, wording }: Finding) => JSON.stringify([subjects, wording]);

/** Collects what one call finds in its data. */
export class Findings<Codes extends Catalogue> {
  readonly #found = new Map<string, Finding>();
  readonly #catalogue: Codes;
  readonly #force: boolean;

  constructor(catalogue: Codes, force = false) {
    this.#catalogue = catalogue;
    this.#force = force;
  }

  /** What was corrected, left out or chosen on the user's behalf. */
  note(...entry: CatalogueEntry<Codes>): void {
    this.add([findingIn(this.#catalogue, "note", entry)]);
  }

  /** What may make the result wrong. */
  warn(...entry: CatalogueEntry<Codes>): void {
    this.add([findingIn(this.#catalogue, "warning", entry)]);
  }

  /** Stops on data that would give a wrong answer, or only warns if the user forces the run. */
  refuse(...entry: CatalogueEntry<Codes>): void {
    if (!this.#force) throw this.error("refused", ...entry);
    this.warn(...entry);
  }

  /** An error that `force` does not overrule. */
  error(kind: ErrorCode, ...entry: CatalogueEntry<Codes>): LumitauError {
    return new LumitauError(kind, findingIn(this.#catalogue, "error", entry));
  }

  /** Takes over the findings of an earlier step, perhaps about another file. Repeats count once. */
  add(findings: readonly Finding[], subject?: string): void {
    for (const each of findings) {
      const finding = subject === undefined ? each : about(subject, each);
      this.#found.set(keyOf(finding), finding);
    }
  }

  has(finding: Finding): boolean {
    return this.#found.has(keyOf(finding));
  }

  get list(): Finding[] {
    return [...this.#found.values()];
  }

  /** For a result: the findings, and their sentences in the library's terms. */
  remarks(): Remarks {
    return remarksOf(this.list);
  }
}
