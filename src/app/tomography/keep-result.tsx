import { useMemo } from "preact/hooks";
import { SUMMARY_FILE } from "../../commands/summary.js";
import { freshId, keptFolder, type Work } from "../project/files.js";
import { useStudio } from "../studio.js";
import type { FitSolution, ImageSolution } from "../worker/tomography.js";

/** What `dot unmix` reads. Saved settings hold what is kept, so the rest is left out. */
const UNMIXED_FILES = [SUMMARY_FILE, "mua.tif", "sensitivity.tif"];

interface KeepResultProps {
  work: Work;
  solution: FitSolution | ImageSolution;
  isCurrent: boolean;
}

/** Opens a result's folder under Absorbers, as if the command had written it. */
export function KeepResult({ work, solution, isCurrent }: KeepResultProps) {
  const { project, take, show } = useStudio();
  const { wavelengthNm, outputs } = solution;
  const files = useMemo(
    () =>
      outputs.files
        .filter(({ path }) => UNMIXED_FILES.includes(path))
        .map(({ path, blob }) => ({ path, blob, id: freshId(), isMade: true })),
    [outputs],
  );
  if (wavelengthNm === undefined) return null;
  if (project.files.some(({ id }) => id === files[0].id)) {
    return (
      <p class="remark keep" role="status">
        The result at {wavelengthNm} nm is under{" "}
        <button class="link" onClick={() => show("unmix")}>
          Absorbers
        </button>
        .
      </p>
    );
  }
  const keep = () => {
    const [{ out = "", inputs }, nm] = [work.job, String(Math.trunc(wavelengthNm))];
    const name = out.includes(nm) ? out : `${out}-${nm}`;
    const folder = keptFolder(name, inputs.at(-1) ?? "", project.files);
    const placed = files.map((file) => ({ ...file, path: `${folder}/${file.path}` }));
    take(Promise.resolve(placed), { screen: "unmix", slot: "input" });
  };
  return (
    <p class="remark keep">
      <button class="link" disabled={!isCurrent} onClick={keep}>
        Keep for unmixing
      </button>{" "}
      as the result at {wavelengthNm} nm.
    </p>
  );
}
