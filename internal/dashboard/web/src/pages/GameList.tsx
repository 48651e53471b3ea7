// The server's games, a page at a time.
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { type Failure, failureOf, isDenied } from "../api/errors";
import { readPlacement } from "../chess/placement";
import { pliesText, statusText, titleOf } from "../chess/status";
import type { ListNodesResponse } from "../gen/boardd/v1/cluster_service_pb";
import { type Game, Status, StatusSchema } from "../gen/boardd/v1/game_pb";
import type { ListGamesResponse } from "../gen/boardd/v1/game_service_pb";
import { MiniBoard } from "../stage/Board";
import { hostOf, useCluster } from "../state/cluster";
import { gameLink, linkWith, param } from "../state/route";
import { sentence } from "../trace/narrate";
import { Input, Select } from "../ui/fields";
import { bindParam, usePolling } from "../ui/hooks";
import { NodeName } from "../ui/NodeName";
import { TokenForm } from "../ui/TokenForm";
import { Nodes } from "./Nodes";

const PAGE_SIZE = 24;
const FILTERS: Record<string, Status[]> = {
  all: [],
  ongoing: [Status.ONGOING],
  finished: StatusSchema.values.map(({ number }) => number).filter((status) => status > Status.ONGOING),
};

function Entry({ game, cluster }: { game: Game; cluster?: ListNodesResponse }) {
  const host = hostOf(cluster, game.id);
  const traits = [pliesText(game.ply), game.chess960 && "Chess960", game.clocks && "timed", game.seated && "seated"];
  return (
    <a class="card entry" href={gameLink(game.id)}>
      <MiniBoard placement={readPlacement(game.fen)} label={game.fen} />
      <span>
        <b>{titleOf(game)}</b>
        <span>{statusText(game)}</span>
        <small>{traits.filter(Boolean).join(" · ")}</small>
        {cluster && host && (
          <small>
            on <NodeName node={host} cluster={cluster} />
          </small>
        )}
      </span>
    </a>
  );
}

export function GameList() {
  const [player, status, pageToken] = [
    bindParam("player", "", "page"),
    bindParam("status", "all", "page"),
    param("page"),
  ];
  const page = useSignal<ListGamesResponse | undefined>(undefined);
  const failure = useSignal<Failure | undefined>(undefined);
  usePolling(
    async (signal) => {
      if (failure.value && isDenied(failure.value)) return;
      try {
        const request = { pageSize: PAGE_SIZE, pageToken, player: player.value, status: FILTERS[status.value] };
        page.value = await api.games.listGames(request, { signal });
        failure.value = undefined;
      } catch (error) {
        if (!signal.aborted) failure.value = failureOf(error);
      }
    },
    2000,
    [player.value, status.value, pageToken],
  );
  const cluster = useCluster(page.value?.games.map(({ id }) => id) ?? []).value;
  if (failure.value && isDenied(failure.value)) {
    return (
      <section class="card empty">
        <h2>This server needs a token</h2>
        <p>{sentence(failure.value.message)}</p>
        <TokenForm />
      </section>
    );
  }
  return (
    <section class="stack">
      {cluster && <Nodes cluster={cluster} />}
      <div class="row list-head">
        <h2>Games</h2>
        <Input label="Player" bare value={player} placeholder="Find a player" />
        <Select label="Status" bare value={status} options={Object.keys(FILTERS)} />
      </div>
      {failure.value && <p class="warning">{sentence(failure.value.message)} Trying again…</p>}
      <div class="entries">
        {page.value?.games.map((game) => (
          <Entry key={game.id} game={game} cluster={cluster} />
        ))}
      </div>
      {page.value?.games.length === 0 && <p class="muted">No such games on this page.</p>}
      <div class="row">
        {pageToken && (
          <a class="button" href={linkWith({ page: undefined })}>
            Newest
          </a>
        )}
        {page.value?.nextPageToken && (
          <a class="button" href={linkWith({ page: page.value.nextPageToken })}>
            Older
          </a>
        )}
      </div>
    </section>
  );
}
