// The types of all the tasks that a worker can be asked for.
import type { TASKS } from "../worker/tasks.js";
import type { TaskRequest, TaskResult, TaskUpdate } from "./protocol.js";

export type Tasks = typeof TASKS;
export type TaskName = keyof Tasks;
export type RequestOf<Name extends TaskName> = TaskRequest<Tasks[Name]>;
export type ResultOf<Name extends TaskName> = TaskResult<Tasks[Name]>;
export type UpdateOf<Name extends TaskName> = TaskUpdate<Tasks[Name]>;
