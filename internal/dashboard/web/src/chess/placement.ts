// Which piece stands where. The page knows no rules: the server is asked for those.
import { Color, Kind } from "../gen/boardd/v1/game_pb";

/** From a square's name to its piece's FEN letter. */
export type Placement = ReadonlyMap<string, string>;

export const FILES = "abcdefgh";

/** In reading order: a8 to h8, and down to h1. */
export const SQUARES = [..."87654321"].flatMap((rank) => [...FILES].map((file) => file + rank));

const LETTERS = "pnbrqk";
const NAMES = ["pawn", "knight", "bishop", "rook", "queen", "king"];

export const isSquare = (name: string) => /^[a-h][1-8]$/.test(name);
export const fileOf = (square: string) => FILES.indexOf(square.charAt(0));
export const rankOf = (square: string) => Number(square.charAt(1)) - 1;
export const isDark = (square: string) => (fileOf(square) + rankOf(square)) % 2 === 0;

export const colorOf = (piece: string) => (piece === piece.toUpperCase() ? Color.WHITE : Color.BLACK);
export const kindOf = (piece: string): Kind => (piece ? LETTERS.indexOf(piece.toLowerCase()) + Kind.PAWN : Kind.NONE);
export const kindName = (kind: Kind) => NAMES[kind - Kind.PAWN] ?? "";
export const sideName = (color: Color) => (color === Color.BLACK ? "Black" : "White");
export const opponent = (color: Color) => (color === Color.BLACK ? Color.WHITE : Color.BLACK);

/** The FEN letter, or "" for no piece. */
export function pieceOf({ kind, color }: { kind: Kind; color: Color }): string {
  const letter = LETTERS[kind - Kind.PAWN] ?? "";
  return color === Color.WHITE ? letter.toUpperCase() : letter;
}

export function pieceName(piece: string | undefined): string {
  return piece ? `${sideName(colorOf(piece)).toLowerCase()} ${kindName(kindOf(piece))}` : "blank";
}

/** Reads a FEN's first field. */
export function readPlacement(fen: string): Map<string, string> {
  const cells = (fen.split(" ")[0] ?? "").replaceAll("/", "").replace(/[1-8]/g, (n) => ".".repeat(Number(n)));
  return new Map(SQUARES.map((square, i) => [square, cells.charAt(i)] as const).filter(([, c]) => /[pnbrqk]/i.test(c)));
}

export const samePlacement = (a: Placement, b: Placement) => SQUARES.every((square) => a.get(square) === b.get(square));

export function kingOf(placement: Placement, color: Color): string | undefined {
  return SQUARES.find((square) => placement.get(square) === pieceOf({ kind: Kind.KING, color }));
}
