// The moves that a run tries on a position, and the field that adds one.
import { useSignal } from "@preact/signals";
import { Button, Form, Input } from "../ui/fields";
import type { Run } from "./run";

export const takesMoves = (run: Run) => new URLSearchParams(run.start.value).has("fen");

export const addMove = (run: Run, move: string) => run.amend((start) => start.append("move", move));

function removeLast(start: URLSearchParams) {
  const moves = start.getAll("move");
  start.delete("move");
  for (const move of moves.slice(0, -1)) start.append("move", move);
}

export function Moves({ run }: { run: Run }) {
  const typed = useSignal("");
  const moves = new URLSearchParams(run.start.value).getAll("move");
  const submit = () => {
    void addMove(run, typed.value.trim());
    typed.value = "";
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
          <Button onClick={() => run.amend(removeLast)}>Remove last</Button>
        </div>
      )}
    </>
  );
}
