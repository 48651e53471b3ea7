// Choosing among the server's legal moves.
import type { Move } from "../gen/boardd/v1/game_pb";

/** The moves that a gesture may mean: several for a promotion. In Chess960 a king's step wins over castling. */
export function movesBetween(legal: readonly Move[], from: string, to: string): Move[] {
  const exact = legal.filter((move) => move.uci.startsWith(from + to));
  return exact.length > 0 ? exact : legal.filter((move) => move.fromSquare === from && move.toSquare === to);
}

/** Told by the look of it, since the legal moves may be yet to come. */
export function promotes(piece: string | undefined, from: string, to: string): boolean {
  const ranks = from.charAt(1) + to.charAt(1);
  return (piece === "P" && ranks === "78") || (piece === "p" && ranks === "21");
}

/** Where a piece may be put down. */
export function targetsOf(legal: readonly Move[], from: string): string[] {
  const own = legal.filter((move) => move.fromSquare === from);
  return [...new Set(own.flatMap((move) => [move.toSquare, move.uci.slice(2, 4)]))].filter((to) => to !== from);
}

function interest(move: Move): number {
  if (move.castle || move.enPassant || move.san.endsWith("#")) return 200;
  if (move.promotion) return 40;
  if (move.captured) return 12;
  // Pieces that leave the back rank clear the way for castling.
  return /^[bcfg][18]/.test(move.uci) ? 4 : 1;
}

/** The demo's pick, for a chance from 0 to 1. It favours the moves that make for the best conversations. */
export function showpiece(legal: readonly Move[], chance: number): Move | undefined {
  let left = chance * legal.reduce((sum, move) => sum + interest(move), 0);
  return legal.find((move) => {
    left -= interest(move);
    return left < 0;
  });
}
