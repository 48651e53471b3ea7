// What a touch on the board means. It means one thing at a time, and this is the only place that says which.

import { batch } from "@preact/signals";
import { readPlacement, samePlacement } from "../chess/placement";
import { Status } from "../gen/boardd/v1/game_pb";
import { inspect as inspectActor, openTab } from "../panels/chosen";
import { param, setParams } from "../state/route";
import type { Session, Tool } from "../state/session";
import { END, NO_OPERATION } from "../trace/player";
import { placementAfter, type Recorded } from "../trace/recording";

export type Mode = "playing" | "watching" | "past" | "inspecting" | "placing" | "crashing";

/** The mode to which the others return. Nobody moves in a game that is over or locked. */
export function homeOf({ game, watching }: Session): "playing" | "watching" {
  return watching.value || game.value?.locked || game.value?.status !== Status.ONGOING ? "watching" : "playing";
}

export function modeOf(session: Session): Mode {
  if (param("tab") === "actor") return "inspecting";
  if (session.player.mode.value !== "live") return "past";
  if (session.tool.value?.mode === "crashing") return "crashing";
  if (homeOf(session) === "watching") return "watching";
  return session.tool.value?.mode ?? "playing";
}

/** On a lab board a drag sends moveto whatever a touch does, as long as the board shows the present. */
export function dragMoves(session: Session): boolean {
  const { game, player } = session;
  if (!game.value?.lab) return modeOf(session) === "playing";
  return homeOf(session) === "playing" && player.mode.value === "live";
}

/** Returns to the present: to play, to place a piece, or to crash a square. */
export function play(session: Session, tool?: Tool) {
  session.tool.value = tool;
  session.player.goLive();
  if (param("tab") === "actor") setParams({ tab: undefined });
}

export const inspect = (actor: string) => (actor === "supervisor" ? openTab("tree") : inspectActor(actor));

/** The latest remembered operation that leads from the position before a ply to the one after it. */
function operationOf(session: Session, ply: number): Recorded | undefined {
  const [before, after] = [ply - 1, ply].map((n) => session.score.value.fens[n]);
  if (!before || !after) return undefined;
  return session.player.recording.value.operations.findLast(
    (recorded) =>
      samePlacement(readPlacement(recorded.operation.placement), readPlacement(before)) &&
      samePlacement(placementAfter(recorded, recorded.messages.length), readPlacement(after)),
  );
}

/** Shows the position after a ply, and its messages if they are remembered. */
export function viewPly(session: Session, ply: number) {
  if (ply >= session.score.value.moves.length) return session.player.goLive();
  batch(() => {
    session.player.seek(operationOf(session, ply)?.operation.id ?? NO_OPERATION, END);
    setParams({ ply: String(ply) });
  });
}

/** A ply may be chosen before its messages have arrived, as by a link. This shows them once they have. */
export function showMessagesOfViewedPly(session: Session) {
  const ply = viewedPly(session);
  if (ply === undefined || session.player.current.value) return;
  const recorded = operationOf(session, ply);
  if (recorded) session.player.seek(recorded.operation.id, END);
}

/** The earlier ply on show, unless the viewer has gone on to other messages than its own. */
export function viewedPly(session: Session): number | undefined {
  const { mode, current } = session.player;
  const ply = Number.parseInt(param("ply"), 10);
  if (mode.value === "live" || !(ply >= 0 && ply < session.score.value.moves.length)) return undefined;
  return !current.value || current.value === operationOf(session, ply) ? ply : undefined;
}
