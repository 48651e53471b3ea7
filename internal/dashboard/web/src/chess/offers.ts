// An offer that is gone leaves no trace in a game, so the page must notice.
import { type Game, Status } from "../gen/boardd/v1/game_pb";

/** Says what became of an offer between two states of a game, if that does not show by itself. */
export function answerTo(before: Game, after: Game): string | undefined {
  if (after.status !== Status.ONGOING || after.ply < before.ply) return undefined;
  const how = after.ply > before.ply ? " by a move" : "";
  if (before.drawOffer && !after.drawOffer) return `The draw was declined${how}.`;
  return before.takebackOffer && !after.takebackOffer ? `The takeback was declined${how}.` : undefined;
}
