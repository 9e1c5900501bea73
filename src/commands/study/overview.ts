// The study's report.html.
import { remarksOf } from "../../core/finding.js";
import { embeddedFigure, findingsList, formatNumber, gallery, html } from "../../figures/index.js";
import { keyFigures, paragraph, renderThumbnail, reportPage } from "../../figures/index.js";
import { section, settingsTable, table, type Content, type Html } from "../../figures/index.js";
import { asFlags, inFlags } from "../flags.js";
import { findCommand } from "../job.js";
import type { OptionTable } from "../options.js";
import type { Study } from "./plan.js";
import { isFinished, type RowResult } from "./results.js";
import { THUMBNAIL_PIXELS, type StudyMap } from "./view.js";

/** More would make a page that a browser struggles to open. */
const MAX_THUMBNAILS = 300;
const BAR_HEIGHT = 14;

function linkTo(result: RowResult): Content {
  const { folder } = result.row;
  if (!isFinished(result)) return folder;
  return html`<a href="./${encodeURIComponent(folder)}/report.html">${folder}</a>`;
}

function flaggedTable(results: readonly RowResult[], options: OptionTable): Html {
  const rows = results.flatMap((result) =>
    isFinished(result)
      ? result.summary.warnings.map((warning) => [linkTo(result), "Warning", warning])
      : [[linkTo(result), html`<strong>Failed</strong>`, inFlags(result.failure, options)]],
  );
  if (rows.length === 0) return paragraph("No acquisition failed or gave a warning.");
  return table(["Acquisition", "Status", "Cause"], rows);
}

async function colourKey({ label, range, colourMap, unitFactor = 1 }: StudyMap): Promise<Html> {
  const width = THUMBNAIL_PIXELS;
  const ramp = { width, height: 1, data: Float32Array.from({ length: width }, (_, x) => x) };
  const drawing = { range: [0, width - 1] as const, colourMap, size: width };
  const png = await renderThumbnail(ramp, { ...drawing, pixelAspect: BAR_HEIGHT });
  const [low, high] = range.map((value) => formatNumber(value * unitFactor, 3));
  return embeddedFigure(png, `${label}, from ${low} to ${high} in every map.`, 1);
}

function thumbnails(results: readonly RowResult[]): Html[] {
  return results.filter(isFinished).flatMap((result) => {
    if (!result.thumbnail) return [];
    const flag = result.summary.warnings.length > 0 && html` <strong>(flagged)</strong>`;
    const labels = result.row.labels.filter(Boolean).join(" · ");
    return [embeddedFigure(result.thumbnail, html`${linkTo(result)}${flag}<br />${labels}`, 1)];
  });
}

async function mapsSection(results: readonly RowResult[], shown: readonly StudyMap[]) {
  const figures = thumbnails(results);
  if (figures.length === 0) return undefined;
  return section(
    "Maps",
    await Promise.all(shown.map(colourKey)),
    gallery(figures.slice(0, MAX_THUMBNAILS)),
    figures.length > MAX_THUMBNAILS && paragraph(`These are the first ${MAX_THUMBNAILS}.`),
  );
}

function acquisitionsTable({ labelColumns }: Study, results: readonly RowResult[]): Html {
  const rows = results.map((result) => [
    linkTo(result),
    result.row.name,
    ...result.row.labels.map((label) => html`${label}`),
    isFinished(result) ? result.summary.notes.join(" ") : "Failed.",
  ]);
  return table(["Acquisition", "Input", ...labelColumns, "Corrected or chosen"], rows);
}

/** `shown` are the maps that the thumbnails show, and `regions` the plots and their tables. */
export async function overviewPage(
  study: Study,
  results: readonly RowResult[],
  shown: readonly StudyMap[],
  regions: Content,
): Promise<string> {
  const finished = results.filter(isFinished);
  const warned = finished.filter(({ summary }) => summary.warnings.length > 0);
  const { job, manifest } = study;
  const { options } = findCommand(job.command);
  const { warnings } = remarksOf(study.findings, asFlags(options));
  return reportPage({
    title: "Study overview",
    subtitle: manifest ?? `lumitau ${job.command}`,
    body: [
      keyFigures([
        { label: "Analysed", value: `${finished.length} of ${results.length}` },
        { label: "With warnings", value: String(warned.length) },
        { label: "Failed", value: String(results.length - finished.length) },
      ]),
      warnings.length > 0 && findingsList({ warnings, notes: [] }),
      section("Flagged acquisitions", flaggedTable(results, options)),
      section("Regions", regions),
      await mapsSection(results, shown),
      section("Acquisitions", acquisitionsTable(study, results)),
      section("Shared settings", settingsTable({ command: job.command, ...job.settings })),
    ],
  });
}
