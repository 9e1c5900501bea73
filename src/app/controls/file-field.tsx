import type { ComponentChildren } from "preact";
import type { Message } from "../../core/message.js";
import { baseName, folderOf } from "../../core/paths.js";
import { withoutRole, withRole } from "../project/edits.js";
import { existsAmong, type ProjectFile } from "../project/files.js";
import type { Acquisitions, StudyEntry, ScreenName } from "../project/project.js";
import type { Session } from "../project/session.js";
import { chooseFiles } from "../project/transfer.js";
import { useStudio } from "../studio.js";
import { Select } from "./choice.js";
import { controlId, FormField, useForm } from "./form.js";
import { IconButton } from "./icon.js";
import { useDrop } from "./use-drop.js";

/** The name comes first, since a narrow control cuts off the end. */
const titleOf = (path: string) => [baseName(path), folderOf(path)].filter(Boolean).join(" · ");
const pathChoices = (paths: readonly string[]) =>
  paths.map((path) => [path, titleOf(path)] as const);

const openPaths = ({ items }: Session) =>
  items.flatMap(({ path, kind }) => (kind === "settings" ? [] : path));

function missingFault({ items, files }: Session, path: string): string | undefined {
  const isOpen =
    path === "" || items.some((item) => item.path === path) || existsAmong(files)(path);
  return isOpen ? undefined : `${path} is not open yet. Drop it on the page.`;
}

/** A control beside the buttons that open a file for it. A file may also be dropped on it. */
export function FileRow(props: {
  slot: string;
  label: string;
  takesFolder?: boolean;
  children: ComponentChildren;
}) {
  const { slot, label, takesFolder, children } = props;
  const [{ take }, { screen }] = [useStudio(), useForm()];
  const place = (files: Promise<ProjectFile[]>) => take(files, { screen, slot });
  const { isOver, handlers } = useDrop(place);
  return (
    <div class={isOver ? "row dropping" : "row"} {...handlers}>
      {children}
      <IconButton
        icon="file"
        label={`Open a file for “${label}”`}
        onClick={() => place(chooseFiles(slot === "input" ? "files" : "file"))}
      />
      {takesFolder && (
        <IconButton
          icon="folder"
          label={`Open a folder for “${label}”`}
          onClick={() => place(chooseFiles("folder"))}
        />
      )}
    </div>
  );
}

interface FileFieldProps {
  slot: string;
  label: string;
  help: Message;
  path?: string;
  onChange: (path: string | undefined) => void;
  takesFolder?: boolean;
  /** What no file means. */
  none?: string;
  remark?: string;
  fault?: string;
}

/** Chooses among the files that are open. */
export function FileField({
  path = "",
  onChange,
  takesFolder,
  none = "None",
  ...field
}: FileFieldProps) {
  const [{ session }, { screen }] = [useStudio(), useForm()];
  const paths = openPaths(session);
  const choices = [
    ["", none] as const,
    ...pathChoices(path === "" || paths.includes(path) ? paths : [path, ...paths]),
  ];
  return (
    <FormField {...field} fault={missingFault(session, path) ?? field.fault}>
      <FileRow {...field} takesFolder={takesFolder}>
        <Select
          id={controlId(screen, field.slot)}
          label={field.label}
          value={path}
          choices={choices}
          onChange={(chosen) => onChange(chosen || undefined)}
        />
      </FileRow>
    </FormField>
  );
}

/** It is there once a manifest is open or named. */
function ManifestField({ screen }: { screen: Exclude<ScreenName, "phantom"> }) {
  const { session, project, change } = useStudio();
  const { manifest, study } = project[screen];
  if (manifest === undefined && !session.items.some((item) => item.manifest?.screen === screen))
    return null;
  const unusable =
    session.items.find(({ path }) => path === manifest)?.fault ??
    `${manifest} is no manifest of these acquisitions.`;
  const warnings = study?.findings.filter(({ severity }) => severity === "warning").length;
  return (
    <FileField
      slot="manifest"
      label="Manifest"
      help="A table with a row for each acquisition. What a row gives beats the settings here."
      path={manifest}
      fault={manifest !== undefined && !study ? unusable : undefined}
      remark={warnings ? "It has warnings, which are under Files." : undefined}
      onChange={(path) => change(screen, () => ({ manifest: path }))}
    />
  );
}

/** A study's rows, and then the other acquisitions. A file that is listed again has its row's number. */
function acquisitionsOf({ paths, study }: Acquisitions) {
  const seen = new Set<string>();
  const rowEntry = (row: StudyEntry) => {
    const { path, index, labels } = row;
    const isRepeat = seen.size === seen.add(path).size;
    const title = [titleOf(path), ...labels.filter((label) => label && !path.includes(label))];
    return {
      key: isRepeat ? `${path}\n${index}` : path,
      title: title.join(" · "),
      path,
      row: index,
    };
  };
  return [
    ...(study?.rows ?? []).map(rowEntry),
    ...paths.map((path) => ({ key: path, title: titleOf(path), path, row: undefined })),
  ];
}

/** The stacks or curves of a screen, one of which is shown. */
export function InputField(props: {
  screen: Exclude<ScreenName, "phantom">;
  label: string;
  help: Message;
  remark?: string;
}) {
  const { screen, label } = props;
  const { session, project, change, edit } = useStudio();
  const { shown = "", row } = project[screen];
  const entries = acquisitionsOf(project[screen]);
  const position = entries.findIndex((entry) => entry.path === shown && entry.row === row);
  const choices = entries.map(({ key, title }) => [key, title] as const);
  if (position < 0) choices.unshift([shown, shown === "" ? "None" : titleOf(shown)]);
  const listed = new Set(entries.map(({ path }) => path));
  const others = openPaths(session).filter((path) => !listed.has(path));
  const choose = (key: string) => {
    const entry = entries.find((each) => each.key === key);
    if (entry) change(screen, () => ({ shown: entry.path, row: entry.row }));
    else edit((now) => withRole(now, key, { screen, slot: "input" }));
  };
  return (
    <>
      <ManifestField screen={screen} />
      <FormField
        {...props}
        slot="input"
        label={entries.length > 1 ? `${label} (${position + 1} of ${entries.length})` : label}
        fault={missingFault(session, shown)}
      >
        <FileRow slot="input" label={label} takesFolder>
          <Select
            id={controlId(screen, "input")}
            label={label}
            value={entries[position]?.key ?? shown}
            choices={choices}
            onChange={choose}
          >
            {others.length > 0 && (
              <optgroup label="Other open files">
                {others.map((path) => (
                  <option key={path} value={path}>
                    {titleOf(path)}
                  </option>
                ))}
              </optgroup>
            )}
          </Select>
          {position >= 0 && row === undefined && (
            <IconButton
              icon="close"
              label={`Close ${shown}`}
              onClick={() => edit((now) => withoutRole(now, shown))}
            />
          )}
        </FileRow>
      </FormField>
    </>
  );
}
