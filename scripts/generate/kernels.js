import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { writeConstants } from "./write-constants.js";

const FOLDER = "src/wasm/generated";
const STAMP = `${FOLDER}/sources.sha256`;

function hashSources() {
  const sources = readdirSync("assembly", { recursive: true })
    .filter((name) => name.endsWith(".ts") && !name.includes("__tests__"))
    .map((name) => join("assembly", name));
  const hash = createHash("sha256");
  for (const path of [
    ...sources.toSorted(),
    "asconfig.json",
    "package-lock.json",
    import.meta.filename,
  ]) {
    hash.update(readFileSync(path));
  }
  return hash.digest("hex");
}

/** Compiles an entry to `NAME.wasm`, to its types, and to a constant in `NAME-binary.ts`. */
async function compile(entry, name) {
  const { main } = await import("assemblyscript/asc");
  const path = `${FOLDER}/${name}`;
  const flags = [entry, "--config", "asconfig.json", "--outFile", `${path}.wasm`];
  const { error } = await main(flags, { stderr: process.stderr });
  if (error) throw error;
  // Only the types of the compiler's bindings are used.
  rmSync(`${path}.js`);
  await writeConstants(`${path}-binary.ts`, {
    // Base64 hides the repeats that a server's gzip would otherwise find.
    DEFLATED_BASE64: deflateSync(readFileSync(`${path}.wasm`), { level: 9 }).toString("base64"),
  });
}

/** Compiles assembly/ to its two modules, unless the sources are unchanged. */
export async function generateKernels() {
  const hash = hashSources();
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === hash) return;

  rmSync(FOLDER, { recursive: true, force: true });
  await compile("assembly/index.ts", "kernels");
  await compile("assembly/lifetime-job.ts", "lifetime");
  writeFileSync(STAMP, hash);
}
