// Says what happened at the step on show, what comes next, and what the run has come to.
import { useEffect } from "preact/hooks";
import { lookup } from "../lessons/Definition";
import type { Entry } from "../lessons/glossary";
import { withTerms } from "../lessons/Term";
import { isAboutAnActor } from "../panels/chosen";
import { capital, narrate, outcomeOf } from "../trace/narrate";
import { MessageName } from "../ui/MessageLine";
import { decisionText } from "./decisions";
import { takesMoves } from "./Moves";
import type { Run } from "./run";
import { Verdict } from "./Verdict";

function ahead(run: Run): string {
  const { steps, error, drawing } = run.branch.value;
  if (!run.atEnd.value) return `Next: ${decisionText(steps, run.at.value + 1)}.`;
  if (error) return "The run stops here.";
  if (!run.step.value.atRest) return "The run has reached the limit on its length.";
  if (takesMoves(run))
    return isAboutAnActor() ? "At rest. Drag a piece, or type a move." : "At rest. Click two squares, or type a move.";
  const over = /has won$|a draw$/.test(run.step.value.seen?.at(-1)?.detail ?? "");
  if (over) return "The game is over. Undo a move, or clear the board.";
  if (drawing !== "tictactoe" || run.isExercise) return "That is the end.";
  return isAboutAnActor() ? "At rest. To play on, open Sequence." : "At rest. Click a square to play on.";
}

export function Commentary({ run }: { run: Run }) {
  const { steps, drawing } = run.branch.value;
  const { beat, beats } = run.player;
  const told = beat.value ? [beat.value] : outcomeOf(beats.value);
  // A run that played on behind a definition would be at another step when the reader came back.
  useEffect(() => {
    if (lookup.value) run.hold();
  }, [lookup.value]);
  const linked = new Set<Entry>();
  const explained = (text: string) => withTerms(text, linked);
  return (
    <>
      <div class="caption" role="status">
        {run.note.value && <b>{explained(run.note.value)}</b>}
        {told.map((beat) => (
          <p key={beat.start}>
            <MessageName message={beat.message} /> {explained(narrate(beat, drawing === "chess"))}
          </p>
        ))}
        {told.length === 0 && <p>{explained(capital(decisionText(steps, run.at.value)) || "The run begins")}.</p>}
        <small>{explained(ahead(run))}</small>
      </div>
      <Verdict run={run} />
    </>
  );
}
