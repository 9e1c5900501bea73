// The walls are a key of the setup and no flag, so the app sets them in a copy that the command can read.
import { relativeToFile } from "../../core/paths.js";
import { formatSetup } from "../../io/setup-text.js";
import type { Walls } from "../../tomography/setup/types.js";
import { withRole } from "./edits.js";
import { freeNames, madeFile } from "./files.js";
import { stemOf } from "./jobs.js";
import { withAdded } from "./opening.js";
import type { Session } from "./session.js";

/** Makes a copy of the setup at `path`, with these walls, the setup of Tomography. */
export function copyWithWalls(before: Session, path: string, walls: Walls): Session {
  const item = before.items.find((each) => each.path === path);
  if (!item?.setup) return before;
  const setup = { ...item.setup, domain: { ...item.setup.domain, walls } };
  const text = formatSetup(setup, "Its walls were chosen in the lumitau app.");
  const name = `${stemOf(path).replace(/-(open|closed)-walls(-\d+)?$/, "")}-${walls}-walls.yaml`;
  // An earlier copy with the same text may be replaced, and no other file.
  const others = before.files.filter(({ id }) => id !== text);
  // Beside the original, the paths of its maps still hold.
  const copy = relativeToFile(path, freeNames([name], others)[0]);
  const session = withAdded(before, {
    files: [{ ...madeFile(copy, text, text), uses: item.uses }],
    items: [{ ...item, path: copy, setup, copyOf: item.copyOf ?? path }],
  });
  const unused = [...new Set([...session.unused, copy])];
  return withRole({ ...session, unused }, copy, { screen: "tomography", slot: "setup" });
}
