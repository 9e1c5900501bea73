import type { Work } from "../project/files.js";

/** The result for another input is never shown in this one's place. */
export function resultFor<Result>(
  task: { answered?: Work; result?: Result },
  path?: string,
): Result | undefined {
  return task.answered?.job.inputs[0] === path ? task.result : undefined;
}
