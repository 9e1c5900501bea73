import type { Option } from "../../commands/options.js";
import { isDecayTable } from "../../commands/oxygen/input-kind.js";
import { OXYGEN_OPTIONS } from "../../commands/oxygen/options.js";
import { isCounterName } from "../../commands/reading-options.js";
import { SMOOTHING_METHODS } from "../../lifetime/smoothing/settings.js";
import { plainChoices, Select } from "../controls/choice.js";
import { InputField } from "../controls/file-field.js";
import { controlId, FormField, useForm } from "../controls/form.js";
import { OptionField } from "../controls/option-field.js";
import { Group, OptionGroups, Sidebar } from "../controls/sidebar.js";
import { resultFor } from "../tasks/result-for.js";
import { useTask } from "../tasks/use-task.js";
import { workOf, type Work } from "../project/files.js";
import { flagsOfMethod, methodOf } from "../project/jobs.js";
import { useStudio } from "../studio.js";

const {
  method,
  regions,
  probe,
  beta,
  colourMap,
  channel,
  irf,
  components,
  frequency,
  phaseOffset,
} = OXYGEN_OPTIONS;
const COMPARE = {
  slot: "compared",
  label: "Compare with",
  help: "Shows a second method beside the first. The export is of the first.",
};

/** A photon counter's channels, if its file has several. */
function ChannelField({ work: { job, files } }: { work: Work }) {
  const { settings, set } = useForm();
  const task = useTask(
    "listChannels",
    workOf({ ...job, command: "lifetime", settings: {} }, files),
  );
  const channels = resultFor(task, job.inputs[0]) ?? [];
  if (channels.length < 2) return null;
  const field = { slot: "channels", label: "The file's channel", help: channel.help };
  return (
    <FormField {...field}>
      <Select
        id={controlId("oxygen", field.slot)}
        label={field.label}
        value={settings[channel.flag] ?? ""}
        choices={[
          ["", "Automatic"],
          ...channels.map(([number, holds]) => [number, `${number}: ${holds}`] as const),
        ]}
        onChange={(number) => set(channel.flag, number)}
      />
    </FormField>
  );
}

export function OxygenControls({ work, stack }: { work?: Work; stack?: string }) {
  const [{ project, change }, { options }] = [useStudio(), useForm()];
  const { compared, drawn, settings } = project.oxygen;
  const used = [methodOf(project.oxygen), ...(compared ? [compared] : [])].flatMap(flagsOfMethod);
  const path = work?.job.inputs[0] ?? "";
  // A file that can only hold decays has its response where phase steps have their calibration.
  const hasDecays = isCounterName(path) || isDecayTable(path);
  const [raised, lowered]: Option[][] = hasDecays
    ? [
        [irf, components],
        [frequency, phaseOffset],
      ]
    : [[], []];
  const everyday = options.filter((option) => option.group === method.group && option !== method);
  const forDecays = options.filter(
    (option) => option.group === irf.group && !raised.includes(option),
  );
  const remarks = {
    [regions.flag]:
      drawn.length > 0 && regions.flag in settings
        ? "Set aside while there are drawn regions."
        : undefined,
    [probe.flag]:
      work?.job.command === "lifetime" ? "With no probe, the map is of lifetime." : undefined,
  };
  return (
    <Sidebar>
      <section>
        <InputField
          screen="oxygen"
          label="Stack"
          help="A file of frames, a folder with a file for each frame, or a table of decays. Several are a batch."
          remark={stack}
        />
        {work && isCounterName(path) && <ChannelField work={work} />}
        {[...raised, ...everyday.filter((option) => !lowered.includes(option)), ...lowered].map(
          (option) => (
            <OptionField key={option.flag} option={option} remark={remarks[option.flag]} />
          ),
        )}
        {drawn.length > 0 && (
          <FormField
            slot="drawn"
            label="Drawn regions"
            help="They lie in the same place on every stack, and are exported as ImageJ ROIs."
          >
            <button
              id={controlId("oxygen", "drawn")}
              aria-label="Delete the drawn regions"
              onClick={() => change("oxygen", () => ({ drawn: [] }))}
            >
              Delete {drawn.length > 1 ? `all ${drawn.length}` : "it"}
            </button>
          </FormField>
        )}
      </section>
      <Group title={beta.group} flags={[method.flag, ...used]} isOpen>
        <div class="pair">
          <OptionField option={method} />
          <FormField {...COMPARE}>
            <Select
              id={controlId("oxygen", COMPARE.slot)}
              label={COMPARE.label}
              value={compared ?? ""}
              choices={[["", "None"], ...plainChoices(SMOOTHING_METHODS)]}
              onChange={(chosen) => change("oxygen", () => ({ compared: chosen || undefined }))}
            />
          </FormField>
        </div>
        {options
          .filter(({ flag }) => used.includes(flag))
          .map((option) => (
            <OptionField key={option.flag} option={option} />
          ))}
      </Group>
      <Group title={irf.group} flags={forDecays.map(({ flag }) => flag)}>
        {forDecays.map((option) => (
          <OptionField key={option.flag} option={option} />
        ))}
      </Group>
      <OptionGroups except={[method.group, beta.group, irf.group, colourMap.group]} />
    </Sidebar>
  );
}
