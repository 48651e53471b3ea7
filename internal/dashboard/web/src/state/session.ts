// One open game: what the page knows of it, and the calls that change it.
import { create } from "@bufbuild/protobuf";
import { timestampNow } from "@bufbuild/protobuf/wkt";
import { type CallOptions, Code } from "@connectrpc/connect";
import { computed, signal } from "@preact/signals";
import { type Clients, connect } from "../api/client";
import { type Failure, failureOf } from "../api/errors";
import { coalesce, insist } from "../api/patience";
import { answerTo } from "../chess/offers";
import { type DebugState, OperationSchema } from "../gen/boardd/v1/debugger_pb";
import { Color, type Game, type Move, Status } from "../gen/boardd/v1/game_pb";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { sentence } from "../trace/narrate";
import { END, NO_OPERATION, Player } from "../trace/player";
import { notify, report } from "./notice";
import { Outbox } from "./outbox";
import { beatMs } from "./preferences";
import { role } from "./role";
import { param } from "./route";
import { moveClockMs, ServerTime } from "./time";
import { seatToken, token } from "./tokens";

const MAX_PAGES = 6; // of 1,000 half-moves
const CALL_TIMEOUT_MS = 30 * 60_000; // a call in a paused game waits to be stepped through

export interface Score {
  moves: Move[];
  /** The starting position, and that after each move. */
  fens: string[];
  /** What the mover had left after each move, where that is known. */
  clocksMs: (number | undefined)[];
}

/** What the viewer has picked up to touch a square with: a crash, or on a lab board a piece. The piece "" blanks the square. */
export type Tool = { mode: "crashing"; piece?: never } | { mode: "placing"; piece: string };

export class Session {
  readonly game = signal<Game | undefined>(undefined);
  readonly seat = signal(Color.UNSPECIFIED);
  /** Unset where the token does not admit to the debugger. */
  readonly debug = signal<DebugState | undefined>(undefined);
  /** Whether the debugger was refused for want of room, and not for want of a token. */
  readonly crowded = signal(false);
  readonly link = signal<"connecting" | "live" | "lost">("connecting");
  /** Why the game cannot be shown. */
  readonly barred = signal<Failure | undefined>(undefined);
  readonly legal = signal<readonly Move[]>([]);
  readonly score = signal<Score>({ moves: [], fens: [], clocksMs: [] });
  readonly paused = computed(() => this.debug.value?.paused ?? false);
  readonly attached = computed(() => this.debug.value !== undefined);
  /** Whether the viewer may make no move here. */
  readonly watching = computed(() => !this.seat.value && (this.game.value?.seated || role.value === "spectator"));
  readonly player = new Player(beatMs);
  readonly tool = signal<Tool | undefined>(undefined);
  /** That of the operation on show. A player is not told of the other side's attempts, unless they look them up. */
  readonly refusal = computed(() => {
    const { operations } = this.player.recording.value;
    let at = operations.findIndex(({ operation }) => operation.id === this.player.cursor.value.operation);
    // The repair that follows a crash must not hide what it repairs.
    if (operations[at]?.operation.name === "Repair" && this.game.value?.lab) at--;
    const operation = operations[at]?.operation;
    const theirs = this.seat.value && this.player.mode.value === "live" && operation?.detail !== this.tried.value;
    return theirs ? undefined : operation?.refusal;
  });
  /** The operation of the last message in the present pause. */
  readonly stepped = signal<bigint | undefined>(undefined);
  private readonly outbox = new Outbox();
  /** The calls whose answers are late. A move that the board already shows is not, nor one that the debugger shows. */
  readonly overdue = computed(() => {
    if (this.paused.value && this.link.value === "live") return [];
    return this.outbox.overdue.value.filter(({ move }) => !move || move.fen === this.game.value?.fen);
  });
  readonly waitingMove = computed(() => this.overdue.value.find(({ move }) => move)?.move?.text);
  readonly time = new ServerTime();
  /** Calls as the holder of this game's seat, if the tab has one. */
  readonly api: Clients;

  debuggerId = "";
  /** Whether this tab's button has paused the game. Another debugger may have. */
  pausedHere = false;

  private readonly closing = new AbortController();
  readonly closed = this.closing.signal;
  private readonly tried = signal("");
  private ownOperations = 0n;

  constructor(readonly gameId: string) {
    this.api = connect(() => seatToken(gameId) || token.peek());
    if (param("ply")) this.player.seek(NO_OPERATION, END);
  }

  close() {
    this.closing.abort();
    this.player.stop();
  }

  /** Takes news of the game. It comes by stream and by answer, so it may be stale. */
  see(game: Game | undefined, afresh = false) {
    if (!game || (!afresh && game.version <= (this.game.value?.version ?? 0n))) return;
    const news = this.game.value && answerTo(this.game.value, game);
    if (news) notify(news);
    this.time.hear(game.clocks);
    this.game.value = game;
    this.legal.value = [];
    this.readLegalMoves();
    this.readScore();
  }

  private readonly readLegalMoves = coalesce(async () => {
    const game = this.game.value;
    if (game?.lab || game?.status !== Status.ONGOING) return;
    // Nothing else would ask again before the next move.
    const ask = () => this.api.games.listLegalMoves({ gameId: this.gameId }, { signal: this.closed });
    const answer = await insist(ask).catch(() => {});
    if (answer && game === this.game.value) this.legal.value = answer.moves;
  }, 0);

  private readonly readScore = coalesce(async () => {
    const score: Score = { moves: [], fens: [], clocksMs: [] };
    let pageToken = "";
    try {
      for (let n = 0; n < MAX_PAGES && (n === 0 || pageToken); n++) {
        const request = { gameId: this.gameId, fens: true, clocks: true, pageToken };
        const page = await insist(() => this.api.games.listMoves(request, { signal: this.closed }));
        score.moves.push(...page.moves);
        score.fens.push(...(n === 0 ? [page.startFen] : []), ...page.fens);
        score.clocksMs.push(...page.clocks.map(moveClockMs));
        pageToken = page.nextPageToken;
      }
      this.score.value = score;
    } catch {
      // The game changed between pages, or the link broke. Either leads to another reading.
    }
  }, 150);

  /** Nothing is sent without a connection, since it could take effect long after the viewer has given it up. */
  async ifConnected<T>(send: () => Promise<T>): Promise<T> {
    if (this.link.value === "lost") throw new Error("that was not sent, because the connection is lost");
    return send();
  }

  /**
   * Makes a call that waits in the game's queue, and sends it again while its outcome is unknown.
   * A call that makes a move names it, and is not sent behind another move.
   */
  async call<T>(send: Sender<T>, move?: string): Promise<T> {
    if (move && !this.paused.value) await this.outbox.settle();
    const earlier = move && this.waitingMove.value;
    if (earlier) throw new Error(`your move ${earlier} is still waiting, so ${move} was not sent`);
    const options = { timeoutMs: this.game.value?.clocks ? undefined : CALL_TIMEOUT_MS, signal: this.closed };
    const call = () => {
      this.player.goLive();
      return insist((requestId) => send({ gameId: this.gameId, requestId }, options));
    };
    const made = move ? { text: move, fen: this.game.value?.fen ?? "" } : undefined;
    return this.ifConnected(() => this.outbox.send(call, made));
  }

  /** Makes a change, and reports a refusal to the viewer. */
  async change(send: Sender<{ game?: Game }>, move?: string) {
    this.see((await this.call(send, move).catch(report))?.game);
  }

  async move(move: string) {
    const placement = this.game.value?.fen ?? "";
    // Without the debugger's stream, a player still gets the messages of their own move.
    const trace = !this.attached.value;
    try {
      const answer = await this.call((ids, options) => {
        this.tried.value = move;
        return this.api.games.makeMove({ ...ids, move, trace }, options);
      }, move);
      if (trace) this.recordOwn(answer.game?.lastMove?.san ?? move, placement, answer.messages);
      this.see(answer.game);
    } catch (error) {
      const failure = failureOf(error);
      if (failure.code === Code.Unavailable)
        notify(`${sentence(failure.message)} Your move ${move} may not have been played, and is not sent again.`);
      else if (!failure.refusedBy) report(error);
      else if (trace) this.recordOwn(move, placement, failure.trace, failure);
      if (trace && failure.refusedBy && failure.trace.length === 0) notify(failure.message);
    }
  }

  private recordOwn(detail: string, placement: string, messages: Message[], failure?: Failure) {
    const id = ++this.ownOperations;
    const operation = create(OperationSchema, {
      id,
      name: "MakeMove",
      detail,
      placement,
      time: timestampNow(),
      done: true,
      refusal: failure,
    });
    this.player.add({ operations: [operation], messages: messages.map((message) => ({ ...message, operation: id })) });
  }
}

type Sender<T> = (ids: { gameId: string; requestId: string }, options: CallOptions) => Promise<T>;
