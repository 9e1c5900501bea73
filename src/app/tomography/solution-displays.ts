// The maps and figures that each kind of result offers. They are the command's own.
import {
  curvesFigure,
  pairFitsFigure,
  pairTitle,
  residualsFigure,
} from "../../reports/dot/fit-figures.js";
import { COEFFICIENT_LOOKS } from "../../reports/dot/image-figures.js";
import { courseFigure } from "../../reports/dot/series-figure.js";
import { prepareHaemoglobinChanges } from "../../tomography/absorbers/changes.js";
import { HaemoglobinFindings } from "../../tomography/absorbers/messages.js";
import type {
  CourseSolution,
  CurvesView,
  TomographyResult,
  Unfinished,
} from "../worker/tomography.js";
import { mapDisplays, type ResultTab } from "./displays.js";
import { measuredFigure } from "./measured-figure.js";

function courseDisplays({ courses, pairs, units, hasHaemoglobin }: CourseSolution): ResultTab[] {
  const wavelengthsNm = courses.map(({ wavelengthNm = NaN }) => wavelengthNm);
  // The run has judged the wavelengths already.
  const unmix = hasHaemoglobin
    ? prepareHaemoglobinChanges(wavelengthsNm, new HaemoglobinFindings(true))
    : undefined;
  return [
    { title: "All pairs", figure: () => courseFigure(courses, unmix, "") },
    ...pairs.map((pair) => ({
      title: pairTitle(pair, units),
      figure: () => courseFigure(courses, unmix, "", pair.name),
    })),
  ];
}

export function solutionDisplays(solution: TomographyResult): ResultTab[] {
  if (solution.kind === "course") return courseDisplays(solution);
  const { pairs, units, bulk } = solution;
  const ofCurves = [
    { title: "Fitted curves", figure: () => curvesFigure(pairs, units, "") },
    { title: "Residuals", figure: () => residualsFigure(pairs, units, "") },
  ];
  if (solution.kind === "image")
    return [...mapDisplays(solution.maps, solution.geometry), ...ofCurves];
  const { pairFits } = solution;
  const each = { title: "Each pair", figure: () => pairFitsFigure(pairFits, bulk, units, "") };
  return pairFits.length > 1 ? [...ofCurves, each] : ofCurves;
}

export function unfinishedDisplays({ medium }: Unfinished): ResultTab[] {
  return (["mua", "musp"] as const).map((layer) => ({
    title: COEFFICIENT_LOOKS[layer].symbol,
    medium,
    layer,
  }));
}

export function inputDisplays({ medium, measured }: CurvesView): ResultTab[] {
  if (medium)
    return [{ title: "The domain and its fibres", medium, layer: "mua", isOutline: true }];
  return measured ? [{ title: "Curves as read", figure: () => measuredFigure(measured) }] : [];
}
