// The quad bitboard, as board/quad.go has it.
import { fileOf, type Placement, rankOf } from "./placement";

export const PLANES = [
  { name: "black", pieces: "pnbrqk" },
  { name: "pawn, bishop, queen", pieces: "PBQpbq" },
  { name: "knight, bishop, king", pieces: "NBKnbk" },
  { name: "rook, queen, king", pieces: "RQKrqk" },
];

export const bitOf = (square: string) => 1n << BigInt(rankOf(square) * 8 + fileOf(square));

/** XORs each square's piece into one plane. The order makes no difference. */
export function foldPlane(placement: Placement, pieces: string): bigint {
  let word = 0n;
  for (const [square, piece] of placement) if (pieces.includes(piece)) word ^= bitOf(square);
  return word;
}
