import type { ColourMapName } from "../../figures/colour-maps.js";
import { OXYGEN_OPTIONS } from "../../commands/oxygen/options.js";
import type { OxygenEstimate } from "../../reports/oxygen/quantity.js";
import { plainChoices, Select } from "../controls/choice.js";
import { useForm } from "../controls/form.js";
import { useStudio } from "../studio.js";
import { ColourBar } from "../views/colour-bar.js";
import type { FixedColouring } from "../views/paint.js";
import type { Looking } from "./looking.js";
import { LAYERS, shownAs, type MapLayer } from "./units.js";

interface ColoursProps extends Looking, FixedColouring {
  layer: MapLayer;
  typical: Partial<OxygenEstimate>;
}

/** The colour bar of a map, with its range, unit and colours to choose. */
export function Colours({ layer, colourMap, range, typical, look, setLook }: ColoursProps) {
  const [{ project, change }, { set }] = [useStudio(), useForm()];
  const { name, dimension } = LAYERS[layer];
  const { unit, units, unitFactor } = shownAs(layer, look.units, typical);
  const { flag, label, choices = [], default: usual } = OXYGEN_OPTIONS.colourMap;
  const { [layer]: chosen, ...others } = project.oxygen.ranges;
  return (
    <ColourBar
      label={name}
      {...{ colourMap, range, unitFactor }}
      isAutomatic={chosen === undefined}
      onRange={(ends) =>
        change("oxygen", () => ({ ranges: ends ? { ...others, [layer]: ends } : others }))
      }
    >
      {units.length > 1 && (
        <Select
          label="Unit"
          value={unit}
          choices={units.map((each) => [each, each || "0 to 1"])}
          onChange={(next) => setLook({ units: { ...look.units, [dimension]: next } })}
        />
      )}
      <Select
        label={label}
        value={colourMap}
        choices={plainChoices(choices as ColourMapName[])}
        onChange={(next) => set(flag, next === usual ? "" : next)}
      />
    </ColourBar>
  );
}
