// What the reports on maps and on point decays share.
import { remarksOf, type Finding } from "../../core/finding.js";
import { embeddedFigure, findingsList, renderFigure, section } from "../../figures/index.js";
import { settingsTable, type Figure, type Html } from "../../figures/index.js";
import { asFlags } from "../flags.js";
import { OXYGEN_OPTIONS } from "./options.js";

const SCALE = 1.5;

export async function drawn(figure: Figure, caption: string): Promise<Html> {
  return embeddedFigure(await renderFigure({ ...figure, scale: SCALE }), caption, SCALE);
}

export function findingsSection(findings: readonly Finding[]): Html {
  const remarks = remarksOf(findings, asFlags(OXYGEN_OPTIONS));
  return section("Corrections and warnings", findingsList(remarks));
}

export function settingsSection(settings: object): Html {
  return section("Settings", settingsTable(settings));
}
