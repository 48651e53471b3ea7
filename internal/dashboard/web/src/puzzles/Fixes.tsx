// The ways to mend a puzzle, and what the search says of the one that was chosen.
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Fix, Puzzle } from "../lessons/course";
import { Inline, Prose } from "../lessons/Prose";
import { findingText } from "../run/wording";
import { sentence } from "../trace/narrate";
import { Button } from "../ui/fields";
import { Code } from "./Code";
import { isProof, letterOf, type Trial } from "./trial";

interface Props {
  puzzle: Puzzle;
  trial?: Trial;
  onChoose(letter: string): void;
  onStepThrough(): void;
  /** Where to go when the puzzle is mended. */
  onward: ComponentChildren;
}

function Judgement({ puzzle, fix, trial, onStepThrough, onward }: Props & { fix: Fix; trial: Trial }) {
  const { run } = trial;
  const [finding, trouble] = [run.finding.value, run.trouble.value];
  if (run.searching.value || run.waiting.value > 0) {
    return (
      <output class="row">
        <span>The search is trying every order of the messages, with this fix in place…</span>
        {run.searching.value && <Button onClick={() => run.stopSearch()}>Stop searching</Button>}
      </output>
    );
  }
  if (trouble || !finding) {
    return (
      <output class="order row">
        <span>
          <b>Nothing is proved.</b> {trouble ? sentence(trouble.reason) : "The search was stopped."}
        </span>
        <Button onClick={trial.search}>Search again</Button>
      </output>
    );
  }
  const found = findingText(finding, puzzle.faults);
  if (isProof(finding)) {
    return (
      <output class="answer prose">
        <p>
          <b>Proved: this fix works.</b> {found}
        </p>
        <Prose text={fix.why} />
        <div class="remember">
          <Prose text={puzzle.moral} />
        </div>
        <p>{onward}</p>
      </output>
    );
  }
  if (!finding.broken) {
    return (
      <output class="order">
        <b>Nothing is proved.</b> {found}
      </output>
    );
  }
  return (
    <output class="trouble prose">
      <p>
        <b>This fix does not work.</b> {found}
      </p>
      <Prose text={fix.why} />
      {trial.hasBadRun && <Button onClick={onStepThrough}>Step through the bad run</Button>}
    </output>
  );
}

export function Fixes(props: Props) {
  const { puzzle, trial, onChoose } = props;
  const list = useRef<HTMLOListElement>(null);
  // The page follows the answer to a click. A link with a fix opens on its run instead.
  const clicked = useRef(false);
  useEffect(() => {
    if (clicked.current) list.current?.querySelector("output")?.scrollIntoView({ block: "nearest" });
  }, [trial?.letter, trial?.run.searching.value]);
  const choose = (letter: string) => {
    clicked.current = true;
    onChoose(letter);
  };
  return (
    <>
      <h2>Now mend it</h2>
      <p>
        Which change keeps every check true in every run, and still lets the work get done? Choose one, and the search
        will test it.
      </p>
      <ol class="fixes stack" ref={list}>
        {puzzle.fixes.map((fix, place) => {
          const letter = letterOf(place);
          const chosen = trial?.letter === letter;
          return (
            <li key={letter} class="stack" data-fix={letter} aria-current={chosen}>
              <div class="prose">
                <p>
                  <b>{letter.toUpperCase()}.</b> <Inline text={fix.label} />
                </p>
                <Code text={fix.code} />
              </div>
              {chosen ? (
                <Judgement {...props} fix={fix} trial={trial} />
              ) : (
                <Button onClick={() => choose(letter)}>Try fix {letter.toUpperCase()}</Button>
              )}
            </li>
          );
        })}
      </ol>
    </>
  );
}
