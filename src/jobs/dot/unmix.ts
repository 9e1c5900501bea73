import { remarksOf } from "../../core/finding.js";
import {
  embeddedFigure,
  findingsList,
  formatWithError,
  keyFigures,
  paragraph,
  reportPage,
  section,
  settingsTable,
  table,
  type Html,
} from "../../figures/index.js";
import { unmixHaemoglobin, type BulkHaemoglobin } from "../../tomography/absorbers/index.js";
import { DEFAULT_WATER } from "../../tomography/absorbers/unmixing.js";
import { lengthUnitMm } from "../../tomography/setup/units.js";
import type { Execute } from "../command.js";
import { REPORT_FILE } from "../file-names.js";
import { passedOn, recordsIn } from "../finding-records.js";
import { asFlags } from "../flags.js";
import { DotFindings } from "./messages.js";
import { linesOf, type Headline } from "./record.js";
import { UNMIX_OPTIONS } from "./unmix-command.js";
import { PIGMENT_NAMES, PIGMENTS, spectrumFigure, type SpectrumPoint } from "./unmix-figures.js";
import { readResult, sharedGeometry, type DotResult } from "./unmix-inputs.js";
import { unmixMaps } from "./unmix-maps.js";
import { haemoglobinFile, haemoglobinSection, unmixRegions } from "./unmix-regions.js";

const CREDIT =
  "Haemoglobin's spectra are Scott Prahl's compilation of Gratzer's and Kollias's data, and water's is Segelstein's (1981).";

function spectrumPoints(
  results: readonly DotResult[],
  { fitted }: BulkHaemoglobin,
): SpectrumPoint[] {
  return results.map((result, i) => {
    const { folder, wavelengthNm, bulk } = result;
    const [muaPerMm, muaSdPerMm, fittedPerMm] = [bulk.mua, bulk.muaSd ?? NaN, fitted[i]].map(
      (value) => value / lengthUnitMm(result),
    );
    return { folder, wavelengthNm, muaPerMm, muaSdPerMm, fittedPerMm };
  });
}

function spectrumSection(points: readonly SpectrumPoint[], figure: Uint8Array): Html {
  const rows = points.map((point) => [
    point.folder,
    point.wavelengthNm,
    formatWithError(point.muaPerMm, point.muaSdPerMm),
    point.fittedPerMm,
  ]);
  const caption =
    points.length > 2
      ? CREDIT
      : `Two wavelengths always fit exactly; a third would test the model. ${CREDIT}`;
  return section(
    "Spectrum",
    embeddedFigure(figure, caption),
    table(["Result", "Wavelength (nm)", "Bulk μa (mm⁻¹)", "Fitted μa (mm⁻¹)"], rows),
  );
}

function bulkHeadlines(bulk: BulkHaemoglobin): Headline[] {
  return PIGMENT_NAMES.map((name) => ({
    label: `Bulk ${PIGMENTS[name].symbol}`,
    value: `${formatWithError(bulk[name], bulk.errors[name])} ${PIGMENTS[name].unit}`,
  }));
}

/** A doubt about one μa is a doubt about the haemoglobin too. */
function gatherFindings(
  results: readonly DotResult[],
  bulk: BulkHaemoglobin,
  force: boolean,
): DotFindings {
  const findings = new DotFindings(force);
  for (const result of results) {
    const warnings = recordsIn(result).filter(({ severity }) => severity === "warning");
    findings.add(
      warnings.map((warning) => passedOn(warning)),
      result.folder,
    );
  }
  findings.add(bulk.findings);
  return findings;
}

export const execute: Execute<typeof UNMIX_OPTIONS> = async function* ({ inputs, values, open }) {
  const settings = { water: values.water ?? DEFAULT_WATER, force: values.force ?? false };
  const results: DotResult[] = [];
  for (const path of inputs) results.push(await readResult(open, path));
  results.sort((a, b) => a.wavelengthNm - b.wavelengthNm);
  const geometry = sharedGeometry(results);
  const bulk = unmixHaemoglobin(
    results.map(({ wavelengthNm, bulk, units }) => ({
      wavelengthNm,
      mua: bulk.mua,
      muaError: bulk.muaSd ?? undefined,
      lengthUnit: units.length,
    })),
    settings,
  );
  const findings = gatherFindings(results, bulk, settings.force);
  const maps = geometry && (await unmixMaps(results, geometry, bulk, settings, findings));
  const regions = unmixRegions(results, settings.water, findings);
  const wavelengths = spectrumPoints(results, bulk);
  const spectrum = await spectrumFigure(wavelengths, bulk, settings.water);

  const body = [
    keyFigures(bulkHeadlines(bulk)),
    paragraph(
      "Each error bar is one standard error. It does not cover a wrong water fraction, another absorber, or a bias in μa.",
    ),
    section(
      "Assumptions and warnings",
      findingsList(remarksOf(findings.list, asFlags(UNMIX_OPTIONS))),
    ),
    maps?.section,
    regions.length > 0 && haemoglobinSection(regions),
    spectrumSection(wavelengths, spectrum),
    section("Settings", settingsTable(settings)),
  ];

  yield* maps?.files ?? [];
  yield haemoglobinFile(bulk, regions);
  yield { name: "spectrum.png", content: spectrum };
  yield {
    name: REPORT_FILE,
    content: reportPage({ title: "Haemoglobin", subtitle: inputs.join(", "), body }),
  };
  const record = Object.fromEntries(
    PIGMENT_NAMES.flatMap(
      (name) =>
        [
          [name, bulk[name]],
          [`${name}Sd`, bulk.errors[name]],
        ] as const,
    ),
  );
  return {
    lines: linesOf([...bulkHeadlines(bulk), ...(maps?.headlines ?? [])]),
    findings: findings.list,
    summary: { bulk: record, wavelengths, ...maps?.summary, regions, settings },
  };
};
