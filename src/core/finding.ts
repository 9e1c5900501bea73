import { optionIn, render, words, type Message } from "./message.js";

/** Something that a run has to say about its data, in a form that programs can read. */
export interface Finding {
  /** Stable, such as `fading-corrected`. The catalogues, in files named `messages`, hold the codes. */
  code: string;
  /** A note says what was done, a warning what may be wrong, and an error why the run stopped. */
  severity: "note" | "warning" | "error";
  /** The option at fault, or the one that changes what was done. */
  option?: string;
  /** The figures behind it, with units in their names. */
  values: Readonly<Record<string, unknown>>;
  /** What it is about, outermost first, if not the run's main input: a file, say, or the reference. */
  subjects?: readonly string[];
  /** Its sentence, with the names of options kept apart. */
  wording: Message;
}

/** What every result says about its data. */
export interface Remarks {
  /** What was corrected, left out or chosen. */
  notes: string[];
  /** What may make the result wrong. */
  warnings: string[];
  /** Both of those, as data. */
  findings: Finding[];
}

export function makeFinding(
  code: string,
  severity: Finding["severity"],
  values: Finding["values"],
  wording: Message,
): Finding {
  const option = optionIn(wording);
  return { code, severity, ...(option && { option }), values, wording };
}

/** The same finding about `subject`. */
export function about(subject: string, finding: Finding): Finding {
  const { subjects = [] } = finding;
  return subjects[0] === subject ? finding : { ...finding, subjects: [subject, ...subjects] };
}

/** A finding that `cause` led to. Its sentence is `lead`, and then that of the cause. */
export function causedBy(
  cause: Finding,
  code: string,
  severity: Finding["severity"],
  values: Finding["values"],
  lead: Message,
): Finding {
  const all = { ...values, cause: { code: cause.code, values: cause.values } };
  return makeFinding(code, severity, all, words`${lead} ${sentenceOf(cause)}`);
}

/** A finding's sentence, after its subjects. */
export function sentenceOf({ subjects = [], wording }: Finding): Message {
  return words`${subjects.map((subject) => `${subject}: `).join("")}${wording}`;
}

/** Words the findings. `show` gives an option's name as the reader knows it. */
export function remarksOf(findings: readonly Finding[], show?: (name: string) => string): Remarks {
  const worded = (severity: Finding["severity"]) =>
    findings
      .filter((finding) => finding.severity === severity)
      .map((finding) => render(sentenceOf(finding), show));
  return { notes: worded("note"), warnings: worded("warning"), findings: [...findings] };
}
