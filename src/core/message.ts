// Sentences that name options. The library and the command call one option by different names, so
// a message keeps each name apart from its words until it is shown.

/** An option, by its name in the library, such as `decay.fitFromSeconds`. */
export interface OptionName {
  option: string;
}

/** Words, and the options among them. It is plain data, so workers can be sent it. */
export type Message = string | readonly (string | OptionName)[];

export const option = (name: string): OptionName => ({ option: name });

function partsOf(piece: Message | OptionName | number): readonly (string | OptionName)[] {
  if (typeof piece !== "object") return [String(piece)];
  return "option" in piece ? [piece] : piece;
}

/**
 * A message from a template, whose slots take options and other messages too.
 *
 * @example
 * words`The stack has ${frames} frames. Check ${option("phasesDegrees")}.`
 */
export function words(
  literals: TemplateStringsArray,
  ...slots: (Message | OptionName | number)[]
): Message {
  return literals
    .flatMap((literal, index) => [literal, ...partsOf(slots[index] ?? "")])
    .filter((part) => part !== "");
}

/** The first option that a message names, which by convention is the one at fault. */
export function optionIn(message: Message): string | undefined {
  return partsOf(message).find((part) => typeof part === "object")?.option;
}

/** The message as text. `show` gives an option's name as its reader knows it. */
export function render(message: Message, show = (name: string) => `\`${name}\``): string {
  return partsOf(message)
    .map((part) => (typeof part === "string" ? part : show(part.option)))
    .join("");
}
