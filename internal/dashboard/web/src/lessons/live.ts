// Plays a scene's script on a real game of the server, through the debugger.
import { type DescMethodUnary, fromJson, type JsonObject } from "@bufbuild/protobuf";
import type { CallOptions } from "@connectrpc/connect";
import { computed, effect, signal } from "@preact/signals";
import { api } from "../api/client";
import { insist } from "../api/patience";
import { InjectFaultRequestSchema } from "../gen/boardd/v1/debug_service_pb";
import { StepAction } from "../gen/boardd/v1/debugger_pb";
import { CreateGameRequestSchema, GameService } from "../gen/boardd/v1/game_service_pb";
import { SquareService } from "../gen/boardd/v1/square_service_pb";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { follow } from "../state/follow";
import { Session } from "../state/session";
import { token } from "../state/tokens";
import type { Batch } from "../trace/recording";
import type { Run, Step } from "./course";
import { Show } from "./show";

const keyOf = (m: Message) => [m.sender, m.receiver, m.name, m.detail, m.stamp].join();

/** Unlike a call of the generated client, this one outlives the page. */
function discard(gameId: string) {
  const headers = {
    "content-type": "application/json",
    ...(token.peek() && { authorization: `Bearer ${token.peek()}` }),
  };
  const request = { method: "POST", headers, body: JSON.stringify({ gameId }), keepalive: true };
  fetch(`${GameService.typeName}/DeleteGame`, request).catch(() => {});
}

export class LiveShow extends Show {
  /** How many messages the script has accounted for, and the game has delivered. */
  private readonly expected = signal(0);
  private readonly delivered = signal(0);
  private readonly paused = signal(false);
  private readonly scripted = new Set(this.steps.map(({ message }) => message && keyOf(message)));
  private readonly spent = new Set<bigint>();
  /** By the last answer, which is ahead of the stream. */
  private held: readonly Message[] = [];

  /** Whether the viewer has taken the game off the script, or a lost stream has let it run. */
  override readonly strayed = computed(() => {
    const foreign = this.session.debug.value?.held.some((message) => !this.scripted.has(keyOf(message))) ?? false;
    return this.paused.value && (foreign || this.delivered.value > this.expected.value);
  });

  constructor(
    run: Run,
    readonly session = new Session(`lesson-${run.name}-${crypto.getRandomValues(new Uint32Array(1))[0]?.toString(36)}`),
  ) {
    super(run, session.player);
    session.frame = (news) => this.frame(news);
  }

  /** Makes the game and pauses it. That needs the admin token wherever tokens are on. */
  async open() {
    const { session, run } = this;
    const { gameId } = session;
    await api.debug.getStats({}); // so that no game is made which could not be paused
    await insist((requestId) =>
      api.games.createGame(fromJson(CreateGameRequestSchema, { ...run.game, gameId, requestId })),
    );
    if (this.closed.aborted) discard(gameId);
    this.closed.throwIfAborted();
    this.closed.addEventListener("abort", () => discard(gameId));
    addEventListener("pagehide", () => this.close(), { signal: this.closed });
    follow(session);
    await this.until(() => session.link.value === "live" || session.barred.value);
    await api.debug.pause(this.ids());
    if (run.fault) await api.debug.injectFault(fromJson(InjectFaultRequestSchema, { ...run.fault, gameId }));
    await this.until(() => session.paused.value);
    this.paused.value = true;
  }

  override close() {
    this.session.close();
    super.close();
  }

  protected async perform(step: Step, index: number) {
    this.expected.value += step.seen?.length ?? 0;
    if (step.action === "call") this.call(step.method, step.request);
    else if (step.message) await this.letGo(step.message, step.action === "delay");
    else this.held = (await api.debug.fireDeadline(this.ids())).state?.held ?? [];
    if (index === this.steps.length - 1) {
      await this.until(() => this.delivered.value >= this.expected.value);
      this.paused.value = false;
      await api.debug.resume(this.ids());
    }
  }

  private ids() {
    return { gameId: this.session.gameId, debuggerId: this.session.debuggerId };
  }

  /** Its answer comes many steps later, and the viewer sees it among the messages. */
  private call(name?: string, request?: JsonObject) {
    const method = [...GameService.methods, ...SquareService.methods].find((m) => m.name === name) as DescMethodUnary;
    const client = method.parent === GameService ? this.session.api.games : this.session.api.squares;
    const send: (request: unknown, options: CallOptions) => Promise<unknown> = Reflect.get(client, method.localName);
    this.session
      .call((ids, options) =>
        send(fromJson(method.input, { ...request, ...ids }, { ignoreUnknownFields: true }), options),
      )
      .catch(() => {});
  }

  private async letGo(wanted: Message, delay: boolean) {
    const fits = (message: Message) => keyOf(message) === keyOf(wanted) && !this.spent.has(message.id);
    const { id } = await this.until(() => this.held.find(fits) ?? this.session.debug.value?.held.find(fits));
    if (!delay) this.spent.add(id);
    const action = delay ? StepAction.DELAY : StepAction.DELIVER;
    this.held = (await api.debug.step({ ...this.ids(), messageId: id, action })).state?.held ?? [];
  }

  private async until<T>(found: () => T | false | undefined): Promise<T> {
    let stop = () => {};
    return new Promise<T>((resolve, reject) => {
      stop = effect(() => {
        const value = found();
        if (value) resolve(value);
        else if (this.strayed.value || this.session.link.value === "lost")
          reject(new Error("the game has left the script"));
      });
    }).finally(() => stop());
  }

  /** Leaves out the waking of the game, and joins the scene's operations. Later ones pass as they are. */
  private frame(news: Batch): Batch {
    if (this.over.peek()) return news;
    if (!this.paused.peek()) return { operations: [], messages: [] };
    this.delivered.value += news.messages.length;
    return news.operations.length > 0 ? this.asOne(news.messages, news.operations.at(-1)?.refusal) : news;
  }
}
