import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { Progress } from "../../core/run.js";
import { Follower, keyed } from "./follower.js";
import type { Fault } from "./protocol.js";
import type { RequestOf, ResultOf, TaskName, UpdateOf } from "./task-types.js";

/** How the current request stands. */
export interface Activity {
  status: "idle" | "running" | "done" | "failed" | "cancelled";
  /** It is running, and for long enough to say so. */
  isSlow: boolean;
  fault?: Fault;
  progress?: Progress;
  cancel: () => void;
  retry: () => void;
}

export interface TaskState<Name extends TaskName> extends Activity {
  /** The last result. Unless `status` is `done`, it answers an earlier request. */
  result?: ResultOf<Name>;
  answered?: RequestOf<Name>;
  /** Unfinished work on the current request. */
  partial?: UpdateOf<Name>;
}

/** Runs a task in a worker of its own, again whenever the request changes. */
export function useTask<Name extends TaskName>(
  name: Name,
  request: RequestOf<Name> | undefined,
): TaskState<Name> {
  const [, setChanges] = useState(0);
  const follower = useMemo(
    () => new Follower(name, () => setChanges((count) => count + 1)),
    [name],
  );
  const wanted = request === undefined ? undefined : keyed(request);
  useLayoutEffect(() => follower.want(wanted), [follower, wanted?.key]);
  useLayoutEffect(() => () => follower.close(), [follower]);

  const { done, stopped, running, isSlow = false } = follower.state;
  const current = running?.key === wanted?.key ? running : undefined;
  const statusOf = (key: string) => {
    if (done?.key === key) return "done";
    if (stopped?.key !== key) return "running";
    return stopped.fault ? "failed" : "cancelled";
  };
  const status = wanted ? statusOf(wanted.key) : "idle";
  return {
    status,
    isSlow: isSlow && status === "running",
    fault: status === "failed" ? stopped?.fault : undefined,
    progress: current?.progress,
    partial: status === "running" ? current?.partial : undefined,
    result: done?.result,
    answered: done?.request,
    cancel: () => follower.cancel(),
    retry: () => follower.retry(),
  };
}
