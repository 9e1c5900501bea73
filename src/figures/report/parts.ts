import { formatNumber } from "../format.js";
import { html, pngAddress, type Content, type Html } from "./html.js";

export function section(heading: string, ...contents: Content[]): Html {
  return html`<section>
    <h2>${heading}</h2>
    ${contents}
  </section>`;
}

export function paragraph(...contents: Content[]): Html {
  return html`<p>${contents}</p>`;
}

/** The few numbers that a reader looks for first. */
export function keyFigures(figures: readonly { label: string; value: string }[]): Html {
  const cards = figures.map(
    ({ label, value }) =>
      html`<div>
        <dt>${label}</dt>
        <dd>${value}</dd>
      </div>`,
  );
  return html`<dl class="key-figures">${cards}</dl>`;
}

/** A table. Numbers are rounded for reading, and a column of them is set to the right. */
export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): Html {
  const isNumeric = (cell: Content) =>
    typeof cell === "number" || (typeof cell === "string" && /^[−–\d.e ±%]+$/.test(cell));
  const classes = headings.map((_, column) =>
    column > 0 && rows.every((row) => isNumeric(row[column])) ? "number" : "text",
  );
  const cell = (content: Content, column: number) => {
    const shown = typeof content === "number" ? formatNumber(content) : content;
    return html`<td class="${classes[column]}">${shown}</td>`;
  };
  // prettier-ignore
  const row = (cells: Content) => html`<tr>${cells}</tr>`;
  const head = headings.map((text, column) => html`<th class="${classes[column]}">${text}</th>`);
  return html`<div class="table">
    <table>
      <thead>
        ${row(head)}
      </thead>
      <tbody>
        ${rows.map((cells) => row(cells.map(cell)))}
      </tbody>
    </table>
  </div>`;
}

/** A PNG that was drawn at `scale`, inside the page. The caption may hold a link. */
export function embeddedFigure(png: Uint8Array, caption: Content, scale = 2): Html {
  const width = new DataView(png.buffer, png.byteOffset).getUint32(16) / scale;
  const description = typeof caption === "string" ? caption : "";
  return html`<figure>
    <img width="${Math.round(width)}" alt="${description}" src="${pngAddress(png)}" />
    <figcaption>${caption}</figcaption>
  </figure>`;
}

/** Small figures side by side. */
export function gallery(figures: readonly Html[]): Html {
  return html`<div class="gallery">${figures}</div>`;
}

/** Warnings, and then notes of what was corrected or chosen. */
export function findingsList(findings: {
  warnings: readonly string[];
  notes: readonly string[];
}): Html {
  const items = [
    ...findings.warnings.map(
      (text) => html`<li class="warning"><strong>Warning.</strong> ${text}</li>`,
    ),
    ...findings.notes.map((text) => html`<li>${text}</li>`),
  ];
  if (items.length === 0) return paragraph("Nothing was corrected, and there are no warnings.");
  return html`<ul class="findings">
    ${items}
  </ul>`;
}

function settingRows(name: string, value: unknown): [string, string][] {
  if (value === undefined || value === null) return [];
  if (typeof value === "string") return [[name, value]];
  const isList = Array.isArray(value) || ArrayBuffer.isView(value);
  if (typeof value === "object" && !isList) {
    return Object.entries(value).flatMap(([key, item]) =>
      settingRows(name === "" ? key : `${name}.${key}`, item),
    );
  }
  const text = JSON.stringify(isList ? Array.from(value as ArrayLike<unknown>) : value);
  return [[name, text.replace(/^\[|\]$/g, "").replace(/,(?=[-\d"[{])/g, ", ") || "none"]];
}

/** A row for each setting, unrounded. Nested settings get dotted names. */
export function settingsTable(settings: object): Html {
  const rows = settingRows("", settings).map(([name, text]) => [name, html`${text}`]);
  return table(["Setting", "Value"], rows);
}
