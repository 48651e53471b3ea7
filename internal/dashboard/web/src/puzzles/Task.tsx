// What a puzzle asks: its story, its code, its check and its hints.
import { useEffect, useRef } from "preact/hooks";
import type { Puzzle } from "../lessons/course";
import { Prose } from "../lessons/Prose";
import { counted } from "../run/wording";
import { Button } from "../ui/fields";
import { Code } from "./Code";
import type { Par } from "./par";
import { progressOf, record } from "./progress";

interface Props {
  puzzle: Puzzle;
  par: Par;
  onShowAnswer(decisions: readonly string[]): void;
}

export const faultsText = (most: number) =>
  most === 0
    ? "You may use no faults: only choose the order of the messages."
    : `You may use up to ${counted(most, "fault")}.`;

function ParText({ par: { run, retry } }: { par: Par }) {
  if (run) return <>Par is {counted(run.length, "step")}, the fewest possible.</>;
  if (!retry) return <>A search is looking for the shortest way to do it…</>;
  return (
    <>
      The search for the shortest way has failed. <Button onClick={retry}>Search again</Button>
    </>
  );
}

function Hints({ puzzle: { name, hints }, par: { run }, onShowAnswer }: Props) {
  const read = Math.min(progressOf(name).hints ?? 0, hints.length);
  const section = useRef<HTMLElement>(null);
  const asked = useRef(false);
  useEffect(() => {
    if (asked.current) section.current?.lastElementChild?.scrollIntoView({ block: "nearest" });
  }, [read]);
  const readNext = () => {
    asked.current = true;
    record(name, { hints: read + 1 });
  };
  return (
    <section class="hints stack" aria-label="Hints" ref={section}>
      {hints.slice(0, read).map((hint, i) => (
        <div key={hint} class="hint" role="status">
          <small>Hint {i + 1}</small>
          <Prose text={hint} />
        </div>
      ))}
      {read < hints.length ? (
        <Button onClick={readNext}>
          Show hint {read + 1} of {hints.length}
        </Button>
      ) : (
        <div class="row">
          <Button disabled={!run} onClick={() => run && onShowAnswer(run)}>
            Show the answer
          </Button>
          <small>That run will not count as your own.</small>
        </div>
      )}
    </section>
  );
}

export function Task(props: Props) {
  const { title, level, lesson, story, code, check, faults } = props.puzzle;
  return (
    <>
      <nav aria-label="Puzzle">
        <a href="#/puzzle">All puzzles</a> · {level} · <a href={`#/lesson/${lesson}`}>Lesson {lesson}</a>
      </nav>
      <h1>{title}</h1>
      <Prose text={story} />
      <div class="remember goal">
        <p>
          You are the network. Break the check <b>“{check}”</b>, or any other check. {faultsText(faults)}
        </p>
        <p class="muted small">
          <ParText par={props.par} />
        </p>
      </div>
      <Code text={code} />
      <Hints {...props} />
    </>
  );
}
