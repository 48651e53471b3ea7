// All the puzzles, from easy to hard, with what the learner has done in each.
import type { Puzzle } from "../lessons/course";
import { counted } from "../run/wording";
import { capital } from "../trace/narrate";
import { progressOf } from "./progress";
import { puzzleLink } from "./solution";

const LEVELS = ["easy", "medium", "hard"];

function Entry({ puzzle: { name, title, lesson, faults }, number }: { puzzle: Puzzle; number: number }) {
  const { steps, query, par, sawAnswer, mended } = progressOf(name);
  return (
    <li class={mended ? "card mended" : "card"} data-puzzle={name}>
      <span class="number" aria-hidden="true">
        {mended ? "✓" : number}
      </span>
      <div>
        <a class="title" href={puzzleLink(name)}>
          {title}
        </a>
        <small>
          Lesson {lesson} · {faults === 0 ? "no faults" : counted(faults, "fault")}
        </small>
      </div>
      <div class="row">
        {steps !== undefined && (
          <a
            class={steps > (par ?? steps) ? "tag order" : "tag answer"}
            href={puzzleLink(name, query)}
            title="Open your run"
          >
            Broken in {counted(steps, "step")}
            {par !== undefined && `, par ${par}`}
          </a>
        )}
        {sawAnswer && <span class="tag call">Answer seen</span>}
        {mended && <span class="tag answer">Mended</span>}
      </div>
    </li>
  );
}

export function PuzzleList({ puzzles }: { puzzles: readonly Puzzle[] }) {
  const progress = puzzles.map(({ name }) => progressOf(name));
  const broken = progress.filter(({ steps }) => steps !== undefined).length;
  const mended = progress.filter(({ mended }) => mended).length;
  return (
    <main class="puzzles stack roomy">
      <h1>Puzzles: you are the network</h1>
      <p>
        Each puzzle is a small program with a bug. Its actors send messages, and you decide which one arrives next. You
        may also cause a few <b>faults</b>: lose a message, deliver it twice, or crash an actor.
      </p>
      <p>
        First <b>break</b> the puzzle's check, which is a rule that should always be true. The fewest steps that can do
        it are called <b>par</b>. Then <b>mend</b> the program: choose a fix, and a search tests it on every possible
        run.
      </p>
      <p class="muted">
        You have broken {broken} of {puzzles.length}, and mended {mended}. Your progress is kept only in this browser.
      </p>
      {LEVELS.filter((level) => puzzles.some((puzzle) => puzzle.level === level)).map((level) => (
        <section key={level} class="stack">
          <h2>{capital(level)}</h2>
          <ol class="stack">
            {puzzles.map(
              (puzzle, i) => puzzle.level === level && <Entry key={puzzle.name} puzzle={puzzle} number={i + 1} />,
            )}
          </ol>
        </section>
      ))}
      <p class="muted">
        Do you teach? <a href="#/scene">Make a scene of your own</a>.
      </p>
    </main>
  );
}
