import { remarksOf } from "../../core/finding.js";
import {
  embeddedFigure,
  findingsList,
  formatWithError,
  keyFigures,
  paragraph,
  renderFigure,
  reportPage,
  section,
  settingsTable,
  table,
  type Html,
} from "../../figures/index.js";
import type { Unmixed } from "../../reports/dot/results.js";
import { spectrumFigure, type SpectrumPoint } from "../../reports/dot/unmix-figures.js";
import {
  formatEstimate,
  CONCENTRATION_LOOKS,
  concentrationRecord,
  type Concentrations,
} from "../../reports/dot/unmix-quantities.js";
import { REPORT_FILE } from "../../reports/file-names.js";
import { lengthUnitMm } from "../../tomography/setup/units.js";
import type { Execute, JobContext } from "../command.js";
import { passedOn, recordsIn } from "../finding-records.js";
import { asFlags } from "../flags.js";
import { DotFindings } from "./messages.js";
import { linesOf, type Headline } from "./record.js";
import { unmixBulk } from "./unmix-bulk.js";
import { type DotResult, readResult, sharedGeometry } from "./unmix-inputs.js";
import { unmixedMapsExhibit, unmixMaps } from "./unmix-maps.js";
import { UNMIX_OPTIONS } from "./unmix-options.js";
import { partsFile, partsSection, unmixLayers, unmixRegions } from "./unmix-regions.js";

const CREDITS = {
  blood:
    "Haemoglobin's spectra are Scott Prahl's compilation of Gratzer's and Kollias's data, and water's is Segelstein's (1981). Past 1000 nm all are Politecnico di Milano's.",
  tissue: "The spectra are Politecnico di Milano's, as the SOLUS project gives them.",
};

function spectrumPoints({ results, bulk: { fitted } }: Unmixed<DotResult>): SpectrumPoint[] {
  return results.map((result, i) => {
    const { folder, wavelengthNm, bulk } = result;
    const [muaPerMm, muaSdPerMm, fittedPerMm] = [bulk.mua, bulk.muaSd ?? NaN, fitted[i]].map(
      (value) => value / lengthUnitMm(result),
    );
    return { folder, wavelengthNm, muaPerMm, muaSdPerMm, fittedPerMm };
  });
}

function spectrumSection(
  { tissue }: Unmixed<DotResult>,
  points: readonly SpectrumPoint[],
  figure: Uint8Array,
): Html {
  const rows = points.map((point) => [
    point.folder,
    point.wavelengthNm,
    formatWithError(point.muaPerMm, point.muaSdPerMm),
    point.fittedPerMm,
  ]);
  const credit = tissue.isHaemoglobinAlone ? CREDITS.blood : CREDITS.tissue;
  const caption =
    points.length > tissue.components.length
      ? credit
      : `So few wavelengths always fit exactly; one more would test the model. ${credit}`;
  return section(
    "Spectrum",
    embeddedFigure(figure, caption),
    table(["Result", "Wavelength (nm)", "Bulk μa (mm⁻¹)", "Fitted μa (mm⁻¹)"], rows),
  );
}

function headlinesOf(
  { quantities }: Unmixed<DotResult>,
  part: string,
  estimate: Concentrations,
): Headline[] {
  return quantities.map((name) => ({
    label: `${part} ${CONCENTRATION_LOOKS[name].symbol}`,
    value: `${formatEstimate(estimate, name)} ${CONCENTRATION_LOOKS[name].unit}`,
  }));
}

/** A doubt about one μa is a doubt about the concentrations too. */
function gatherFindings({ results, bulk, options }: Unmixed<DotResult>): DotFindings {
  const findings = new DotFindings(options.force);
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

/** Reads the results, and unmixes their bulk, maps, layers and regions. */
export async function unmixResults({ inputs, values, open }: JobContext<typeof UNMIX_OPTIONS>) {
  const results: DotResult[] = [];
  for (const path of inputs) results.push(await readResult(open, path));
  const geometry = sharedGeometry(results.sort((a, b) => a.wavelengthNm - b.wavelengthNm));
  const unmixed = unmixBulk(results, values);
  const findings = gatherFindings(unmixed);
  const shown = geometry ? await unmixMaps(unmixed, geometry, findings) : [];
  const [layers, regions] = [unmixLayers(unmixed, findings), unmixRegions(unmixed, findings)];
  const wavelengths = spectrumPoints(unmixed);
  return { inputs, unmixed, geometry, shown, layers, regions, wavelengths, findings };
}

export async function* unmixOutputs(
  found: Awaited<ReturnType<typeof unmixResults>>,
): ReturnType<Execute<typeof UNMIX_OPTIONS>> {
  const { inputs, unmixed, geometry, shown, layers, regions, wavelengths, findings } = found;
  const { bulk, tissue, quantities, options: settings } = unmixed;
  const maps = geometry && (await unmixedMapsExhibit(unmixed, shown, geometry));
  const spectrum = await renderFigure(spectrumFigure(wavelengths, unmixed));
  const headlines = headlinesOf(unmixed, "Bulk", bulk);

  const assumed = tissue.waterShare === undefined ? "" : "a wrong water fraction, ";
  const body = [
    keyFigures(headlines),
    paragraph(
      `Each error bar is one standard error. It does not cover ${assumed}another absorber or a bias in μa, except as far as they show as misfit.`,
    ),
    section(
      "Assumptions and warnings",
      findingsList(remarksOf(findings.list, asFlags(UNMIX_OPTIONS))),
    ),
    maps?.section,
    layers.length > 0 && partsSection("Layers, from the top", layers, quantities),
    regions.length > 0 && partsSection("Regions", regions, quantities),
    spectrumSection(unmixed, wavelengths, spectrum),
    section("Settings", settingsTable(settings)),
  ];
  const title = tissue.isHaemoglobinAlone ? "Haemoglobin" : "Tissue composition";

  yield* maps?.files ?? [];
  yield partsFile([{ name: "bulk", estimate: bulk }, ...layers, ...regions], quantities);
  yield { name: "spectrum.png", content: spectrum };
  yield { name: REPORT_FILE, content: reportPage({ title, subtitle: inputs.join(", "), body }) };
  const ofLayers = layers.flatMap(({ estimate }, i) =>
    headlinesOf(unmixed, `Layer ${i + 1}`, estimate),
  );
  return {
    lines: linesOf([...headlines, ...ofLayers, ...(maps?.headlines ?? [])]),
    findings: findings.list,
    summary: {
      bulk: concentrationRecord(bulk, quantities),
      ...(layers.length > 0 && {
        layers: layers.map(({ estimate }) => concentrationRecord(estimate, quantities)),
      }),
      wavelengths,
      ...maps?.summary,
      regions: regions.map(({ estimate, ...region }) => ({
        ...region,
        ...concentrationRecord(estimate, quantities),
      })),
      settings,
    },
  };
}

export const execute: Execute<typeof UNMIX_OPTIONS> = async function* (context) {
  return yield* unmixOutputs(await unmixResults(context));
};
