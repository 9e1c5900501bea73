// What the reports on maps and on point decays share.
import { remarksOf, type Finding } from "../../core/finding.js";
import { findingsList, section, settingsTable, type Html } from "../../figures/index.js";
import { asFlags } from "../flags.js";
import { OXYGEN_OPTIONS } from "./options.js";

export function findingsSection(findings: readonly Finding[]): Html {
  const remarks = remarksOf(findings, asFlags(OXYGEN_OPTIONS));
  return section("Corrections and warnings", findingsList(remarks));
}

export function settingsSection(settings: object): Html {
  return section("Settings", settingsTable(settings));
}
