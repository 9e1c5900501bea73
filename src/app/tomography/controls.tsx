import { Fragment } from "preact";
import type { Option } from "../../commands/options.js";
import { FileField, InputField } from "../controls/file-field.js";
import { useForm } from "../controls/form.js";
import { OptionField } from "../controls/option-field.js";
import { OptionGroups, Sidebar } from "../controls/sidebar.js";
import { useStudio } from "../studio.js";
import { FLAT_FLAGS, REGION_FLAGS } from "./analyses.js";
import { TOMOGRAPHY_OPTIONS } from "./options.js";
import { WallsField } from "./walls-field.js";

interface ControlsProps {
  /** What the curves' file holds. */
  contents?: string;
  onFitReference?: () => void;
}

export function Controls({ contents, onFitReference }: ControlsProps) {
  const [{ project, change }, { options, settings }] = [useStudio(), useForm()];
  const { setup } = project.tomography;
  const { group } = TOMOGRAPHY_OPTIONS.irf;
  const idle = [
    ...(setup === undefined ? REGION_FLAGS : FLAT_FLAGS),
    ...("regions" in settings ? [] : ["region-names"]),
  ];
  // One that is set stays in sight, so that it can be cleared.
  const isOfUse = ({ flag }: Option) => flag in settings || !idle.includes(flag);
  return (
    <Sidebar>
      <section>
        <FileField
          slot="setup"
          label="Setup"
          none="None: a half space or a slab"
          help="The domain, a starting guess and the fibres, as YAML or JSON. Images and regions need one."
          path={setup}
          onChange={(path) => change("tomography", () => ({ setup: path }))}
        />
        <WallsField />
        <InputField
          screen="tomography"
          label="Measured curves"
          help="A table, a SNIRF file, or a folder of files such as s1d2.asc. Several are a batch, or a time course."
          remark={contents}
        />
        {options
          .filter((option) => option.group === group && isOfUse(option))
          .map((option) => (
            <Fragment key={option.flag}>
              <OptionField option={option} />
              {option.flag === "reference" && onFitReference && (
                <p class="remark advice">
                  Fit the bulk can{" "}
                  <button class="link" onClick={onFitReference}>
                    fit the reference
                  </button>{" "}
                  too. That checks the setup, the response and the clock.
                </p>
              )}
            </Fragment>
          ))}
      </section>
      <OptionGroups except={[group]} />
    </Sidebar>
  );
}
