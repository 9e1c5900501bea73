import { build } from "esbuild";
import { expect, test } from "vitest";
import { instantiate } from "../../src/wasm/instance.js";
import { kernelModule, lifetimeModule } from "../../src/wasm/module.js";
import { Workspace } from "../../src/wasm/workspace.js";
import { disagreement, loadKernelCases } from "../reference/kernel-case.js";

const module = await kernelModule();
const called = new Set<string>();

/** A workspace that notes which kernels run, and whose unwritten memory is all NaN. */
function watchedWorkspace(): Workspace {
  const { kernels, memory } = instantiate(module);
  memory.grow(64);
  new Uint8Array(memory.buffer).fill(0xff, kernels.heapBase());
  const watched = Object.entries(kernels).map(([name, kernel]: [string, any]) => [
    name,
    (...args: number[]) => (called.add(name), kernel(...args)),
  ]);
  return new Workspace({ kernels: Object.fromEntries(watched), memory });
}

test.each(await loadKernelCases())("$name matches its plain version", async (kernelCase) => {
  const trial = kernelCase.prepare(watchedWorkspace(), "test");
  await trial.kernel();
  await trial.plain();
  expect(disagreement(trial)).toBeLessThanOrEqual(kernelCase.tolerance);
});

test("every kernel has a plain version", () => {
  const kernels = WebAssembly.Module.exports(module).filter(({ kind }) => kind === "function");
  expect(kernels.map(({ name }) => name).filter((name) => !called.has(name))).toEqual([]);
});

test("the calls that load the lifetime job's module name no kernel that it lacks", async () => {
  const contents = `export * from "./src/lifetime/estimate.ts";
    export * from "./src/lifetime/phases/reference.ts";`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: "." },
    bundle: true,
    format: "esm",
    minifyWhitespace: true,
    write: false,
  });
  const namesOf = (kernels: WebAssembly.Module) =>
    WebAssembly.Module.exports(kernels).map(({ name }) => name);
  const named = namesOf(module).filter((name) => RegExp(`\\b${name}\\b`).test(outputFiles[0].text));
  expect(named).toContain("projectFrames");
  expect(namesOf(await lifetimeModule())).toEqual(expect.arrayContaining(named));
});
