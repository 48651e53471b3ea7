// The moves that a run tries on a position, and the field that adds one.
import { useSignal } from "@preact/signals";
import { Button, Form, Input } from "../ui/fields";
import type { Run } from "./run";
import { callsOf } from "./steps";

export const takesMoves = (run: Run) => !run.isExercise && new URLSearchParams(run.start.value).has("fen");

/** Keeps the first so many moves, or with a negative number all but the last, and adds others. */
function rewrite(run: Run, keep: number, ...added: string[]) {
  return run.amend((start) => {
    const moves = [...start.getAll("move").slice(0, keep), ...added];
    start.delete("move");
    for (const move of moves) start.append("move", move);
  });
}

const callsSoFar = (run: Run) => callsOf(run.branch.value.steps, run.at.value);

/** Whether the board on show is a position to move in. During a call it is only half of one. */
export const awaitsMove = (run: Run) => takesMoves(run) && callsSoFar(run).every(({ ended }) => ended !== undefined);

/** Makes a move in the position on show. It takes the place of any moves that were to follow. */
export const moveHere = (run: Run, move: string) => rewrite(run, callsSoFar(run).length, move);

export function Moves({ run }: { run: Run }) {
  const typed = useSignal("");
  const moves = new URLSearchParams(run.start.value).getAll("move");
  const submit = () => {
    void rewrite(run, Number.POSITIVE_INFINITY, typed.value.trim());
    typed.value = "";
  };
  const removeLast = async () => {
    await rewrite(run, -1);
    run.go(Number.POSITIVE_INFINITY);
  };
  return (
    <>
      <Form look="row tight" onSubmit={submit}>
        <Input label="Move to try" bare required value={typed} placeholder="Type a move, or undo" />
        <button type="submit">Try</button>
      </Form>
      {moves.length > 0 && (
        <div class="row small tried">
          <b>{moves.join(", ")}</b>
          <Button onClick={removeLast}>Remove last</Button>
        </div>
      )}
    </>
  );
}
