// What the reports on maps and on point decays share.
import type { Remarks } from "../../core/finding.js";
import {
  embeddedFigure,
  findingsList,
  renderFigure,
  section,
  settingsTable,
  type Figure,
  type Html,
} from "../../figures/index.js";

const SCALE = 1.5;

export async function drawn(figure: Figure, caption: string): Promise<Html> {
  return embeddedFigure(await renderFigure({ ...figure, scale: SCALE }), caption, SCALE);
}

export function findingsSection(remarks: Remarks): Html {
  return section("Corrections and warnings", findingsList(remarks));
}

export function settingsSection(settings: object): Html {
  return section("Settings", settingsTable(settings));
}
