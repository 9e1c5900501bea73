import { parseXml, XmlElement, type XmlDocument, type XmlNode } from "@rgrove/parse-xml";
import { messageOf } from "../core/errors.js";
import { requireAtMost } from "./arrays/limits.js";
import { damaged } from "./binary.js";

export type { XmlElement };

/** Each becomes an object of a few hundred bytes. */
const MAX_XML_TAGS = 2 ** 21;

/** `what` names the text in the error for XML that is not well formed. */
export function readXml(text: string, what: string): XmlDocument {
  for (let tags = 1, at = 0; (at = text.indexOf("<", at) + 1) > 0; tags++)
    requireAtMost(MAX_XML_TAGS, tags, "tags of XML or more");
  try {
    return parseXml(text.trim());
  } catch (error) {
    // The library's further lines quote the text.
    const [reason] = messageOf(error).split("\n", 1);
    throw damaged(`${what} is not well-formed XML (${reason})`, error);
  }
}

/** Without its namespace's prefix, which each writer chooses freely. */
export const localName = ({ name }: XmlElement) => name.slice(name.indexOf(":") + 1);

/** The elements inside `parent` at any depth, in order; with `name`, only those of that name. */
export function elements(
  parent: XmlDocument | XmlElement | undefined,
  name?: string,
): XmlElement[] {
  const found: XmlElement[] = [];
  const waiting: XmlNode[] = parent?.children.toReversed() ?? [];
  for (let node; (node = waiting.pop());) {
    if (!(node instanceof XmlElement)) continue;
    if (name === undefined || localName(node) === name) found.push(node);
    for (const child of node.children.toReversed()) waiting.push(child);
  }
  return found;
}

export function attribute(element: XmlElement | undefined, name: string): string | undefined {
  return element?.attributes[name];
}
