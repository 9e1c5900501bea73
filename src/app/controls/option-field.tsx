// One row of a command's table of options, as a control.
import { messageOf } from "../../core/errors.js";
import type { Option } from "../../commands/options.js";
import { significant } from "../../core/numbers.js";
import { plainChoices, Select } from "./choice.js";
import { FileField, FileRow } from "./file-field.js";
import { controlId, FormField, useForm } from "./form.js";
import { TextInput, tryParse } from "./text-input.js";

/** The powers of ten that a slider spans. Other values can be typed. */
const SLIDERS: Partial<Record<string, readonly [number, number]>> = {
  beta: [-1, 2],
  strength: [-1, 1],
};

function parseFault(option: Option, text: string): string | undefined {
  try {
    if (text !== "") option.parse(text);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

function placeholderOf(option: Option): string | undefined {
  if (option.kind === "text-or-file") return "A number, or a file";

  return option.default ?? (option.example && `e.g. ${option.example}`);
}

function Slider({ option, span: [min, max] }: { option: Option; span: readonly [number, number] }) {
  const { settings, set } = useForm();
  const value = Number(
    tryParse((text) => option.parse(text), settings[option.flag] ?? option.default),
  );
  return (
    <input
      type="range"
      aria-label={`Slider for ${option.label}`}
      aria-valuetext={String(value)}
      {...{ min, max, step: 0.01 }}
      value={Math.log10(value)}
      onInput={({ currentTarget }) =>
        set(option.flag, String(significant(10 ** currentTarget.valueAsNumber, 3)))
      }
    />
  );
}

function TextField({ option }: { option: Option }) {
  const { screen, settings, set, ...form } = useForm();
  const { flag, label, help } = option;
  const [id, text, span] = [controlId(screen, flag), settings[flag] ?? "", SLIDERS[flag]];
  const fault = parseFault(option, text);
  const input = (
    <TextInput
      {...{ id, label }}
      value={text}
      placeholder={placeholderOf(option)}
      faultId={fault !== undefined || form.fault?.slot === flag ? `${id}-fault` : undefined}
      accepts={(draft) => parseFault(option, draft) === undefined}
      onCommit={(committed) => set(flag, committed)}
    />
  );
  return (
    <FormField slot={flag} {...{ label, help, fault }}>
      {option.kind === "text-or-file" ? (
        <FileRow slot={flag} label={label} takesFolder>
          {input}
        </FileRow>
      ) : span ? (
        <div class="row sliding">
          <Slider option={option} span={span} />
          {input}
        </div>
      ) : (
        input
      )}
    </FormField>
  );
}

export function OptionField({ option, remark }: { option: Option; remark?: string }) {
  const { screen, settings, set } = useForm();
  const { flag, kind, label, help, choices = [], placeholder } = option;
  const field = { slot: flag, label, help, remark };
  const [id, text] = [controlId(screen, flag), settings[flag] as string | undefined];
  if (kind === "file") {
    return (
      <FileField
        {...field}
        path={text}
        takesFolder={placeholder !== "FILE"}
        onChange={(path = "") => set(flag, path)}
      />
    );
  }
  if (kind === "switch") {
    const isOn = tryParse((given) => option.parse(given), text ?? "no") === true;
    return (
      <FormField {...field}>
        <input
          id={id}
          type="checkbox"
          checked={isOn}
          onChange={() => set(flag, isOn ? "" : "true")}
        />
      </FormField>
    );
  }
  if (kind !== "choice") return <TextField option={option} />;
  const chosen =
    text === undefined ? option.default : tryParse((given) => option.parse(given), text);
  return (
    <FormField {...field}>
      <Select
        {...{ id, label }}
        value={chosen === undefined ? "" : String(chosen as string | number)}
        choices={
          option.default ? plainChoices(choices) : [["", "Not given"], ...plainChoices(choices)]
        }
        onChange={(choice) => set(flag, choice === option.default ? "" : choice)}
      />
    </FormField>
  );
}
