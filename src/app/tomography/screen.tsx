import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { option, words } from "../../core/message.js";
import { baseName } from "../../core/paths.js";
import type { TypedSettings } from "../../commands/options.js";
import { Busy, freshness, Prompt, RemarkList, Stopped } from "../controls/activity.js";
import { FormContext, Sentence, useNewForm } from "../controls/form.js";
import { ExportButton } from "../export/dialog.js";
import { useTask } from "../tasks/use-task.js";
import { drawOn } from "../phantom/draw-on.js";
import { useStudio } from "../studio.js";
import { ResultPanel } from "../views/panel.js";
import type { TomographyResult } from "../worker/tomography.js";
import { isSeries, type AnalysisKind } from "./analyses.js";
import { Controls } from "./controls.js";
import { useDisplays } from "./displays.js";
import { KeepResult } from "./keep-result.js";
import { TOMOGRAPHY_OPTIONS } from "./options.js";
import {
  Convergence,
  FittedPair,
  KeyFigures,
  MeasuredPair,
  Residuals,
  ValuesPanel,
} from "./panels.js";
import { inputDisplays, solutionDisplays, unfinishedDisplays } from "./solution-displays.js";
import { useRuns } from "./use-runs.js";

const QUESTIONS = {
  "distances-missing": "How far apart are the fibres?",
  "walls-unknown": "Is the box the whole medium?",
};

function fitTitle(settings: TypedSettings): string {
  if (isSeries(settings)) return "Fit the time course";
  return "layers" in settings ? "Fit the layers" : "Fit the bulk";
}

function Missing() {
  const studio = useStudio();
  const { setup, shown } = studio.project.tomography;
  if (shown === undefined) {
    return (
      <Prompt title="Open measured curves">
        <p>
          Drop the files here. The instrument response, a setup and a reference can come with them.
        </p>
        {!setup && (
          <p>
            <Sentence
              text={words`A lone curve looks like a decay, so give the ${option("distancesMm")} first.`}
            />
          </p>
        )}
        {setup && (
          <button onClick={() => drawOn(studio, setup)}>Simulate this setup instead</button>
        )}
      </Prompt>
    );
  }
  const ask = words`For fibres on a flat surface, give ${option("index")} and, unless the file has it, ${option("distancesMm")}. For any other shape, or for an image, open a setup.`;
  return (
    <Prompt title="What is the medium?">
      <p>
        <Sentence text={ask} />
      </p>
    </Prompt>
  );
}

/** A line over the stage, which leaves a result in sight. */
function Banner({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <div class="banner" role="status">
      <span>{text}</span>
      {children}
    </div>
  );
}

function Results(props: {
  solution: TomographyResult;
  title?: string;
  children: ComponentChildren;
}) {
  const { solution } = props;
  if (solution.kind === "course") {
    return (
      <ResultPanel title="Time course" aside={<span>All pairs together</span>}>
        <KeyFigures figures={solution.headlines} />
      </ResultPanel>
    );
  }
  return (
    <>
      <ValuesPanel {...props} solution={solution} />
      <FittedPair solution={solution} />
      {solution.kind === "image" && <Convergence history={solution.history} />}
      {solution.pairs.length > 1 && <Residuals {...solution} />}
    </>
  );
}

export function TomographyScreen() {
  const { project } = useStudio();
  const { setup, shown, settings } = project.tomography;
  const { task, last, standing, start } = useRuns();
  const [chosen, choose] = useState<AnalysisKind>();
  useLayoutEffect(() => choose(undefined), [isSeries(settings)]);
  const usual = setup === undefined || isSeries(settings) ? "fit" : "image";
  const analysis = chosen && standing(chosen).work ? chosen : usual;
  const { work, result, isCurrent, isRunning, isAsked } = standing(analysis);

  const previewed = analysis === "reference" ? standing("fit").work : work;
  const preview = useTask("viewCurves", previewed);
  const isSameData = preview.answered?.job.inputs.join() === previewed?.job.inputs.join();
  const view = isSameData ? preview.result : undefined;
  const activity = isCurrent ? undefined : isAsked ? task : preview;
  const form = useNewForm(
    "tomography",
    TOMOGRAPHY_OPTIONS,
    { setup, input: shown },
    activity?.fault,
  );

  const unfinished = isRunning && !isCurrent ? task.partial : undefined;
  const solution = unfinished ? undefined : result?.solution;
  const displays = useMemo(() => {
    if (unfinished) return unfinishedDisplays(unfinished);
    return solution ? solutionDisplays(solution) : view ? inputDisplays(view) : [];
  }, [unfinished ?? solution ?? view]);
  const { control, content } = useDisplays(displays, JSON.stringify([analysis, work?.job.inputs]));
  const isOutdated = unfinished ? !isAsked : solution !== undefined && !isCurrent;
  const fading = freshness(
    (unfinished ?? solution) ? { status: isOutdated ? "idle" : "done" } : preview,
  );

  const isSettled = (name: AnalysisKind) => {
    const own = standing(name);
    return own.isCurrent || (own.isRunning && own.isAsked);
  };
  const show = (name: AnalysisKind) => {
    choose(name);
    if (!isSettled(name)) start(name);
  };
  const starter = (name: AnalysisKind, title: string) => (
    <button
      class={name === usual ? "primary" : undefined}
      disabled={!standing(name).work || (name === analysis && isSettled(name))}
      onClick={() => show(name)}
    >
      {title}
    </button>
  );
  const again = <button onClick={() => start(analysis)}>Run again</button>;
  const banner = () => {
    if (task.status === "running" && last && !(isRunning && isAsked)) {
      if (isRunning && !isCurrent)
        return <Banner text="The settings have changed since this run began.">{again}</Banner>;
      return <Banner text={`Still making ${baseName(last.work.job.out ?? "")}.`} />;
    }
    if (!isOutdated || isRunning || activity?.fault) return null;
    const cause = activity?.status === "cancelled" ? "Cancelled" : "The settings have changed";
    return <Banner text={`${cause}. This is the earlier result.`}>{again}</Banner>;
  };
  // The command takes several inputs for one time course, and not for a batch of them.
  const batch = { ...project.tomography, ...(solution?.kind === "course" && { paths: [] }) };
  const remarks = unfinished ? view : (solution?.outputs ?? view);

  return (
    <FormContext.Provider value={form}>
      <Controls
        contents={view?.contents}
        onFitReference={standing("reference").work && (() => show("reference"))}
      />
      <div class="toolbar">
        {control}
        <div class="actions">
          {starter("fit", fitTitle(settings))}
          {standing("regions").work && starter("regions", "Fit the regions")}
          {setup !== undefined && starter("image", "Reconstruct")}
          <ExportButton
            work={result?.work}
            isReady={isCurrent}
            outputs={result?.solution.outputs}
            batch={analysis === "reference" ? undefined : batch}
          />
        </div>
      </div>
      <section class="stage">
        {banner()}
        <div class="scene">
          <div class="maps" {...fading}>
            {content}
          </div>
          {task.status === "running" ? (
            <Busy {...task} />
          ) : (
            preview.isSlow && <Busy {...preview} doing="Reading" />
          )}
          {!work && <Missing />}
          {!content && activity?.status === "done" && (
            <Prompt title="The recording is read">
              <p>Press {fitTitle(settings)} to follow its changes.</p>
            </Prompt>
          )}
          {activity && !(solution && activity.status === "cancelled") && (
            <Stopped
              activity={activity}
              questions={QUESTIONS}
              onOverrule={() => start(analysis, { overrule: true })}
            >
              {form.fault?.slot === "walls" && (
                <button onClick={() => form.seek("walls")}>Choose the walls</button>
              )}
            </Stopped>
          )}
        </div>
        {remarks && (
          <div {...fading}>
            <RemarkList findings={remarks.findings} />
          </div>
        )}
      </section>
      {(solution ?? view?.measured) && (
        <aside class="results" aria-label="Results" {...fading}>
          {result && solution ? (
            <Results
              solution={solution}
              title={analysis === "reference" ? "The reference" : undefined}
            >
              {solution.kind !== "course" && (
                <KeepResult work={result.work} {...{ solution, isCurrent }} />
              )}
            </Results>
          ) : (
            view?.measured && <MeasuredPair measured={view.measured} />
          )}
          {unfinished && <Convergence history={unfinished.history} />}
          {unfinished && (
            <Residuals pairs={unfinished.pairs} units={unfinished.medium.geometry.units} />
          )}
        </aside>
      )}
    </FormContext.Provider>
  );
}
