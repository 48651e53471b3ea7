// Plays a recording at a human pace. The server never waits for it.
import { batch, computed, signal } from "@preact/signals";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { calm } from "../state/preferences";
import {
  type Batch,
  type Beat,
  beatsOf,
  EMPTY,
  isSameOperation,
  placementAfter,
  type Recording,
  record,
} from "./recording";

const MAX_BACKLOG = 2; // operations; a player that is further behind skips ahead
const BURST_BEATS = 4;
const MIN_BEAT_MS = 60;
export const END = Number.POSITIVE_INFINITY;
/** Where the cursor is for a position whose messages are not remembered. */
export const NO_OPERATION = 0n;

/** "live" follows the game, "replay" runs to the end of one operation, and "still" shows one message. */
export type Mode = "live" | "replay" | "still";

interface Cursor {
  operation: bigint;
  /** The index of a message, or END. */
  at: number;
}

const lengthOf = (beat?: Beat) => (beat?.burst ? BURST_BEATS : 1);

export class Player {
  readonly recording = signal(EMPTY);
  readonly mode = signal<Mode>("live");
  readonly cursor = signal<Cursor>({ operation: NO_OPERATION, at: END });
  /** How far the present beat has flown, from 0 to 1. */
  readonly progress = signal(0);

  readonly current = computed(() => {
    const { operations } = this.recording.value;
    return operations.find(({ operation }) => operation.id === this.cursor.value.operation);
  });
  readonly beats = computed(() => beatsOf(this.current.value?.messages ?? []));
  /** How many beats' time the operation takes to play. */
  readonly length = computed(() => this.beats.value.reduce((sum, beat) => sum + lengthOf(beat), 0));
  readonly beat = computed(() => this.beats.value.find(({ end }) => this.cursor.value.at < end));
  /** The place of the present beat; after the last, their number. */
  readonly index = computed(() =>
    this.beat.value ? this.beats.value.indexOf(this.beat.value) : this.beats.value.length,
  );
  /** How many of the operation's messages have been sent. */
  readonly sent = computed(() => {
    const beat = this.beat.value;
    if (!beat) return this.current.value?.messages.length ?? 0;
    return beat.burst ? beat.start + Math.round((beat.end - beat.start) * this.progress.value) : beat.end;
  });
  readonly placement = computed(() => this.current.value && placementAfter(this.current.value, this.sent.value));
  /** Whether it has caught up with the game. */
  readonly atRest = computed(() => this.mode.value === "live" && !this.beat.value);

  private backlog: Cursor[] = [];
  private cancel = () => {};

  constructor(
    private readonly beatMs: () => number,
    private readonly onPick = () => {},
  ) {}

  /** Starts again from a whole recording. A viewer who is looking back keeps their place, if it is still there. */
  load(recording: Recording) {
    batch(() => {
      const shown = this.current.value;
      const kept = shown && recording.operations.findLast((other) => isSameOperation(other, shown));
      this.recording.value = recording;
      if (this.mode.value === "live" || (shown && !kept)) this.goLive();
      else if (kept) this.cursor.value = { ...this.cursor.value, operation: kept.operation.id };
    });
  }

  /** Takes what has just happened. In a hurry, it drops whatever it had yet to show. */
  add(news: Batch, hurry = false) {
    const before = this.recording.value;
    this.recording.value = record(before, news, this.cursor.value.operation);
    if (this.mode.value !== "live" || news.messages.length === 0) return;
    if (this.beatMs() === 0) return this.goLive();
    const flying = this.beat.value && !hurry ? this.cursor.value : undefined;
    if (hurry) this.backlog = [];
    for (const id of new Set(news.messages.map((message) => message.operation))) {
      if (id === flying?.operation || this.backlog.some((waiting) => waiting.operation === id)) continue;
      const known = before.operations.find(({ operation }) => operation.id === id);
      this.backlog.push({ operation: id, at: known?.messages.length ?? 0 });
    }
    this.backlog = this.backlog.slice(-MAX_BACKLOG);
    if (!flying) this.advance(END);
  }

  /** The remembered messages up to the one on show. */
  sentSoFar(): Message[] {
    const { operations } = this.recording.value;
    const current = this.current.value;
    if (!current) return [];
    const earlier = operations.slice(0, operations.indexOf(current)).flatMap(({ messages }) => messages);
    return [...earlier, ...current.messages.slice(0, this.sent.value)];
  }

  goLive() {
    this.backlog = [];
    const last = this.recording.value.operations.findLast(({ messages }) => messages.length > 0);
    this.show("live", { operation: last?.operation.id ?? NO_OPERATION, at: END });
  }

  seek(operation: bigint, at: number) {
    this.show("still", { operation, at });
  }

  /** Shows a message that the viewer has clicked. */
  pick(operation: bigint, at: number) {
    this.onPick();
    this.seek(operation, at);
  }

  seekBeat(index: number) {
    this.seek(this.cursor.value.operation, this.beats.value[index]?.start ?? END);
  }

  /** Goes a beat on or back, into the neighbouring operation if need be. */
  step(by: 1 | -1) {
    const index = this.index.value + by;
    if (!this.current.value) return;
    if (index >= 0 && index <= this.beats.value.length) return this.seekBeat(index);
    const { operations } = this.recording.value;
    const next = operations[operations.findIndex(({ operation }) => operation.id === this.cursor.value.operation) + by];
    if (next) this.seek(next.operation.id, by > 0 ? 0 : END);
  }

  replay(operation = this.cursor.value.operation, at = this.beat.value?.start ?? 0) {
    this.show("replay", { operation, at });
  }

  stop() {
    this.cancel();
  }

  private show(mode: Mode, cursor: Cursor) {
    this.cancel();
    batch(() => {
      this.mode.value = mode;
      this.cursor.value = cursor;
      const beat = this.beat.value;
      const moving = mode !== "still" && !calm.value;
      this.progress.value = moving ? 0 : beat?.burst ? 1 : 0.5;
      const haste = mode === "live" ? 1 + this.backlog.length : 1; // it catches up when others wait
      const durationMs = Math.max(this.beatMs() / haste, MIN_BEAT_MS) * lengthOf(beat);
      if (beat && mode !== "still") this.fly(durationMs, moving);
    });
  }

  private fly(durationMs: number, moving: boolean) {
    // A timer ends the beat, since a hidden tab gets no frames.
    const timer = setTimeout(() => this.advance(this.beat.value?.end ?? END), durationMs);
    const began = performance.now();
    const draw = () => {
      this.progress.value = Math.min(1, (performance.now() - began) / durationMs);
      frame = requestAnimationFrame(draw);
    };
    let frame = moving ? requestAnimationFrame(draw) : 0;
    this.cancel = () => {
      clearTimeout(timer);
      if (moving) cancelAnimationFrame(frame);
    };
  }

  private advance(at: number) {
    const { operation } = this.cursor.value;
    if (at < (this.current.value?.messages.length ?? 0)) return this.show(this.mode.value, { operation, at });
    if (this.mode.value !== "live") return this.seek(operation, END);
    const next = this.backlog.shift();
    if (next || this.current.value) this.show("live", next ?? { operation, at: END });
    else this.goLive();
  }
}
