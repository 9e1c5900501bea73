import type { Progress } from "../../core/run.js";
import { TaskWorker } from "./task-worker.js";
import type { Fault } from "./protocol.js";
import { workerScript } from "./script.js";
import type { Tasks, RequestOf, ResultOf, TaskName, UpdateOf } from "./task-types.js";

/** A task is left this long before a newer request stops it, so that a moving slider gets frames. */
const GRACE_MILLISECONDS = 300;

/** A request with its identity. */
interface Keyed<Request> {
  key: string;
  request: Request;
}

export function keyed<Request>(request: Request): Keyed<Request> {
  return { key: JSON.stringify(request), request };
}

interface Followed<Name extends TaskName> {
  /** The last request that succeeded. */
  done?: Keyed<RequestOf<Name>> & { result: ResultOf<Name> };
  /** The last request, if it failed or (with no fault) was cancelled. */
  stopped?: { key: string; fault?: Fault };
  /** No result has come within the time that a person takes to notice. */
  isSlow?: boolean;
  running?: Keyed<RequestOf<Name>> & { progress?: Progress; partial?: UpdateOf<Name> };
}

/** Keeps one task's result up with a changing request. Of those that wait, only the newest runs. */
export class Follower<Name extends TaskName> {
  state: Followed<Name> = {};
  readonly #name: Name;
  readonly #onChange: () => void;
  #worker: TaskWorker<Tasks> | undefined;
  #wanted: Keyed<RequestOf<Name>> | undefined;
  #isOverdue = false;

  constructor(name: Name, onChange: () => void) {
    this.#name = name;
    this.#onChange = onChange;
  }

  want(wanted: Keyed<RequestOf<Name>> | undefined): void {
    this.#wanted = wanted;
    if (this.state.stopped?.key !== wanted?.key) this.state = { ...this.state, stopped: undefined };
    this.#advance();
  }

  cancel(): void {
    this.#change({ stopped: this.#wanted && { key: this.#wanted.key } });
    this.#worker?.abort();
  }

  retry(): void {
    this.#change({ stopped: undefined });
    this.#advance();
  }

  close(): void {
    this.#wanted = undefined;
    this.#worker?.close();
  }

  #change(changes: Followed<Name>): void {
    this.state = { ...this.state, ...changes };
    this.#onChange();
  }

  #advance(): void {
    const [{ done, stopped, running }, wanted] = [this.state, this.#wanted];
    if (running) {
      if (running.key !== wanted?.key && this.#isOverdue) this.#worker?.abort();
    } else if (wanted && !stopped && wanted.key !== done?.key) void this.#perform(wanted);
  }

  async #perform(wanted: Keyed<RequestOf<Name>>): Promise<void> {
    const note = (news: object) =>
      this.#change({ running: { ...wanted, ...this.state.running, ...news } });
    note({});
    this.#isOverdue = false;
    const grace = setTimeout(() => {
      this.#isOverdue = true;
      this.#change({ isSlow: true });
      this.#advance();
    }, GRACE_MILLISECONDS);
    this.#worker ??= new TaskWorker<Tasks>(workerScript());
    const ending = await this.#worker.perform(this.#name, wanted.request, {
      onProgress: (progress) => note({ progress }),
      onUpdate: (partial) => note({ partial }),
    });
    clearTimeout(grace);
    const isWanted = wanted.key === this.#wanted?.key;
    this.#change({
      running: undefined,
      ...(ending.kind === "done" && { isSlow: false, done: { ...wanted, result: ending.result } }),
      ...(ending.kind === "failed" &&
        isWanted && { stopped: { key: wanted.key, fault: ending.fault } }),
    });
    this.#advance();
  }
}
