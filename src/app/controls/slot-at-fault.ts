import type { Finding } from "../../core/finding.js";
import { optionNamed } from "../../commands/flags.js";
import type { OptionTable, TypedSettings } from "../../commands/options.js";

/**
 * The control that is an error's likeliest cause: that of the option's file which it is about, or
 * else of the option that it names, or else of the input which it is about.
 */
export function slotAtFault(
  { code, subjects, option: name }: Finding,
  table: OptionTable,
  settings: TypedSettings,
  inputs: Partial<TypedSettings>,
): string | undefined {
  // The walls have a control, but no option.
  if (code === "walls-unknown") return "walls";
  const subject = subjects?.at(0);
  const holding = (paths: Partial<TypedSettings>) =>
    Object.entries(paths).find(
      ([, path]) => path !== undefined && (subject === path || subject?.startsWith(`${path}/`)),
    )?.[0];
  return holding(settings) ?? optionNamed(table, name)?.flag ?? holding(inputs);
}
