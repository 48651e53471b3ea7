// Says what happened at the step on show, what comes next, and how the checks stand.
import { capital, sentence } from "../trace/narrate";
import { beatsOf } from "../trace/recording";
import { MessageName } from "../ui/MessageLine";
import { takesMoves } from "./Moves";
import type { Run } from "./run";
import { messagesOf } from "./steps";
import { counted, tell } from "./wording";

function ahead(run: Run): string {
  const { decisions, error, drawing } = run.branch.value;
  if (!run.atEnd.value) return `Next: ${decisions[run.at.value]}`;
  if (error) return "The run stops here.";
  if (!run.step.value.atRest) return "The run is as long as one may be.";
  if (takesMoves(run)) return "At rest. Click two squares, or type a move.";
  const over = /has won$|a draw$/.test(run.step.value.seen?.at(-1)?.detail ?? "");
  if (over) return "The game is over. Undo a move, or clear the board.";
  return drawing === "tictactoe" ? "At rest. Click a square to play on." : "That is the end.";
}

function Verdict({ run }: { run: Run }) {
  const { checks = [], atRest } = run.step.value;
  const { error } = run.branch.value;
  const broken = checks.find(({ result }) => result === "broken");
  const holding = checks.filter(({ result }) => result === "holds").length;
  if (error && run.atEnd.value) return <output class="verdict trouble">{sentence(error)}</output>;
  if (broken) {
    return (
      <output class="verdict trouble">
        Broken: {broken.name}. <small>{broken.detail}</small>
      </output>
    );
  }
  if (!run.atEnd.value || !atRest || checks.length === 0) return null;
  return (
    <output class={`verdict ${holding === checks.length ? "answer" : "order"}`}>
      {holding} of {counted(checks.length, "check")} {holding === 1 ? "holds" : "hold"} in this run.
    </output>
  );
}

export function Commentary({ run }: { run: Run }) {
  const { seen, decision } = run.step.value;
  const beat = run.player.beat.value ?? beatsOf(messagesOf(seen))[0];
  const happened = beat ? tell(beat, run.branch.value.drawing) : `${capital(decision) || "The run begins"}.`;
  return (
    <>
      <div class="caption" role="status">
        {run.note.value && <b>{run.note.value}</b>}
        <p>
          {beat && <MessageName message={beat.message} />} {happened}
        </p>
        <small>{ahead(run)}</small>
      </div>
      <Verdict run={run} />
    </>
  );
}
