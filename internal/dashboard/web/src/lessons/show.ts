// Takes a viewer through a scene's script, a step at a time.
import { create } from "@bufbuild/protobuf";
import { computed, type ReadonlySignal, signal } from "@preact/signals";
import { failureOf } from "../api/errors";
import { sleep } from "../api/patience";
import { OperationSchema, type Refusal } from "../gen/boardd/v1/debugger_pb";
import { type Message, MessageSchema } from "../gen/boardd/v1/trace_pb";
import { beatMs } from "../state/preferences";
import { Player } from "../trace/player";
import { type Batch, beatsOf, EMPTY, record } from "../trace/recording";
import { playTicTacToe, type Run, type Step } from "./course";

const NO_MESSAGE = create(MessageSchema);
const READING_BEATS = 3; // for a step with a note

export abstract class Show {
  /** How many steps are done. */
  readonly at = signal(0);
  readonly busy = signal(false);
  readonly running = signal(false);
  /** Why the script cannot go on. */
  readonly trouble = signal("");
  /** Whether the viewer has left the script. */
  readonly strayed: ReadonlySignal<boolean> = signal(false);
  readonly steps: readonly Step[];
  readonly over = computed(() => this.at.value === this.steps.length && !this.busy.value);
  readonly canGoOn = computed(() => !this.over.value && !this.trouble.value && !this.strayed.value);
  /** What the next step delivers: a message, or a burst of them. */
  readonly coming = computed(
    () => beatsOf(this.steps.slice(this.at.value).map(({ message }) => message ?? NO_MESSAGE))[0],
  );

  private readonly closing = new AbortController();
  protected readonly closed = this.closing.signal;

  constructor(
    readonly run: Run,
    readonly player = new Player(beatMs),
  ) {
    this.steps = run.steps ?? [];
  }

  protected abstract perform(step: Step, index: number): Promise<void>;

  async next() {
    if (this.busy.value || !this.canGoOn.value) return;
    this.busy.value = true;
    this.player.goLive();
    const from = this.at.value;
    const steps = this.steps.slice(from, from + (this.coming.value?.end ?? 1));
    try {
      for (const [i, step] of steps.entries()) await this.perform(step, from + i);
      this.at.value += steps.length;
    } catch (error) {
      this.trouble.value = failureOf(error).message;
    }
    this.busy.value = false;
  }

  /** Steps on at the viewer's speed, until the end or until running is cleared. */
  async play() {
    if (this.running.value) return;
    this.running.value = true;
    const goesOn = () => this.running.value && !this.closed.aborted && this.canGoOn.value;
    while (goesOn()) {
      const { seen = [] } = this.steps[this.at.value] ?? {};
      await this.next();
      const beats = Math.max(seen.length, 1) + (this.steps[this.at.value]?.note ? READING_BEATS : 0);
      if (goesOn()) await sleep(beats * beatMs(), this.closed);
    }
    this.running.value = false;
  }

  close() {
    this.closing.abort();
    this.player.stop();
  }

  /** A scene may make several calls, but it is one story, and so one operation to the player. */
  protected asOne(messages: readonly Message[], refusal?: Refusal): Batch {
    const placement = this.steps[0]?.placement;
    const operation = create(OperationSchema, { id: 1n, name: this.run.title, placement, refusal, done: true });
    return { operations: [operation], messages: messages.map((message) => ({ ...message, operation: operation.id })) };
  }
}

/** Steps through what happened in the server's sandbox. */
export class SandboxShow extends Show {
  protected async perform({ seen = [] }: Step) {
    this.player.add(this.asOne(seen), true);
  }
}

/** The server keeps no game of tic-tac-toe: it is sent all the commands so far, and plays them. */
export class TicTacToeShow extends Show {
  readonly marks = signal(".........");
  readonly reply = signal("X to move");
  override readonly strayed = signal(false);
  private commands: string[] = [];
  private queue = Promise.resolve();

  protected perform(_: Step, index: number) {
    return this.send(this.run.commands?.[index] ?? "");
  }

  /** A command of the viewer's own. */
  say(command: string) {
    this.strayed.value = !this.over.value;
    this.running.value = false;
    return this.send(command);
  }

  private send(command: string) {
    const sent = this.queue.then(async () => {
      const commands = command === "new" ? [] : [...this.commands, command];
      const { steps, verdict } = await playTicTacToe(commands);
      this.commands = commands;
      this.marks.value = steps?.at(-1)?.placement ?? ".........";
      this.reply.value = verdict;
      this.player.load(record(EMPTY, this.asOne(steps?.flatMap(({ seen = [] }) => seen) ?? [])));
    });
    this.queue = sent.catch(() => {});
    return sent;
  }
}
