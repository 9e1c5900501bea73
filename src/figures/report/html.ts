import { toBase64 } from "@exodus/bytes/base64.js";

/** Markup that is safe to put in a page. Only this file makes it. */
class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export type { Html };

/** What a page can hold. Strings are always text; `false` and `undefined` give nothing. */
export type Content = Html | string | number | false | undefined | readonly Content[];

/** Unlike `join`, it does not copy the figures again at each level of a page. */
const concatenate = (parts: readonly string[]) => parts.reduce((all, part) => all + part, "");

function toMarkup(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (content === false || content === undefined) return "";
  if (typeof content === "object") return concatenate(content.map(toMarkup));
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A template that escapes every string put into it. Keep attributes' values in quotes. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(concatenate(parts.map((part, index) => part + toMarkup(contents[index]))));
}

export function pngAddress(png: Uint8Array): Html {
  return new Html(`data:image/png;base64,${toBase64(png)}`);
}
