import { useEffect, useRef, useState } from "preact/hooks";
import { significant } from "../../core/numbers.js";
import { parseNumber } from "../../core/units.js";
import { useStudio } from "../studio.js";
import { isUndoKey } from "./use-gestures.js";

const PAUSE_MILLISECONDS = 600;

interface TextInputProps {
  label: string;
  value: string;
  onCommit: (text: string) => void;
  /** Text that it accepts also counts after a pause in the typing. */
  accepts?: (text: string) => boolean;
  id?: string;
  placeholder?: string;
  /** The id of what describes its fault. */
  faultId?: string;
}

/** Its text counts on Enter or on leaving it, so that half a number starts no work. */
export function TextInput({ label, value, onCommit, accepts, faultId, ...plain }: TextInputProps) {
  const [draft, setDraft] = useState<string>();
  const { within } = useStudio();
  // All that is typed in one visit is one step to undo.
  const visit = useRef({});
  const commit = () => {
    if (draft !== undefined && draft.trim() !== value)
      within(visit.current, () => onCommit(draft.trim()));
  };
  const finish = () => {
    commit();
    setDraft(undefined);
    visit.current = {};
  };
  useEffect(() => {
    const timer =
      draft !== undefined && accepts?.(draft) ? setTimeout(commit, PAUSE_MILLISECONDS) : undefined;
    return () => clearTimeout(timer);
  }, [draft]);
  return (
    <input
      {...plain}
      type="text"
      aria-label={label}
      aria-invalid={faultId !== undefined}
      aria-describedby={faultId}
      autocomplete="off"
      spellcheck={false}
      value={draft ?? value}
      onInput={({ currentTarget }) => setDraft(currentTarget.value)}
      onBlur={finish}
      onKeyDown={(event) => (event.key === "Enter" || isUndoKey(event)) && finish()}
    />
  );
}

/** What `parse` makes of the text, unless it refuses it. */
export function tryParse<Value>(parse: (text: string) => Value, text: string): Value | undefined {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

/** Text that is no number gives way to the number that was there. */
export function NumberInput(props: {
  label: string;
  value: number;
  onCommit: (value: number) => void;
}) {
  const commit = (text: string) => {
    const number = tryParse(parseNumber, text);
    if (number !== undefined) props.onCommit(number);
  };
  return (
    <TextInput label={props.label} value={String(significant(props.value, 5))} onCommit={commit} />
  );
}
