// Regions from the curves alone. It is the fit of any other model, with the instrument's unknowns.
import type { Curves } from "../curves/types.js";
import { extendPastOpenWalls } from "../domain/open-walls.js";
import { judgeClock, judgeMedium, judgePairs, noteTerms, report } from "../fit/diagnose.js";
import { describeFits } from "../fit/fit-bulk.js";
import { conclude, fitUniform, fitAndReweigh, type Settled } from "../fit/fit-medium.js";
import { geometryOfSetup, withWalls } from "../fit/geometry.js";
import { fitEachPair } from "../fit/pairs.js";
import { prepareFit } from "../fit/prepare.js";
import { chooseWalls } from "../fit/walls.js";
import { fadedNs } from "../models/grid-curves.js";
import { regionsModel, type RegionsContext, type Found } from "./context.js";

export async function fitAbsolute(context: RegionsContext, curves: Curves): Promise<Found> {
  const { compute, declared, partition, options, findings } = context;
  const geometry = geometryOfSetup(compute, declared);
  const prepared = prepareFit(compute, geometry, curves, options, findings);
  const { subject } = prepared;
  const uniform = await fitUniform(
    subject,
    prepared.variants.map(({ model }) => model),
  );
  const [near] = uniform.state.parts;
  const lastNs = fadedNs(subject.basis, uniform.model.traces([near]).values, subject.range.tail);
  // One medium may suit the wrong walls better, so it is for the regions to choose them.
  const variants = [...new Set(prepared.variants.map(({ walls }) => walls ?? "closed"))].map(
    (walls) => {
      const problem = extendPastOpenWalls(
        compute.workspace,
        withWalls(declared, walls),
        lastNs,
        near,
      );
      return { walls, model: regionsModel(context, problem, subject) };
    },
  );
  const start = { ...uniform, state: { ...uniform.state, parts: partition.parts.map(() => near) } };
  const settled: Settled[] = [];
  for (const { model } of variants)
    settled.push(await fitAndReweigh(subject, model, start, { near }));
  const final = await conclude(subject, settled, { near });
  const own = await fitEachPair(subject, uniform, true);

  report(findings, [
    ...judgeMedium(subject, uniform, geometry.unit),
    ...judgeClock(subject, final),
  ]);
  const walls = chooseWalls(variants, final, findings);
  report(findings, [...judgePairs(subject, final), ...noteTerms(subject, final)]);
  const fits = { ...prepared, uniform, final, own, walls };
  return {
    parts: final.state.parts,
    errors: final.errors.parts,
    misfit: final.leftover,
    described: describeFits(compute, geometry, fits, options, findings),
  };
}
