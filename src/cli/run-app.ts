import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import open from "open";
import { LumitauError } from "../core/errors.js";
import { invoke } from "./invoke.js";
import { storeAsFile } from "./output-file.js";
import type { RunFlags } from "./run-flags.js";

/** The bundled command lies in dist/cli, and the page in dist. */
const PAGE = new URL("../lumitau.html", import.meta.url);

async function* pageFile() {
  yield { name: "lumitau.html", content: await readFile(PAGE) };
}

function hasDisplay({ platform, env }: NodeJS.Process): boolean {
  if (platform === "win32" || platform === "darwin") return true;
  return Boolean(env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME);
}

export function runApp({ out, overwrite }: RunFlags): Promise<void> {
  return invoke({ overwrite }, async ({ terminal, writer }) => {
    if (out === undefined) {
      const path = fileURLToPath(PAGE);
      terminal.print(`The app is ${path}`);
      if (hasDisplay(process)) await open(path);
      else
        terminal.tell(
          "There is no display to open it on. `lumitau app --out lumitau.html` writes a copy for another machine.",
        );
      return;
    }
    if (!/\.html?$/i.test(out)) {
      throw new LumitauError("invalid-option", `--out: "${out}" must end in .html.`);
    }
    await storeAsFile(out, pageFile(), writer);
    terminal.print(`Wrote ${out}`);
  });
}
