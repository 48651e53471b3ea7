// The server's games, a page at a time.

import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { useSignal } from "@preact/signals";
import { api } from "../api/client";
import { type Failure, failureOf, isDenied } from "../api/errors";
import { readPlacement } from "../chess/placement";
import { pliesText, statusText, titleOf } from "../chess/status";
import type { ListNodesResponse } from "../gen/boardd/v1/cluster_service_pb";
import { Color, type Game, Status, StatusSchema } from "../gen/boardd/v1/game_pb";
import type { ListGamesResponse } from "../gen/boardd/v1/game_service_pb";
import { MiniBoard } from "../stage/Board";
import { hostOf, useCluster } from "../state/cluster";
import { role } from "../state/role";
import { gameLink, linkWith, param } from "../state/route";
import { sentence } from "../trace/narrate";
import { Input, Select } from "../ui/fields";
import { bindParam, usePolling } from "../ui/hooks";
import { NodeName } from "../ui/NodeName";
import { TokenForm } from "../ui/TokenForm";
import { Nodes } from "./Nodes";
import { Purge } from "./Purge";

const PAGE_SIZE = 24;
const FILTERS: Record<string, Status[]> = {
  all: [],
  ongoing: [Status.ONGOING],
  finished: StatusSchema.values.map(({ number }) => number).filter((status) => status > Status.ONGOING),
};

const SIDES: Record<string, Color> = { "either side": Color.UNSPECIFIED, white: Color.WHITE, black: Color.BLACK };
const ANY_RESULT = "any result";
const RESULTS = [ANY_RESULT, "1-0", "0-1", "1/2-1/2", "*", "0-0", "1/2-0", "0-1/2"];

const DAY_MS = 86_400_000;
/** In days since a game was created or imported. */
const AGES: [string, string][] = [
  ["0", "any age"],
  ["1", "over a day"],
  ["7", "over a week"],
  ["30", "over 30 days"],
  ["90", "over 90 days"],
  ["365", "over a year"],
];

/** A date counts once it has its year, so that typing one draws no refusal. */
const typedDate = (text: string) => (text.trim().length < 4 ? "" : text.trim().replace(/[./-]$/, ""));

function Entry({ game, cluster }: { game: Game; cluster?: ListNodesResponse }) {
  const host = hostOf(cluster, game.id);
  const traits = [pliesText(game.ply), game.chess960 && "Chess960", game.clocks && "timed", game.seated && "seated"];
  return (
    <a class="card entry" href={gameLink(game.id)}>
      <MiniBoard placement={readPlacement(game.fen)} label={game.fen} />
      <span>
        <b>{titleOf(game)}</b>
        <span>{statusText(game)}</span>
        <small>{[game.event, game.date].filter(Boolean).join(" · ")}</small>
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
  const [side, result, from, to] = [
    bindParam("side", "either side", "page"),
    bindParam("result", ANY_RESULT, "page"),
    bindParam("from", "", "page"),
    bindParam("to", "", "page"),
  ];
  const age = bindParam("age", "0", "page");
  const filter = {
    player: player.value.trim(),
    status: FILTERS[status.value] ?? [],
    color: player.value.trim() ? SIDES[side.value] : undefined,
    results: result.value === ANY_RESULT ? [] : [result.value],
    dateFrom: typedDate(from.value),
    dateTo: typedDate(to.value),
  };
  const days = Number(AGES.find(([days]) => days === age.value)?.[0] ?? 0);
  const key = JSON.stringify([filter, days]);
  const request = () => ({ ...filter, createdBefore: days ? timestampFromMs(Date.now() - days * DAY_MS) : undefined });
  const filtered = days > 0 || Object.values(filter).some((value) => String(value ?? "") !== "");
  const page = useSignal<ListGamesResponse | undefined>(undefined);
  const failure = useSignal<Failure | undefined>(undefined);
  usePolling(
    async (signal) => {
      if (failure.value && isDenied(failure.value)) return;
      try {
        page.value = await api.games.listGames({ ...request(), pageSize: PAGE_SIZE, pageToken }, { signal });
        failure.value = undefined;
      } catch (error) {
        if (!signal.aborted) failure.value = failureOf(error);
      }
    },
    2000,
    [key, pageToken],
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
        <Select label="Side" bare value={side} options={Object.keys(SIDES)} />
        <Select label="Result" bare value={result} options={RESULTS} />
        <Input label="From date" bare value={from} placeholder="From 1858-11" />
        <Input label="To date" bare value={to} placeholder="To 2024" />
        <Select label="Status" bare value={status} options={[["all", "any status"], "ongoing", "finished"]} />
        <Select label="Age" bare value={age} options={AGES} />
      </div>
      {filtered && role.value === "admin" && <Purge key={key} filter={request()} />}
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
