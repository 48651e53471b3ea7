// The boards in play and the latest results, from the server's one feed.
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { Code } from "@connectrpc/connect";
import { signal } from "@preact/signals";
import { api } from "../api/client";
import { type Failure, failureOf, isDenied } from "../api/errors";
import { coalesce, sleep } from "../api/patience";
import { EventKind, type Game, Status } from "../gen/boardd/v1/game_pb";
import type { WatchGamesResponse } from "../gen/boardd/v1/game_service_pb";
import { Shelf } from "./shelf";
import { ServerTime } from "./time";

export const MAX_BOARDS = 120;
const MAX_RESULTS = 120;
const RETRY_MS = 1000;
const REDRAW_MS = 100;

/** Whether trying again is no use. */
export const isFinal = (failure: Failure) => isDenied(failure) || failure.code === Code.InvalidArgument;

const age = (game: Game) => (game.createTime ? timestampMs(game.createTime) : 0);

export class Feed {
  readonly boards = signal<Game[]>([]);
  readonly results = signal<Game[]>([]);
  readonly live = signal(false);
  readonly failure = signal<Failure | undefined>(undefined);
  readonly time = new ServerTime();

  private readonly playing = new Shelf(MAX_BOARDS);
  private readonly finished = new Shelf(MAX_RESULTS);
  private cursor = "";
  private connected = false;

  private readonly redraw = coalesce(async () => {
    this.boards.value = [...this.playing.games].sort((a, b) => age(a) - age(b));
    this.results.value = [...this.finished.games].reverse();
  }, REDRAW_MS);

  private take({ kind, game, time, cursor }: WatchGamesResponse) {
    this.cursor = cursor;
    this.failure.value = undefined;
    if (!this.connected) this.time.restart();
    this.connected = true;
    this.time.hearOf(time);
    if (kind === EventKind.CAUGHT_UP) this.live.value = true;
    if (kind === EventKind.RESET) for (const shelf of [this.playing, this.finished]) shelf.games = [];
    if (game && !game.lab) {
      const [shelf, other] =
        game.status === Status.ONGOING ? [this.playing, this.finished] : [this.finished, this.playing];
      other.drop(game.id);
      if (kind === EventKind.DELETED || kind === EventKind.LEFT) shelf.drop(game.id);
      else if (kind === EventKind.PRESENT) shelf.list(game);
      else shelf.renew(game);
    }
    this.redraw();
  }

  /** Follows the games of an event, or with none all, until the signal ends or the server says no. */
  async follow(event: string, signal: AbortSignal) {
    const tags = event ? [{ name: "Event", value: event }] : [];
    while (!signal.aborted) {
      try {
        for await (const response of api.games.watchGames({ tags, cursor: this.cursor }, { signal })) {
          this.take(response);
        }
      } catch (error) {
        if (signal.aborted) break;
        this.failure.value = failureOf(error);
        this.time.stop();
        if (isFinal(this.failure.value)) break;
      } finally {
        this.live.value = this.connected = false;
      }
      await sleep(RETRY_MS, signal);
    }
  }
}
