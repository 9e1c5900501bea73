import { parseXml, XmlElement, type XmlDocument, type XmlNode } from "@rgrove/parse-xml";
import { decoding } from "./binary.js";

export type { XmlElement };

/** `what` names the text in the error for XML that is not well formed. */
export function readXml(text: string, what: string): XmlDocument {
  return decoding(what, () => parseXml(text));
}

/** The elements inside `parent` at any depth, in order; with `name`, only those of that name. */
export function elements(
  parent: XmlDocument | XmlElement | undefined,
  name?: string,
): XmlElement[] {
  const found: XmlElement[] = [];
  const waiting: XmlNode[] = parent?.children.toReversed() ?? [];
  for (let node; (node = waiting.pop());) {
    if (!(node instanceof XmlElement)) continue;
    if (node.name === (name ?? node.name)) found.push(node);
    for (const child of node.children.toReversed()) waiting.push(child);
  }
  return found;
}
