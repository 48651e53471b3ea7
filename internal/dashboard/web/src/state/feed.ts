// The boards in play and the latest results, from the server's one feed.
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { Code } from "@connectrpc/connect";
import { signal } from "@preact/signals";
import { api } from "../api/client";
import { type Failure, failureOf, isDenied } from "../api/errors";
import { coalesce, sleep } from "../api/patience";
import { isImported } from "../chess/status";
import { EventKind, type Game, Status } from "../gen/boardd/v1/game_pb";
import type { WatchGamesResponse } from "../gen/boardd/v1/game_service_pb";
import { liveness } from "./liveness";
import { Shelf } from "./shelf";
import { ServerTime } from "./time";

export const MAX_BOARDS = 120;
const MAX_RESULTS = 120;
/** The server lists results by when their games were created, and a game that began early may have ended last. */
const LISTED_RESULTS = 1000;
const RETRY_MS = 1000;
const REDRAW_MS = 100;

/** Whether trying again is no use. */
export const isFinal = (failure: Failure) => isDenied(failure) || failure.code === Code.InvalidArgument;

const age = (game: Game) => (game.createTime ? timestampMs(game.createTime) : 0);
const endMs = (game: Game) => (game.endTime ? timestampMs(game.endTime) : 0);

/** An import is created before its moves are played, and most turn out to be finished. */
const isInPlay = (game: Game) => game.status === Status.ONGOING && !(isImported(game) && game.version === 1n);

export class Feed {
  readonly boards = signal<Game[]>([]);
  readonly results = signal<Game[]>([]);
  readonly live = signal(false);
  readonly failure = signal<Failure | undefined>(undefined);
  readonly time = new ServerTime();

  private readonly liveness = (game: Game) => liveness(game, this.time.now());
  private readonly playing = new Shelf(MAX_BOARDS, this.liveness);
  /** The last to end comes first. The games of an archive have no end time, and so are not here. */
  private finished: Game[] = [];
  private cursor = "";
  private connected = false;

  private readonly redraw = coalesce(async () => {
    this.boards.value = this.playing.games.sort((a, b) => this.liveness(b) - this.liveness(a) || age(a) - age(b));
    this.results.value = this.finished;
  }, REDRAW_MS);

  private take({ kind, game, time, cursor }: WatchGamesResponse) {
    this.cursor = cursor;
    this.failure.value = undefined;
    if (!this.connected) this.time.restart();
    this.connected = true;
    this.time.hearOf(time);
    if (kind === EventKind.CAUGHT_UP) this.live.value = true;
    if (kind === EventKind.RESET) {
      this.playing.clear();
      this.finished = [];
    }
    if (game && !game.lab) this.file(game, kind);
    this.redraw();
  }

  /** Puts a game among the boards, among the results, or in neither. */
  private file(game: Game, kind: EventKind) {
    const gone = kind === EventKind.DELETED || kind === EventKind.LEFT;
    if (gone || !isInPlay(game)) this.playing.drop(game.id);
    else if (kind === EventKind.PRESENT) this.playing.list(game);
    else this.playing.renew(game);

    this.finished = this.finished.filter(({ id }) => id !== game.id);
    if (gone || !game.endTime) return;
    this.finished = [game, ...this.finished].sort((a, b) => endMs(b) - endMs(a)).slice(0, MAX_RESULTS);
  }

  /** Follows the games of an event, or with none all, until the signal ends or the server says no. */
  async follow(event: string, signal: AbortSignal) {
    const request = { event, results: LISTED_RESULTS };
    while (!signal.aborted) {
      try {
        for await (const response of api.games.watchGames({ ...request, cursor: this.cursor }, { signal })) {
          this.take(response);
        }
      } catch (error) {
        if (signal.aborted) break;
        this.failure.value = failureOf(error);
        if (isFinal(this.failure.value)) break;
      } finally {
        this.live.value = this.connected = false;
      }
      await sleep(RETRY_MS, signal);
    }
  }
}
