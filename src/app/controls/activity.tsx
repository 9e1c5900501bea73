// How work that is under way, has failed or has something to say is shown.
import type { ComponentChildren } from "preact";
import { sentenceOf, type Finding } from "../../core/finding.js";
import { wordingOf } from "../tasks/protocol.js";
import type { Activity } from "../tasks/use-task.js";
import { Sentence, useForm } from "./form.js";

const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

export function Busy({
  progress,
  cancel,
  doing = "Working",
}: Pick<Activity, "progress" | "cancel"> & { doing?: string }) {
  const stage = capitalised(progress?.stage ?? doing);
  return (
    <div class="busy">
      <span>{stage}…</span>
      {progress ? (
        <progress key="known" aria-label={stage} value={progress.done} max={progress.total} />
      ) : (
        <progress aria-label={stage} />
      )}
      <button onClick={cancel}>Cancel</button>
    </div>
  );
}

/** Stands in the place of a result, or over one that no longer holds. */
export function Prompt({
  title,
  isFault,
  children,
}: {
  title: string;
  isFault?: boolean;
  children?: ComponentChildren;
}) {
  return (
    <div class={isFault ? "prompt failed" : "prompt"} role={isFault ? "alert" : "status"}>
      <strong>{title}</strong>
      {children}
    </div>
  );
}

interface StoppedProps {
  activity: Activity;
  /** Titles, by the finding's code, for errors that only ask for a setting not yet given. */
  questions?: Partial<Record<string, string>>;
  /** Overrules a refusal, in place of setting `force`. */
  onOverrule?: () => void;
  /** A further way on. */
  children?: ComponentChildren;
}

export function Stopped({
  activity: { status, fault, retry },
  questions,
  onOverrule,
  children,
}: StoppedProps) {
  const { set, options } = useForm();
  if (status === "cancelled") {
    return (
      <Prompt title="Cancelled">
        <button onClick={retry}>Run again</button>
      </Prompt>
    );
  }
  if (!fault) return null;
  const isRefusal = fault.code === "refused" && options.some(({ flag }) => flag === "force");
  const question = fault.finding && questions?.[fault.finding.code];
  const verdict = isRefusal ? "This would give a wrong answer" : "No result with these settings";
  return (
    <Prompt isFault={!question} title={question ?? verdict}>
      <p>
        <Sentence text={wordingOf(fault)} />
      </p>
      {isRefusal && (
        <button onClick={onOverrule ?? (() => set("force", "true"))}>Run anyway</button>
      )}
      {children}
    </Prompt>
  );
}

/** For the elements that show a task's result, which fade unless it is current or about to be. */
export function freshness({ status, isSlow }: Pick<Activity, "status"> & Partial<Activity>) {
  const isFaded = status === "running" ? isSlow : status !== "done";
  return {
    "data-status": status,
    "data-faded": isFaded || undefined,
    "aria-busy": status === "running",
  };
}

export function RemarkList({ findings }: { findings: readonly Finding[] }) {
  if (findings.length === 0) return null;
  const sentences = (severity: Finding["severity"]) =>
    findings
      .filter((finding) => finding.severity === severity)
      .map((finding) => sentenceOf(finding));
  return (
    <ul class="remarks" aria-label="Corrections and warnings" tabIndex={0}>
      {sentences("warning").map((text, index, { length }) => (
        <li class="warning">
          {/* In a low window, a long warning pushes the next out of sight. */}
          <b>{length > 1 ? `Warning ${index + 1} of ${length}` : "Warning"}</b>
          <span>
            <Sentence text={text} />
          </span>
        </li>
      ))}
      {sentences("note").map((text) => (
        <li>
          <b>Note</b>
          <span>
            <Sentence text={text} />
          </span>
        </li>
      ))}
    </ul>
  );
}
