// Turns a refusal into marks on the board.
import { colorOf, kingOf, type Placement } from "../chess/placement";
import type { Refusal } from "../gen/boardd/v1/debugger_pb";
import type { Message } from "../gen/boardd/v1/trace_pb";
import type { Mark } from "./Board";

/** What to write on a blamed square that is blank or the mover's, and on one that is the other side's. */
const BADGES: Record<string, [own: string, other: string]> = {
  BLOCKED: ["blocks", "blocks"],
  PINNED: ["pinned", "pins"],
  KING_IN_CHECK: ["check", "checks"],
  INTO_CHECK: ["unsafe", "guards"],
  CASTLING_THROUGH_CHECK: ["unsafe", "guards"],
};

/** The line is that along which a pin or a check bears on the king, where there is one. */
export function blameFor(
  refusal: Pick<Refusal, "reason" | "squares">,
  placement: Placement,
  messages: readonly Message[],
) {
  const mover = messages.find(({ name }) => name === "yes")?.color;
  const isOther = (square: string) => placement.has(square) && colorOf(placement.get(square) ?? "") !== mover;
  const marks = refusal.squares.map(
    (square): Mark => ({ square, kind: "blamed", badge: BADGES[refusal.reason]?.[Number(isOther(square))] ?? "✕" }),
  );
  const attacker = refusal.squares.find(isOther);
  const king = mover && ["PINNED", "KING_IN_CHECK"].includes(refusal.reason) && kingOf(placement, mover);
  return { marks, line: attacker && king ? [attacker, king] : [] };
}
