export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  /** Up to the first closing tag of its name; empty for an element that closes itself. */
  readonly content: string;
}

const ATTRIBUTE = /\s(\w{1,64})\s{0,8}=\s{0,8}(?:"([^"]*)"|'([^']*)')/g;

/** The elements, at any depth, whose names match the pattern `names`. Entities stay as they are. */
export function elements(xml: string, names: string): XmlElement[] {
  const opening = new RegExp(`<(${names})(?=[\\s/>])([^<>]{0,9999})>`, "g");
  return Array.from(xml.matchAll(opening), ({ 0: tag, 1: name, 2: rest, index }) => ({
    name,
    attributes: Object.fromEntries(
      Array.from(rest.matchAll(ATTRIBUTE), (match) => [match[1], match[2] ?? match[3]]),
    ),
    get content() {
      const start = index + tag.length;
      const end = rest.endsWith("/") ? start : xml.indexOf(`</${name}>`, start);
      return xml.slice(start, Math.max(start, end));
    },
  }));
}
