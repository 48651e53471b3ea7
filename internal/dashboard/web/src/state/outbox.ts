// The calls that a page has sent to its game, and that have had no answer yet.
import { computed, signal } from "@preact/signals";
import { sleep } from "../api/patience";

const MAX_WAITING = 3; // a browser has only six connections to a host
/** An answer usually comes much sooner, and a page that told of every call would flicker. */
const OVERDUE_MS = 1000;

/** A move, and the position in which it was made. */
export interface SentMove {
  text: string;
  fen: string;
}

interface Sent {
  move?: SentMove;
  overdue: boolean;
  /** Resolves when the call is answered or overdue. */
  grace: Promise<void>;
}

export class Outbox {
  private readonly calls = signal<readonly Sent[]>([]);
  readonly overdue = computed(() => this.calls.value.filter(({ overdue }) => overdue));

  async send<T>(call: () => Promise<T>, move?: SentMove): Promise<T> {
    if (this.calls.value.length >= MAX_WAITING) throw new Error("earlier calls are still waiting for this game");
    const answered = new AbortController();
    const markOverdue = () => {
      sent.overdue = true;
      this.calls.value = [...this.calls.value];
    };
    const sent: Sent = { move, overdue: false, grace: sleep(OVERDUE_MS, answered.signal).then(markOverdue) };
    this.calls.value = [...this.calls.value, sent];
    try {
      return await call();
    } finally {
      this.calls.value = this.calls.value.filter((other) => other !== sent);
      answered.abort();
    }
  }

  /** Waits until the calls sent so far are answered or overdue. */
  async settle() {
    await Promise.all(this.calls.value.map(({ grace }) => grace));
  }
}
