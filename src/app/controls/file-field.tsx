import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Message } from "../../core/message.js";
import { baseName, folderOf } from "../../jobs/paths.js";
import type { ProjectFile } from "../project/files.js";
import { withAcquisitions, type ScreenName } from "../project/project.js";
import { chooseFiles } from "../project/transfer.js";
import { useStudio } from "../studio.js";
import { Select } from "./choice.js";
import { controlId, Field, useForm } from "./form.js";
import { IconButton } from "./icon.js";
import { useDrop } from "./use-drop.js";

/** A folder of more is offered only as a whole. */
const MOST_LISTED_IN_FOLDER = 50;

/** The name comes first, since a narrow control cuts off the end. */
const titleOf = (path: string) => [baseName(path), folderOf(path)].filter(Boolean).join(" · ");
const pathChoices = (paths: readonly string[]) =>
  paths.map((path) => [path, titleOf(path)] as const);

function listPaths(files: readonly ProjectFile[]): string[] {
  const counts = new Map<string, number>();
  for (const { path } of files) counts.set(folderOf(path), (counts.get(folderOf(path)) ?? 0) + 1);
  const isListed = (folder: string) =>
    folder === "" || (counts.get(folder) ?? 0) <= MOST_LISTED_IN_FOLDER;
  const paths = files.map(({ path }) => path).filter((path) => isListed(folderOf(path)));
  return [...paths, ...counts.keys()].filter(Boolean).sort();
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
}

/** Chooses among the files that are open. */
export function FileField({
  path = "",
  onChange,
  takesFolder,
  none = "None",
  ...field
}: FileFieldProps) {
  const [{ project }, { screen }] = [useStudio(), useForm()];
  const paths = useMemo(() => listPaths(project.files), [project.files]);
  const isMissing =
    path !== "" && !paths.includes(path) && !project.files.some((file) => file.path === path);
  const choices = [
    ["", none] as const,
    ...pathChoices(path === "" || paths.includes(path) ? paths : [path, ...paths]),
  ];
  return (
    <Field
      {...field}
      fault={isMissing ? `${path} is not open yet. Drop it on the page.` : undefined}
    >
      <FileRow {...field} takesFolder={takesFolder}>
        <Select
          id={controlId(screen, field.slot)}
          label={field.label}
          value={path}
          choices={choices}
          onChange={(chosen) => onChange(chosen || undefined)}
        />
      </FileRow>
    </Field>
  );
}

/** The stacks or curves of a screen, one of which is shown. */
export function InputField(props: {
  screen: Exclude<ScreenName, "phantom">;
  label: string;
  help: Message;
  remark?: string;
}) {
  const { screen, label } = props;
  const { project, change } = useStudio();
  const { paths, shown = "" } = project[screen];
  const close = () => {
    const left = paths.filter((path) => path !== shown);
    change(screen, () => ({ paths: left, shown: left.at(0) }));
  };
  const choices = paths.length > 0 ? pathChoices(paths) : [["", "None"] as const];
  const others = useMemo(
    () => listPaths(project.files).filter((path) => !paths.includes(path)),
    [project.files, paths],
  );
  return (
    <Field
      {...props}
      slot="input"
      label={paths.length > 1 ? `${label} (${paths.indexOf(shown) + 1} of ${paths.length})` : label}
    >
      <FileRow slot="input" label={label} takesFolder>
        <Select
          id={controlId(screen, "input")}
          label={label}
          value={shown}
          choices={choices}
          onChange={(path) => change(screen, (part) => withAcquisitions(part, [path]))}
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
        {paths.length > 0 && <IconButton icon="close" label={`Close ${shown}`} onClick={close} />}
      </FileRow>
    </Field>
  );
}
