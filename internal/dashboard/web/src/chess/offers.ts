// An offer that is gone, or time that the arbiter has given, is easy to miss in a game, so the page must notice.
import { Color, type Game, Status } from "../gen/boardd/v1/game_pb";
import { adjustmentText } from "./status";

function declinedText(before: Game, after: Game): string | undefined {
  if (after.status !== Status.ONGOING || after.ply < before.ply) return undefined;
  const how = after.ply > before.ply ? " by a move" : "";
  if (before.drawOffer && !after.drawOffer) return `The draw was declined${how}.`;
  return before.takebackOffer && !after.takebackOffer ? `The takeback was declined${how}.` : undefined;
}

/** Says what has happened between two states of a game, if that does not show by itself. */
export function answerTo(before: Game, after: Game): string {
  // A game that was deleted may have left its id to another.
  if (before.createTime?.seconds !== after.createTime?.seconds) return "";
  const adjustments = [Color.WHITE, Color.BLACK].map((side) => adjustmentText(side, after.clocks, before.clocks));
  return [...adjustments, declinedText(before, after)].filter(Boolean).join(" ");
}
