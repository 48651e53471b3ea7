// Deletes the games that pass a filter, in two steps: find them, and then delete just those.
import type { MessageInitShape } from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { titleOf } from "../chess/status";
import { type Game, Status } from "../gen/boardd/v1/game_pb";
import type { ListGamesRequestSchema } from "../gen/boardd/v1/game_service_pb";
import { api } from "./client";
import { failureOf } from "./errors";
import { insist } from "./patience";

export type Filter = MessageInitShape<typeof ListGamesRequestSchema>;

const PAGE_SIZE = 1000;
const ENOUGH = 5000; // games in one plan
const AT_ONCE = 4; // so that they share their syncs, and leave the page a connection

export interface Plan {
  doomed: { id: string; version: bigint; title: string; result: string }[];
  /** How many are locked, damaged or unfinished. */
  spared: number;
  /** Whether it stopped before the end of the list. */
  partial: boolean;
}

/** Not by which clock runs, since none does while a game is set aside. */
function againstTime({ status, ply, clocks, clocksStopped, firstMoveTimeout }: Game): boolean {
  return status === Status.ONGOING && (clocksStopped || Boolean(ply < 2 ? firstMoveTimeout : clocks));
}

/** Whether a game that passes the filter is kept all the same. `boardd delete` has this rule too, in delete.go. */
function spares(filter: Filter, game: Game): boolean {
  // An unfinished game can pass a filter on its state only if that filter asks for it.
  const unasked = game.status === Status.ONGOING && !filter.status?.length && !filter.results?.length;
  const damaged = game.version === 0n;
  return unasked || damaged || game.locked || againstTime(game);
}

export async function dryRun(filter: Filter, signal: AbortSignal): Promise<Plan> {
  const plan: Plan = { doomed: [], spared: 0, partial: false };
  let pageToken = "";
  do {
    const page = await api.games.listGames({ ...filter, pageSize: PAGE_SIZE, pageToken }, { signal });
    for (const game of page.games) {
      const { id, version, result } = game;
      if (spares(filter, game)) plan.spared++;
      else plan.doomed.push({ id, version, result, title: titleOf(game) });
    }
    pageToken = page.nextPageToken;
  } while (pageToken && plan.doomed.length < ENOUGH);
  return { ...plan, partial: pageToken !== "" };
}

/** A game that has changed since the dry run stays. */
export async function carryOut({ doomed }: Plan, signal: AbortSignal, onDeleted: () => void) {
  const remove = (gameId: string, expectedVersion: bigint) =>
    insist((requestId) => api.games.deleteGame({ gameId, expectedVersion, requestId }, { signal })).then(
      onDeleted,
      (error) => {
        if (![Code.Aborted, Code.NotFound].includes(failureOf(error).code)) throw error;
      },
    );
  for (let i = 0; i < doomed.length; i += AT_ONCE) {
    await Promise.all(doomed.slice(i, i + AT_ONCE).map(({ id, version }) => remove(id, version)));
  }
}
