// A screen's controls, and the messages that point at them.
import { createContext, type ComponentChildren } from "preact";
import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { render, type Message } from "../../core/message.js";
import { optionNamed } from "../../commands/flags.js";
import type { Option, OptionTable, TypedSettings } from "../../commands/options.js";
import { baseName } from "../../core/paths.js";
import { wordingOf, type Fault } from "../tasks/protocol.js";
import { undecidedText } from "../project/notices.js";
import { withSetting, type Acquisitions, type ScreenName } from "../project/project.js";
import { useStudio } from "../studio.js";
import { slotAtFault } from "./slot-at-fault.js";

interface Form {
  screen: ScreenName;
  table: OptionTable;
  options: Option[];
  settings: TypedSettings;
  set: (flag: string, text: string) => void;
  /** The control that is about to take the focus. */
  sought?: string;
  seek: (slot?: string) => void;
  /** With the control that is its likeliest cause. */
  fault?: Fault & { slot?: string };
}

export const FormContext = createContext<Form | undefined>(undefined);

export const useForm = () => useContext(FormContext) as Form;

export const controlId = (screen: ScreenName, slot: string) => `${screen}-${slot}`;

export function useNewForm(
  screen: ScreenName,
  table: OptionTable,
  inputs: Partial<TypedSettings>,
  fault?: Fault,
): Form {
  const { project, change } = useStudio();
  const { settings } = project[screen];
  const [sought, seek] = useState<string>();
  return {
    screen,
    table,
    options: Object.values(table),
    settings,
    sought,
    seek,
    set: (flag, text) =>
      change(screen, (part) => ({ settings: withSetting(part.settings, flag, text) })),
    fault: fault && {
      ...fault,
      slot: fault.finding && slotAtFault(fault.finding, table, settings, inputs),
    },
  };
}

/** A message, with each option as a link to its control. */
export function Sentence({ text }: { text: Message }) {
  const { seek, table } = useForm();
  const parts = [text].flat().map((part) => {
    if (typeof part === "string") return part;
    const row = optionNamed(table, part.option);
    if (!row) return render([part]);
    return (
      <button class="link" onClick={() => seek(row.flag)}>
        {row.label}
      </button>
    );
  });
  return <>{parts}</>;
}

/** Shows a control's help. */
export const HelpContext = createContext<(help: Message) => void>(() => {});

interface FieldProps {
  slot: string;
  label: string;
  help?: Message;
  /** Takes the place of the form's. */
  fault?: string;
  remark?: string;
  children: ComponentChildren;
}

/** A label, its control, and the fault that it causes. */
export function FormField({ slot, label, help, remark, children, ...own }: FieldProps) {
  const form = useForm();
  const fault = own.fault ?? (form.fault?.slot === slot ? wordingOf(form.fault) : undefined);
  const { project } = useStudio();
  const { study } = project[form.screen] as Partial<Acquisitions>;
  const isGiven =
    study?.shown && (slot === "setup" ? study.shown.setup : study.shown.own[slot]) !== undefined;
  const question = project.questions.find(
    (each) => each.screen === form.screen && each.slot === slot,
  );
  const showHelp = useContext(HelpContext);
  const explain = () => help && showHelp(help);
  const id = controlId(form.screen, slot);
  const field = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // It must not scroll away what is being typed.
    if (fault && !document.activeElement?.matches(".field [type=text]"))
      field.current?.scrollIntoView({ block: "nearest" });
  }, [fault && render(fault)]);
  useEffect(() => {
    if (form.sought !== slot) return;
    document.getElementById(id)?.focus();
    form.seek();
  }, [form.sought]);
  return (
    <div class="field" ref={field} onFocusIn={explain} onPointerOver={explain}>
      <label for={id}>{label}</label>
      {isGiven ? <fieldset disabled>{children}</fieldset> : children}
      {isGiven && <p class="remark">From {baseName(study.manifest)}, for this row.</p>}
      {question && !isGiven && <p class="question">{undecidedText(question)}</p>}
      {remark && <p class="remark">{remark}</p>}
      {fault && (
        <p class="fault" id={`${id}-fault`}>
          <Sentence text={fault} />
        </p>
      )}
    </div>
  );
}
