import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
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

/** Compiles assembly/ to a base64 constant and its types, unless the sources are unchanged. */
export async function generateKernels() {
  const hash = hashSources();
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === hash) return;

  const { main } = await import("assemblyscript/asc");
  const { error } = await main(["--config", "asconfig.json"], { stderr: process.stderr });
  if (error) throw error;
  // Only the types of the compiler's bindings are used.
  rmSync(`${FOLDER}/kernels.js`);
  await writeConstants(`${FOLDER}/binary.ts`, {
    // Base64 hides the repeats that a server's gzip would otherwise find.
    DEFLATED_KERNELS_BASE64: deflateRawSync(readFileSync(`${FOLDER}/kernels.wasm`), {
      level: 9,
    }).toString("base64"),
  });
  writeFileSync(STAMP, hash);
}
