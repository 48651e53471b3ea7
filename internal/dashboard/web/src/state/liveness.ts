// Tells the games that are being played from the unfinished games of an archive.
import { isImported } from "../chess/status";
import type { Game } from "../gen/boardd/v1/game_pb";

const HOUR_MS = 3_600_000;
/** An import is created as version 1, and gets its file's moves as version 2. */
const AS_IMPORTED = 2n;
const LIVE = Number.MAX_SAFE_INTEGER;
const UPDATED = LIVE - 1;
const UNDATED = Number.MIN_SAFE_INTEGER;

/** When a PGN date begins in UTC, if it is a whole date. */
function midnightMs(date: string): number | undefined {
  const parts = /^(\d{4})[-./](\d\d?)[-./](\d\d?)$/.exec(date);
  return parts ? Date.UTC(Number(parts[1]), Number(parts[2]) - 1, Number(parts[3])) : undefined;
}

/** The higher this is, the likelier it is that somebody is playing an unfinished game. */
export function liveness(game: Game, nowMs: number): number {
  if (!isImported(game)) return LIVE;
  const midnight = midnightMs(game.date) ?? UNDATED;
  // A file does not name its time zone, and those run from 14 hours ahead of UTC to 12 behind.
  const today = midnight - 14 * HOUR_MS <= nowMs && nowMs < midnight + (24 + 12) * HOUR_MS;
  if (today) return LIVE;
  return game.version > AS_IMPORTED ? UPDATED : midnight;
}
