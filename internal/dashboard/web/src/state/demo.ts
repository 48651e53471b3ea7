// The game that plays itself. The page is its only player, so it stops when nobody looks.
import { signal } from "@preact/signals";
import { api } from "../api/client";
import { failureOf } from "../api/errors";
import { insist, sleep } from "../api/patience";
import { showpiece } from "../chess/moves";
import { type Game, Status } from "../gen/boardd/v1/game_pb";
import { beatMs } from "./preferences";
import type { Session } from "./session";

export const DEMO_ID = "self-play";
const MAX_PLIES = 200;
const MAX_VERSION = 5000n; // an undone game keeps its journal, so now and then it is replaced

export const demoRuns = signal(true);

export async function createDemo() {
  await insist((requestId) => api.games.createGame({ gameId: DEMO_ID, requestId })).catch((error) => {
    if (failureOf(error).reason !== "GAME_EXISTS") throw error;
  });
}

async function takeTurn(session: Session, game: Game) {
  const { games } = session.api;
  const expectedVersion = game.version; // another tab may be playing the same game
  if (game.status === Status.ONGOING && game.ply < MAX_PLIES) {
    const move = showpiece(session.legal.value, Math.random())?.san;
    if (!move) return;
    session.see(
      (await session.call((ids, options) => games.makeMove({ ...ids, move, expectedVersion }, options))).game,
    );
    return;
  }
  await sleep(4 * beatMs(), session.closed);
  if (game.version > MAX_VERSION && session.attached.value) {
    await session.call((ids, options) => api.games.deleteGame({ ...ids, expectedVersion }, options));
    await createDemo();
  } else {
    const plies = game.ply;
    session.see((await session.call((ids, options) => games.undo({ ...ids, plies, expectedVersion }, options))).game);
  }
}

/** Moves whenever the viewer has seen the last move's messages. */
export async function playDemo(session: Session) {
  while (!session.closed.aborted) {
    const game = session.game.value;
    const watched = !document.hidden && session.link.value === "live" && session.player.atRest.value;
    const due = game && watched && demoRuns.value && !session.paused.value && !session.watching.value;
    // A refused turn means that the game has changed under it, and the stream will say how.
    if (due) await takeTurn(session, game).catch(() => sleep(1000, session.closed));
    await sleep(due ? beatMs() : 100, session.closed);
  }
}
