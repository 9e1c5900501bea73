import { copyFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { noticesFor } from "./notices.js";

/** Node takes longer to load hundreds of small modules than lumitau takes to make a map. */
export async function bundleCommand() {
  const { metafile } = await build({
    entryPoints: ["src/cli/main.ts", "src/cli/row-worker.ts"],
    outdir: "dist/cli",
    platform: "node",
    target: "node20",
    format: "esm",
    bundle: true,
    splitting: true,
    // Names stay, for stack traces. Without comments the text is ASCII, which parses faster.
    minifyWhitespace: true,
    external: ["h5wasm"],
    mainFields: ["module", "main"],
    // Some dependencies are CommonJS, and call `require` for Node's own modules.
    banner: {
      js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);',
    },
    metafile: true,
  });
  // `open` looks for its launcher beside itself.
  await copyFile("node_modules/open/xdg-open", "dist/cli/xdg-open");
  await writeFile("dist/cli/NOTICES.txt", await noticesFor(metafile));
}
