// Sets the position that a What if? begins in. On a server, a game gives it one.
import { useSignal } from "@preact/signals";
import { Form, Input } from "../ui/fields";
import type { Run } from "./run";

export function Position({ run }: { run: Run }) {
  const fen = useSignal(new URLSearchParams(run.start.value).get("fen") ?? "");
  const submit = () =>
    run.amend((start) => {
      start.set("fen", fen.value.trim());
      start.delete("move");
    });
  return (
    <details>
      <summary>Begin in another position</summary>
      <Form look="row tight" onSubmit={submit}>
        <Input label="FEN" bare value={fen} placeholder="A position in FEN" />
        <button type="submit">Set up</button>
      </Form>
    </details>
  );
}
