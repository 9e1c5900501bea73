// Every open file, with what it holds and what it is used as.
import { group } from "d3-array";
import { useState } from "preact/hooks";
import { remarksOf } from "../../core/finding.js";
import { tidy } from "../../core/paths.js";
import { Prompt } from "../controls/activity.js";
import { IconButton } from "../controls/icon.js";
import { withoutItems, withoutRole, withRole } from "../project/edits.js";
import { existsAmong, rootOf } from "../project/files.js";
import { KINDS, type Item } from "../project/items.js";
import type { Project, Role } from "../project/project.js";
import { roleLabel, ROLES, SCREEN_ROLES } from "../project/roles.js";
import type { Session } from "../project/session.js";
import { chooseFiles } from "../project/transfer.js";
import { useStudio } from "../studio.js";

/** Each row has a long list of roles, so thousands at once would be slow. */
const ROWS_AT_A_TIME = 200;
const APPLY_SETTINGS = "settings";

const keyOf = ({ screen, slot }: Role) => `${screen} ${slot}`;
const titleOf = (role: Role) => `${SCREEN_ROLES[role.screen].title}: ${roleLabel(role)}`;

/** A path that a choice names is listed even if it is no item, or is not open. */
type Row = Pick<Item, "path"> & Partial<Item> & { isMissing?: boolean };

function rowsOf({ items, files }: Session, { assignments }: Project): Row[] {
  const [known, exists] = [new Set(items.map(({ path }) => path)), existsAmong(files)];
  const others = new Set(assignments.map(({ path }) => path).filter((path) => !known.has(path)));
  return [...[...others].map((path) => ({ path, isMissing: !exists(path) })), ...items];
}

/** The role that a study's rows give a file. */
function roleInStudy(path: string, project: Project): Role | undefined {
  for (const screen of ["oxygen", "tomography"] as const) {
    for (const { path: input, setup, own } of project[screen].study?.rows ?? []) {
      const texts = Object.entries({ input, setup, ...own });
      const slot = texts.find(([, text]) => text !== undefined && tidy(text) === path)?.[0];
      if (slot !== undefined) return { screen, slot };
    }
  }
  return undefined;
}

/** What a file is without a role of its own, given the manifests, setups or summaries that name it. */
function defaultTitle(path: string, namers: readonly Item[], project: Project): string {
  const role = namers.length > 0 && roleInStudy(path, project);
  if (role) return `${roleLabel(role)}, by the manifest`;
  const isInUse = ({ path: setup, kind }: Item) =>
    kind === "setup" && project.assignments.some((each) => each.path === setup);
  return namers.some(isInUse) ? "Map, by the setup" : "Not used";
}

function FileListRow({ row }: { row: Row }) {
  const { session, project, edit, bringIn } = useStudio();
  const { path, kind, detail, fault, isMissing } = row;
  const [role, ...others] = project.assignments.filter((each) => tidy(each.path) === tidy(path));
  const namers = session.items.filter(({ uses }) => uses?.includes(path));
  const study = [project.oxygen.study, project.tomography.study].find(
    (each) => each?.manifest === path,
  );
  const question = project.questions.find(({ paths }) => paths.includes(path));
  const isApplied = kind === "settings" && session.settingsPath === path;
  const reasons = [
    role && (role.isGuess ? "Guessed from its name and content." : "Chosen."),
    ...others.map((other) => `Also ${titleOf(other)}.`),
    ...namers.map((namer) => `${namer.path} names it.`),
    ...(study ? remarksOf(study.findings).notes : []),
  ];
  const warnings = [
    question && `It could serve as “${roleLabel(question)}”. Choose that role to use it.`,
    ...(study ? remarksOf(study.findings).warnings : []),
  ];
  const choose = (key: string) => {
    const file = session.files.find((each) => each.path === path);
    if (key === APPLY_SETTINGS) return file && bringIn("readPreset", file);
    const chosen = ROLES.find((each) => keyOf(each) === key);
    edit((now) => {
      if (chosen) return withRole(now, path, chosen);
      return isApplied ? { ...now, settingsPath: undefined } : withoutRole(now, path);
    });
  };
  return (
    <tr>
      <th scope="row">{path}</th>
      <td>
        {kind ? KINDS[kind] : isMissing ? "Not open" : "As chosen"}
        {detail && <span class="remark">, {detail}</span>}
      </td>
      <td>
        <select
          aria-label={`Role of ${path}`}
          value={role ? keyOf(role) : isApplied ? APPLY_SETTINGS : ""}
          onChange={({ currentTarget }) => choose(currentTarget.value)}
        >
          <option value="">{defaultTitle(path, namers, project)}</option>
          {kind === "settings" ? (
            <option value={APPLY_SETTINGS}>Saved settings</option>
          ) : (
            ROLES.map((each) => <option value={keyOf(each)}>{titleOf(each)}</option>)
          )}
        </select>
      </td>
      <td>
        <span class="remark">{reasons.filter(Boolean).join(" ")} </span>
        <span class="warning">{warnings.filter(Boolean).join(" ")} </span>
        <span class="fault">
          {isMissing ? "Drop it on the page, or remove it." : fault?.replace(`${path}: `, "")}
        </span>
      </td>
      <td>
        <IconButton
          icon="close"
          label={`Remove ${path}`}
          onClick={() => edit((now) => withoutItems(now, [path]))}
        />
      </td>
    </tr>
  );
}

function FolderHeading({ folder, rows }: { folder: string; rows: readonly Row[] }) {
  const { edit } = useStudio();
  const paths = rows.map(({ path }) => path);
  return (
    <tr class="folder">
      <th scope="rowgroup" colSpan={4}>
        {folder}
      </th>
      <td>
        <IconButton
          icon="close"
          label={`Remove all in ${folder}`}
          onClick={() => edit((now) => withoutItems(now, paths))}
        />
      </td>
    </tr>
  );
}

export function FilesScreen() {
  const { session, project, edit, take } = useStudio();
  const [count, setCount] = useState(ROWS_AT_A_TIME);
  const rows = rowsOf(session, project);
  const folderOf = ({ path }: Row) => (path.includes("/") ? rootOf(path) : "");
  const folders = [...group(rows.slice(0, count), folderOf)].sort(
    ([a], [b]) => Number(b === "") - Number(a === ""),
  );
  const removeAll = () =>
    edit((now) =>
      withoutItems(
        now,
        rows.map(({ path }) => path),
      ),
    );
  return (
    <main class="open-files" aria-label="Files">
      <div class="toolbar">
        <span class="subject">
          A role that you choose, or that saved settings or a manifest give, beats any guess.
        </span>
        <div class="actions">
          <button onClick={() => take(chooseFiles("files"))}>Add files…</button>
          <button onClick={() => take(chooseFiles("folder"))}>Add a folder…</button>
          <button disabled={rows.length === 0} onClick={removeAll}>
            Remove all
          </button>
        </div>
      </div>
      <div class="scene">
        {rows.length === 0 ? (
          <Prompt title="No file is open">
            <p>Drop files or folders anywhere on the page.</p>
          </Prompt>
        ) : (
          <table aria-label="Open files">
            <thead>
              <tr>
                <th>File</th>
                <th>Kind</th>
                <th>Role</th>
                <th>Why</th>
                <th aria-label="Remove" />
              </tr>
            </thead>
            {folders.map(([folder, inside]) => (
              <tbody key={folder}>
                {folder !== "" && (
                  <FolderHeading
                    folder={folder}
                    rows={rows.filter((row) => folderOf(row) === folder)}
                  />
                )}
                {inside.map((row) => (
                  <FileListRow key={row.path} row={row} />
                ))}
              </tbody>
            ))}
          </table>
        )}
        {rows.length > count && (
          <button onClick={() => setCount(count + ROWS_AT_A_TIME)}>
            Show more of the other {rows.length - count}
          </button>
        )}
      </div>
    </main>
  );
}
