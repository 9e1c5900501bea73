import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "../../support/command.js";

const PYTHON = process.env.PYTHON ?? "python3";
const IMAGEJ_JAR = process.env.IMAGEJ_JAR ?? "/usr/share/java/ij.jar";
const LIBRARIES = "cv2, h5py, imagecodecs, nibabel, roifile, scipy, tifffile";

// An import may write a log where it runs.
export const hasPython = (libraries = LIBRARIES) =>
  spawnSync(PYTHON, ["-c", `import ${libraries}`], { cwd: folderWith() }).status === 0;
export const hasImageJ = () => existsSync(IMAGEJ_JAR);

export function runPython(script: string, folder: string): void {
  execFileSync(PYTHON, [join(import.meta.dirname, script), folder]);
}

export function runImageJ(program: string, folder: string): void {
  execFileSync("java", [
    "-Djava.awt.headless=true",
    "-Dfile.encoding=UTF-8",
    "-cp",
    IMAGEJ_JAR,
    join(import.meta.dirname, program),
    folder,
  ]);
}
