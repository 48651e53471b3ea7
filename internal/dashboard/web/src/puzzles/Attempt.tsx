// One puzzle: the learner breaks its check, and then mends it.
import { useLayoutEffect } from "preact/hooks";
import type { Puzzle } from "../lessons/course";
import { useRun } from "../run/address";
import { counted } from "../run/wording";
import { param, setParams } from "../state/route";
import { Button, Copyable } from "../ui/fields";
import { Exercise, showStage } from "./Exercise";
import { Fixes } from "./Fixes";
import { useOrigin } from "./origin";
import { startOf, usePar } from "./par";
import { record, recordSolution } from "./progress";
import { puzzleLink, solutionQuery, solvedAt, wholeLink } from "./solution";
import { Task } from "./Task";
import { isProof, letterOf, useTrial } from "./trial";

const NOT_YOURS = {
  link: "This run came from a link, so it does not count as your progress.",
  search: "This is the search's run, so it does not count as your own.",
};

function Score({ steps, par, onRetry }: { steps: number; par?: number; onRetry(): void }) {
  const over = steps - (par ?? steps);
  return (
    <header class="small">
      <h2>Broken in {counted(steps, "step")}</h2>
      {par !== undefined && (
        <span class={over > 0 ? "tag order" : "tag answer"}>
          {over > 0 ? `${over} over par ${par}` : `✓ Par is ${par}`}
        </span>
      )}
      {over > 0 && <Button onClick={onRetry}>Try for par</Button>}
    </header>
  );
}

export function Attempt({ puzzle, next }: { puzzle: Puzzle; next?: Puzzle }) {
  const { name } = puzzle;
  const origin = useOrigin(name);
  const run = useRun(startOf(puzzle), { isExercise: true });
  const par = usePar(puzzle, run.branches.value.length > 0);
  const steps = solvedAt(run);
  const fix = puzzle.fixes.map((_, place) => letterOf(place)).find((letter) => letter === param("fix"));
  const { trial, watch } = useTrial(puzzle, steps === undefined ? undefined : fix);
  // The fix comes first, so that a link whose end is cut off cannot pass for one with no fix.
  const query = steps === undefined ? "" : (fix ? `fix=${fix}&` : "") + solutionQuery(run, steps);
  const mended = isProof(trial?.run.finding.value);

  useLayoutEffect(() => {
    if (steps !== undefined && origin.value === "learner") recordSolution(name, steps, query);
  }, [query]);
  useLayoutEffect(() => {
    if (mended && origin.value !== "link") record(name, { mended });
  }, [mended]);

  const showAnswer = async (decisions: readonly string[]) => {
    origin.value = origin.value === "link" ? "link" : "search";
    record(name, { sawAnswer: true });
    watch(false);
    await run.follow(decisions);
    showStage();
  };
  const choose = (letter: string) => {
    run.hold();
    setParams({ fix: letter, bad: undefined });
    watch(true);
  };
  const stepThrough = () => {
    watch(true);
    trial?.run.go(0);
    showStage();
  };
  const retry = () => {
    watch(false);
    setParams({ bad: undefined });
    run.go(0, run.branches.value[0]);
  };

  const note = (
    <>
      {origin.value !== "learner" && (
        <p class="hint">
          {NOT_YOURS[origin.value]} <a href={puzzleLink(name)}>Solve it yourself</a>
        </p>
      )}
      {param("fix") && !fix && <p class="warning">The link names a fix that this puzzle does not have.</p>}
    </>
  );
  const onward = (
    <a class="button primary" href={next ? puzzleLink(next.name) : "#/puzzle"}>
      {next ? `Next puzzle: ${next.title}` : "That was the last one. See all puzzles"}
    </a>
  );
  const result = steps !== undefined && (
    <>
      <Score steps={steps} par={par.run?.length} onRetry={retry} />
      {origin.value !== "search" && (
        <Copyable label="Link to this solution" text={wholeLink(puzzleLink(name, query))} />
      )}
      {origin.value === "learner" && !mended && (
        <small>Mend it before you hand in this link. The link will then hold your fix too.</small>
      )}
      <Fixes puzzle={puzzle} trial={trial} onChoose={choose} onStepThrough={stepThrough} onward={onward} />
    </>
  );
  const heading = (
    <header class="guest row small">
      <b>A bad run with fix {fix?.toUpperCase()}</b>
      <Button onClick={() => watch(false)}>Return to your run</Button>
    </header>
  );
  return (
    <Exercise
      run={run}
      restart={puzzleLink(name)}
      task={<Task puzzle={puzzle} par={par} onShowAnswer={showAnswer} />}
      note={note}
      result={result}
      guest={trial?.onStage ? { run: trial.run, heading } : undefined}
    />
  );
}
