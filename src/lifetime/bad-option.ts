// The error for an option with a value that it cannot have.
import { LumitauError } from "../core/errors.js";
import { option, words, type Message } from "../core/message.js";

export function badOption(name: string, value: unknown, remedy: Message): LumitauError {
  const found =
    typeof value === "string"
      ? `"${value}"`
      : value === undefined
        ? "missing"
        : String(value as number);
  return new LumitauError("invalid-option", words`${option(name)} is ${found}. ${remedy}`);
}

export function requireChoice(name: string, value: unknown, choices: readonly string[]): void {
  if (value === undefined || choices.includes(value as string)) return;
  throw badOption(name, value, `Choose ${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}.`);
}
