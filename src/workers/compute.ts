import { Pacer, type RunOptions } from "../core/run.js";
import { kernelModule, lifetimeModule, type ModuleLoader } from "../wasm/module.js";
import { withInstance, Workspace } from "../wasm/workspace.js";
import { ThreadPool, threadLimit } from "./pool.js";

/** What one public call computes with. Nothing in it is shared with another call. */
export interface Compute {
  workspace: Workspace;
  pacer: Pacer;
  pool: ThreadPool;
}

/** Runs the body of a public call. Its threads are stopped when it settles or is aborted. */
async function computeWith<R>(
  loadModule: ModuleLoader,
  run: RunOptions,
  action: (compute: Compute) => Promise<R>,
): Promise<R> {
  run.signal?.throwIfAborted();
  const limit = threadLimit(run);
  const module = await loadModule();
  const pacer = new Pacer(run);
  return withInstance(module, (own) =>
    withInstance(module, async (instance) => {
      const pool = new ThreadPool(module, instance, pacer, limit);
      const stop = () => pool.stop();
      run.signal?.addEventListener("abort", stop);
      try {
        return await action({ workspace: new Workspace(own), pacer, pool });
      } finally {
        run.signal?.removeEventListener("abort", stop);
        stop();
      }
    }),
  );
}

/** Runs the body of a public call, with every kernel. */
export function withCompute<R>(
  run: RunOptions,
  action: (compute: Compute) => Promise<R>,
): Promise<R> {
  return computeWith(kernelModule, run, action);
}

/** The same with the lifetime job's kernels alone, so that a bundler can drop the others. */
export function withLifetimeCompute<R>(
  run: RunOptions,
  action: (compute: Compute) => Promise<R>,
): Promise<R> {
  return computeWith(lifetimeModule, run, action);
}
