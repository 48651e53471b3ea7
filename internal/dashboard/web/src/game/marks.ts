// What is worth pointing at on the board.
import { kingOf, type Placement } from "../chess/placement";
import { type Actor, ActorState } from "../gen/boardd/v1/debugger_pb";
import type { Game, Move } from "../gen/boardd/v1/game_pb";
import type { Mark } from "../stage/Board";

export function moveMarks(move: Move | undefined): Mark[] {
  return move?.toSquare ? [move.fromSquare, move.toSquare].map((square) => ({ square, kind: "last" })) : [];
}

export function checkMarks(game: Game, placement: Placement): Mark[] {
  const square = game.check && kingOf(placement, game.turn);
  return square ? [{ square, kind: "check", badge: "+" }] : [];
}

export function targetMarks(from: string, targets: string[], placement: Placement): Mark[] {
  const marks = targets.map((square): Mark => ({ square, kind: placement.has(square) ? "capture" : "target" }));
  return [{ square: from, kind: "selected" }, ...marks];
}

/** In a running game an actor is often busy for an instant. In a paused one, that means hung. */
export function troubleMarks(actors: readonly Actor[], paused: boolean): Mark[] {
  return actors
    .filter(({ state }) => state === ActorState.RESTARTING || (paused && state === ActorState.BUSY))
    .map(({ name, state }) => ({ square: name, kind: "down", badge: state === ActorState.BUSY ? "hung" : "down" }));
}
