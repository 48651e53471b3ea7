// The page of a puzzle or of a teacher's scene: the task, the run, and what the learner can do now.
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { RunView } from "../run/RunView";
import type { Run } from "../run/run";
import { sentence } from "../trace/narrate";
import { Choices } from "./Choices";
import { showsSolution } from "./solution";

/** On a narrow screen the stage may be far from the button that changes it. */
export function showStage() {
  requestAnimationFrame(() => {
    const { top = 0, bottom = 0 } = document.querySelector(".scenery")?.getBoundingClientRect() ?? {};
    if (top < 0 || bottom > innerHeight) document.querySelector(".play")?.scrollIntoView({ block: "start" });
  });
}

/** The engine stops at a decision that it cannot take. Only a link can ask for one. */
function linkProblem(run: Run): string | undefined {
  if (run.branches.value.length === 0) return run.trouble.value?.retry ? undefined : run.trouble.value?.reason;
  const { asked, decisions, error } = run.branch.value;
  return decisions.length < asked.length ? error : undefined;
}

interface Props {
  run: Run;
  /** The link that begins the exercise afresh. It is offered if the address held decisions. */
  restart?: string;
  task: ComponentChildren;
  /** Shown above the choices, and above the result. */
  note?: ComponentChildren;
  /** Takes the place of the choices when a check is broken. */
  result: ComponentChildren;
  /** Another run, which has the stage for now, and the words that say so. */
  guest?: { run: Run; heading: ComponentChildren };
}

export function Exercise({ run, restart, task, note, result, guest }: Props) {
  const opened = run.branches.value.length > 0;
  const solved = showsSolution(run);
  const problem = linkProblem(run);
  const hand = useRef<HTMLElement>(null);
  // One scene may follow another, or the form, with no change of page.
  useLayoutEffect(() => {
    scrollTo(0, 0);
  }, []);
  useEffect(() => {
    if (!solved && !problem) return;
    hand.current?.scrollTo(0, 0);
    hand.current?.querySelector("[role=alert], header")?.scrollIntoView({ block: "nearest" });
  }, [solved, problem]);
  return (
    <main class={solved ? "exercise solved" : "exercise"}>
      <article class="task prose">{task}</article>
      <div class="play">
        {(opened || problem) && (
          <section class="hand card stack" aria-label="Your turn" ref={hand}>
            {problem && (
              <p class="warning" role="alert">
                <b>This link cannot be played.</b> {sentence(problem)} {restart && <a href={restart}>Start afresh</a>}
              </p>
            )}
            {!problem && note}
            {solved ? result : opened && <Choices run={run} />}
          </section>
        )}
        {(opened || !problem) && (
          <RunView key={guest?.run.start.value} run={guest?.run ?? run}>
            {guest?.heading}
          </RunView>
        )}
      </div>
    </main>
  );
}
