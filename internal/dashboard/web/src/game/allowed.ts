// What the server would let a viewer do to a game as it stands. The page offers nothing else.

import { opponent } from "../chess/placement";
import { isImported } from "../chess/status";
import { type Color, type Game, Status } from "../gen/boardd/v1/game_pb";
import { isPlayer, role } from "../state/role";
import type { Session } from "../state/session";

export function allowedIn(session: Session, game: Game) {
  const seat = session.seat.value;
  const ongoing = game.status === Status.ONGOING;
  const archived = isImported(game) && !ongoing && role.value !== "admin";
  const changes = !game.locked && !archived && (game.seated ? Boolean(seat) : isPlayer(role.value));
  const plays = changes && ongoing && !game.lab;
  // Without seats, an offer is made for the side that moved last.
  const offerer = seat || opponent(game.turn);
  const pliesToOwnTurn = offerer === game.turn ? 2 : 1;
  return {
    /** Whether the game is the viewer's to change at all. */
    change: changes,
    move: changes && ongoing && !game.clocksStopped && (!game.seated || seat === game.turn),
    undo: changes && !game.seated && game.ply > 0,
    redo: changes && !game.seated && game.redoable > 0 && !game.clocksStopped,
    resign: plays,
    callOff: plays && game.seated && game.ply < 2,
    offerDraw: plays && game.drawOffer !== offerer,
    offerTakeback: plays && !game.takebackOffer && game.ply >= pliesToOwnTurn,
    answer: (from: Color) => plays && seat !== from,
  };
}
