// The nine squares of tic-tac-toe, to play on and to crash.
import { useSignal } from "@preact/signals";
import { Button, Select } from "../ui/fields";
import { type Face, Graph } from "./Graph";
import { NOUGHTS, noughtsLayout, ownName } from "./layout";
import type { Run } from "./run";
import { callsOf } from "./steps";
import type { Status } from "./workbench";

/** A scene's commands are its script. A viewer who plays takes over from the step on show. */
export function Noughts({ run, script = [] }: { run: Run; script?: readonly string[] }) {
  const victim = useSignal("b2");
  const rewrite = (change: (commands: string[]) => string[]) =>
    run.amend((start) => {
      const given = callsOf(run.branch.value.steps, run.at.value).length;
      const commands = change((start.has("scene") ? script : start.getAll("say")).slice(0, given));
      for (const name of ["scene", "say"]) start.delete(name);
      start.set("tictactoe", "1");
      for (const command of commands) start.append("say", command);
    });
  const say = (command: string) => () => rewrite((commands) => [...commands, command]);

  const faceOf = ({ name }: Status): Face | undefined => {
    const square = ownName(name);
    if (!NOUGHTS.includes(square)) return undefined;
    const mark = run.step.value.picture?.charAt(NOUGHTS.indexOf(square)).replace(".", "");
    const content = (
      <span class={mark === "X" ? "cell order" : "cell question"}>
        <small>{square}</small>
        {mark}
      </span>
    );
    return { label: `${square}, ${mark || "free"}`, content, onClick: run.isExercise ? undefined : say(square) };
  };
  const graph = <Graph run={run} arrange={noughtsLayout} faceOf={faceOf} />;
  if (run.isExercise) return graph;
  return (
    <div class="stack">
      {graph}
      <div class="row tight">
        <Button onClick={say("undo")}>Undo</Button>
        <Button onClick={() => rewrite(() => [])}>Clear</Button>
        <Select label="Square to crash" bare value={victim} options={NOUGHTS} />
        <Button class="danger" onClick={say(`crash ${victim.value}`)}>
          Crash
        </Button>
      </div>
    </div>
  );
}
