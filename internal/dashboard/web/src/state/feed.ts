// The boards in play and the latest results, from the server's one feed.
import { timestampMs } from "@bufbuild/protobuf/wkt";
import { Code } from "@connectrpc/connect";
import { signal } from "@preact/signals";
import { api } from "../api/client";
import { type Failure, failureOf, isDenied } from "../api/errors";
import { coalesce, sleep } from "../api/patience";
import { EventKind, type Game, Status } from "../gen/boardd/v1/game_pb";
import type { WatchGamesResponse } from "../gen/boardd/v1/game_service_pb";
import { ServerTime } from "./time";

export const MAX_BOARDS = 120;
const MAX_RESULTS = 120;
const RETRY_MS = 1000;
const REDRAW_MS = 100;

/** Adds a game, and past the limit drops the one that has been quiet longest. */
function keep(games: Map<string, Game>, game: Game, limit: number) {
  games.set(game.id, game);
  const [quietest] = games.keys();
  if (games.size > limit && quietest) games.delete(quietest);
}

const age = (game: Game) => (game.createTime ? timestampMs(game.createTime) : 0);

export class Feed {
  readonly boards = signal<Game[]>([]);
  readonly results = signal<Game[]>([]);
  readonly live = signal(false);
  readonly failure = signal<Failure | undefined>(undefined);
  readonly time = new ServerTime();

  private readonly playing = new Map<string, Game>();
  private readonly finished = new Map<string, Game>();
  private cursor = "";
  private connected = false;

  private readonly redraw = coalesce(async () => {
    this.boards.value = [...this.playing.values()].sort((a, b) => age(a) - age(b));
    this.results.value = [...this.finished.values()].reverse();
  }, REDRAW_MS);

  private take({ kind, game, time, cursor }: WatchGamesResponse) {
    const present = kind === EventKind.PRESENT;
    this.cursor = cursor;
    this.failure.value = undefined;
    if (!this.connected) this.time.restart();
    this.connected = true;
    this.time.hearOf(time);
    if (kind === EventKind.CAUGHT_UP) this.live.value = true;
    if (kind === EventKind.RESET) for (const games of [this.playing, this.finished]) games.clear();
    if (game && !game.lab) {
      const known = [this.playing.delete(game.id), this.finished.delete(game.id)].includes(true);
      const [games, limit] = game.status === Status.ONGOING ? [this.playing, MAX_BOARDS] : [this.finished, MAX_RESULTS];
      const gone = kind === EventKind.DELETED || kind === EventKind.LEFT;
      // The opening list comes newest first, so those that are there already have the better claim.
      if (!gone && (!present || known || games.size < limit)) keep(games, game, limit);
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
        if (isDenied(this.failure.value) || this.failure.value.code === Code.InvalidArgument) break;
      } finally {
        this.live.value = this.connected = false;
      }
      await sleep(RETRY_MS, signal);
    }
  }
}
