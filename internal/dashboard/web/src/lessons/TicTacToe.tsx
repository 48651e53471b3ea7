// The nine squares of lesson 8, to play on and to crash.
import { useSignal } from "@preact/signals";
import { report } from "../state/notice";
import { Button, Select } from "../ui/fields";
import type { TicTacToeShow } from "./show";

const SQUARES = ["a1", "b1", "c1", "a2", "b2", "c2", "a3", "b3", "c3"];
const AS_DRAWN = [6, 7, 8, 3, 4, 5, 0, 1, 2];

export function TicTacToe({ show }: { show: TicTacToeShow }) {
  const victim = useSignal("b2");
  const say = (command: string) => () => show.say(command).catch(report);
  return (
    <div class="stack">
      <div class="noughts">
        {AS_DRAWN.map((index) => {
          const [square = "", mark] = [SQUARES[index], show.marks.value[index]?.replace(".", "")];
          return (
            <button
              key={square}
              type="button"
              class={mark === "X" ? "order" : "question"}
              data-square={square}
              aria-label={`${square} ${mark || "free"}`}
              onClick={say(square)}
            >
              <small>{square}</small>
              {mark}
            </button>
          );
        })}
      </div>
      <div class="row tight">
        <Button onClick={say("undo")}>Undo</Button>
        <Button onClick={say("new")}>Clear</Button>
        <Select label="Victim" bare value={victim} options={SQUARES} />
        <Button class="danger" onClick={say(`crash ${victim.value}`)}>
          Crash
        </Button>
      </div>
    </div>
  );
}
