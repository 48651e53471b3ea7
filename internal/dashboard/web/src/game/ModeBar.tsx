// Says what a touch on the board will do, and offers the way to the other modes.
import { pieceName } from "../chess/placement";
import { openTab } from "../panels/chosen";
import type { Session } from "../state/session";
import { Button } from "../ui/fields";
import { homeOf, type Mode, modeOf, play } from "./mode";

function wordsFor(mode: Mode, piece?: string): [name: string, touch: string] {
  if (mode === "inspecting") return ["Inspecting", "a touch looks inside a square"];
  if (mode === "watching") return ["Watching", "a touch changes nothing"];
  if (mode === "past") return ["The past", "a touch returns to the present"];
  if (mode === "crashing") return ["Crashing", "touch the square that is to crash"];
  if (mode === "placing")
    return ["Placing", piece ? `a touch puts down a ${pieceName(piece)}` : "a touch blanks a square"];
  return ["Playing", "a touch moves a piece"];
}

export function ModeBar({ session }: { session: Session }) {
  const mode = modeOf(session);
  const [name, touch] = wordsFor(mode, session.tool.value?.piece);
  const home = homeOf(session);
  return (
    <div class={`mode row small ${mode === home ? "answer" : "order"}`} data-mode={mode}>
      <p role="status">
        <b>{name}:</b> {touch}
      </p>
      {mode === home ? (
        <span class="row tight">
          <Button onClick={() => openTab("actor")}>Inspect</Button>
          {session.attached.value && (
            <Button class="danger" onClick={() => play(session, { mode: "crashing" })}>
              Crash a square
            </Button>
          )}
        </span>
      ) : (
        <Button onClick={() => play(session)}>{home === "playing" ? "Back to play" : "Back to the game"}</Button>
      )}
    </div>
  );
}
