// A game's state and clocks, in words.
import { durationMs, timestampMs } from "@bufbuild/protobuf/wkt";
import { type Clocks, Color, type Game, Status } from "../gen/boardd/v1/game_pb";
import { sideName } from "./placement";

const ENDINGS: Partial<Record<Status, string>> = {
  [Status.CHECKMATE]: "by checkmate",
  [Status.STALEMATE]: "by stalemate",
  [Status.INSUFFICIENT_MATERIAL]: "by insufficient material",
  [Status.FIVEFOLD_REPETITION]: "by fivefold repetition",
  [Status.SEVENTYFIVE_MOVES]: "by the 75-move rule",
  [Status.THREEFOLD_REPETITION]: "by threefold repetition",
  [Status.FIFTY_MOVES]: "by the 50-move rule",
  [Status.RESIGNATION]: "by resignation",
  [Status.AGREEMENT]: "by agreement",
  [Status.TIMEOUT]: "on time",
  [Status.ADJUDICATION]: "by adjudication",
};

/** False of an imported result that does not say how it came about, and of one such as 0-0, which is no win or draw. */
const adjudicated = (game: Game) =>
  game.termination.toLowerCase() === "adjudication" && (game.winner !== Color.UNSPECIFIED || game.result === "1/2-1/2");

export const statusText = (game: Game) =>
  [standing(game), game.clocksStopped && "clocks stopped", game.locked && "locked"].filter(Boolean).join(", ");

function standing(game: Game): string {
  if (game.lab) return "Lab board, no referee";
  if (game.status === Status.ONGOING) return `${sideName(game.turn)} to move${game.check ? ", in check" : ""}`;
  if (game.status === Status.ABORTED) return "Aborted";
  if (game.status === Status.ADJUDICATION && !adjudicated(game)) {
    return /^(normal)?$/i.test(game.termination) ? game.result : `${game.result} (${game.termination})`;
  }
  const why = game.cannotMate ? `, since ${sideName(game.cannotMate)} could never mate` : "";
  return `${game.winner ? `${sideName(game.winner)} wins` : "Drawn"} ${ENDINGS[game.status] ?? ""}${why}`;
}

export const isImported = (game: Game) => game.id.startsWith("pgn-");

export const pliesText = (plies: number) => `${plies} half-move${plies === 1 ? "" : "s"}`;

export const titleOf = (game: Game) =>
  game.white || game.black ? `${game.white || "White"} – ${game.black || "Black"}` : game.id;

/** What a side has left at a moment of the server's time. */
export function timeLeftMs(clocks: Clocks, side: Color, nowMs: number): number {
  const stored = side === Color.WHITE ? clocks.white : clocks.black;
  const delay = clocks.delay ? durationMs(clocks.delay) : 0;
  const spent = clocks.running === side && clocks.asOf ? Math.max(0, nowMs - timestampMs(clocks.asOf) - delay) : 0;
  return Math.max(0, (stored ? durationMs(stored) : 0) - spent);
}

function addedMs(side: Color, clocks?: Clocks): number {
  const added = side === Color.WHITE ? clocks?.whiteAdded : clocks?.blackAdded;
  return added ? durationMs(added) : 0;
}

function spanText(ms: number): string {
  const seconds = Math.max(1, Math.round(ms / 1000));
  const parts = { hour: Math.floor(seconds / 3600), minute: Math.floor(seconds / 60) % 60, second: seconds % 60 };
  return Object.entries(parts)
    .filter(([, count]) => count > 0)
    .map(([unit, count]) => `${count} ${unit}${count === 1 ? "" : "s"}`)
    .join(" ");
}

/** Says what the arbiter has done to a side's clock since an earlier reading, or without one since the start. */
export function adjustmentText(side: Color, clocks?: Clocks, earlier?: Clocks): string {
  const ms = addedMs(side, clocks) - addedMs(side, earlier);
  if (ms === 0) return "";
  const deed = ms > 0 ? `added ${spanText(ms)} to` : `took ${spanText(-ms)} from`;
  return `The arbiter ${deed} ${sideName(side)}'s clock.`;
}

export function clockText(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  const two = (n: number) => String(n % 60).padStart(2, "0");
  if (minutes >= 24 * 60) return `${Math.floor(minutes / (24 * 60))}d ${Math.floor(minutes / 60) % 24}h`;
  if (minutes >= 60) return `${Math.floor(minutes / 60)}:${two(minutes)}:${two(seconds)}`;
  return `${minutes}:${two(seconds)}${seconds < 10 ? `.${Math.floor(ms / 100) % 10}` : ""}`;
}
