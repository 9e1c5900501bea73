import { tidy } from "../../core/paths.js";
import type { Walls } from "../../tomography/setup/types.js";
import { Select } from "../controls/choice.js";
import { controlId, FormField } from "../controls/form.js";
import { copyWithWalls } from "../project/walls.js";
import { useStudio } from "../studio.js";

const FIELD = {
  slot: "walls",
  label: "Walls",
  help: "The setup's domain.walls: whether the medium ends at the box's faces that carry no fibre. Choosing makes a copy of the setup, which is exported with the result.",
};
const CHOICES = [
  ["closed", "Closed: the whole medium"],
  ["open", "Open: part of a larger one"],
] as const;

export function WallsField() {
  const { session, project, edit } = useStudio();
  const { setup, study } = project.tomography;
  const item = session.items.find(({ path }) => setup !== undefined && path === tidy(setup));
  if (!item?.setup) return null;
  const { walls = "" } = item.setup.domain;
  const isRows = study?.shown?.setup !== undefined;
  return (
    <FormField
      {...FIELD}
      remark={isRows ? "The manifest names this setup, so edit its file." : undefined}
    >
      <fieldset disabled={isRows}>
        <Select<Walls | "">
          id={controlId("tomography", FIELD.slot)}
          label={FIELD.label}
          value={walls}
          choices={walls === "" ? [["", "Not given"], ...CHOICES] : CHOICES}
          onChange={(chosen) =>
            chosen !== "" && edit((now) => copyWithWalls(now, item.path, chosen))
          }
        />
      </fieldset>
    </FormField>
  );
}
