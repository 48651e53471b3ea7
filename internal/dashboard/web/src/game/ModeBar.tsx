// Says what a touch on the board will do, and offers the way to the other modes.
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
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

/** A button that changes the mode goes away with it, and hands the focus to the one that comes. */
function useKeptFocus(mode: Mode) {
  const bar = useRef<HTMLDivElement>(null);
  const hadFocus = bar.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus) bar.current?.querySelector<HTMLElement>("button:last-of-type")?.focus({ preventScroll: true });
  }, [mode]);
  return bar;
}

function useEscape(session: Session) {
  useEffect(() => {
    const leave = (event: KeyboardEvent) => {
      if (event.key === "Escape" && modeOf(session) !== homeOf(session)) play(session);
    };
    addEventListener("keydown", leave);
    return () => removeEventListener("keydown", leave);
  }, [session]);
}

export function ModeBar({ session }: { session: Session }) {
  const mode = modeOf(session);
  const home = homeOf(session);
  const bar = useKeptFocus(mode);
  useEscape(session);
  const cutOff = session.link.value === "lost" && ["playing", "placing", "crashing"].includes(mode);
  const [name, touch] = cutOff ? ["Offline", "a touch sends nothing"] : wordsFor(mode, session.tool.value?.piece);
  return (
    <div class={`mode row small ${mode === home ? "answer" : "away order"}`} data-mode={mode} ref={bar}>
      <p role="status">
        <b>{name}:</b> {touch}
      </p>
      {mode === home ? (
        <span class="row tight">
          {/* This button comes a moment later. On the right it would take the place of the other, under the mouse. */}
          {session.attached.value && (
            <Button class="danger" onClick={() => play(session, { mode: "crashing" })}>
              Crash a square
            </Button>
          )}
          <Button onClick={() => openTab("actor")}>Inspect</Button>
        </span>
      ) : (
        <Button onClick={() => play(session)}>{home === "playing" ? "Back to play" : "Back to the game"}</Button>
      )}
    </div>
  );
}
