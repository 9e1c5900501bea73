import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Message } from "../../core/message.js";
import { HelpContext, Sentence, useForm } from "./form.js";
import { OptionField } from "./option-field.js";

function skipToStage(): void {
  document.querySelector<HTMLElement>("main:not([hidden]) .stage :enabled")?.focus();
}

/** The column of controls, above the help for the one under the pointer or in focus. */
export function Sidebar({ children }: { children: ComponentChildren }) {
  const [help, setHelp] = useState<Message>("Point at a setting to see what it does.");
  return (
    <aside class="sidebar" aria-label="Settings">
      <button class="skip" onClick={skipToStage}>
        Skip the settings
      </button>
      <div class="controls">
        <HelpContext.Provider value={setHelp}>{children}</HelpContext.Provider>
      </div>
      <p class="help">
        <Sentence text={help} />
      </p>
    </aside>
  );
}

interface GroupProps {
  title: string;
  isOpen?: boolean;
  /** The flags of its controls. It unfolds for one that is sought or at fault. */
  flags?: readonly string[];
  children: ComponentChildren;
}

/** Folded, it has no controls, which would slow down every move of a slider. */
export function Group({ title, flags = [], children, ...first }: GroupProps) {
  const { settings, sought, fault } = useForm();
  const [isOpen, setOpen] = useState(first.isOpen ?? false);
  const isCalledFor = flags.some((flag) => flag === sought || flag === fault?.slot);
  useLayoutEffect(() => {
    if (isCalledFor) setOpen(true);
  }, [isCalledFor, sought]);
  const count = flags.filter((flag) => flag in settings).length;
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        {title}
        {count > 0 && <span class="count">{count} set</span>}
      </summary>
      {isOpen && children}
    </details>
  );
}

/** A table's groups of options, folded away, but for those that the screen shows itself. */
export function OptionGroups({ except }: { except: readonly string[] }) {
  const { options } = useForm();
  const titles = [...new Set(options.map(({ group }) => group))].filter(
    (title) => !except.includes(title),
  );
  const groups = titles.map((title) => {
    const members = options.filter(({ group }) => group === title);
    return (
      <Group key={title} title={title} flags={members.map(({ flag }) => flag)}>
        {members.map((option) => (
          <OptionField key={option.flag} option={option} />
        ))}
      </Group>
    );
  });
  return <>{groups}</>;
}
