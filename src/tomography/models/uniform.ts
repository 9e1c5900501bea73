import type { Compute } from "../../workers/compute.js";
import { bodyOf, pathsOf } from "../domain/body.js";
import type { Problem } from "../domain/problem.js";
import { BoxModel } from "./box.js";
import { GridModel, type GridPlan } from "./grid.js";
import type { Model } from "./model.js";

/** The model of a setup's domain as one medium. Its walls are closed unless the setup says otherwise. */
export function uniformModel(
  compute: Compute,
  problem: Problem,
  plan: Omit<GridPlan, "rough">,
): Model {
  const body = bodyOf(problem, problem.setup.domain.walls ?? "closed");
  const box = new BoxModel(compute.workspace, body, pathsOf(problem, plan.pairs), plan.basis);
  const isExact = problem.isBox && !plan.steps;
  return isExact ? box : new GridModel(compute, problem, { ...plan, rough: box });
}
