// One open run: its branches, the step on show, and the ways to go elsewhere. The server keeps none of it.
import { create } from "@bufbuild/protobuf";
import { batch, computed, signal } from "@preact/signals";
import { sleep } from "../api/patience";
import { Unavailable } from "../api/plain";
import { OperationSchema } from "../gen/boardd/v1/debugger_pb";
import { beatMs } from "../state/preferences";
import { Player } from "../trace/player";
import { EMPTY } from "../trace/recording";
import { type Branch, branchOf, shared } from "./branches";
import { actorsAt, isCall, messagesOf } from "./steps";
import { type Finding, type Step, workbench } from "./workbench";

export const MAX_BRANCHES = 12;
const READING_BEATS = 3; // for a step with a note
const MAX_FLIGHT_BEATS = 4;

const NO_STEP: Step = { decision: "", faults: 0, atRest: true };
const NO_BRANCH = branchOf({ title: "", drawing: "", steps: [NO_STEP] }, []);

/** What a link names. */
export interface Place {
  start: string;
  decisions: readonly string[];
  at: number;
}

/** Why the latest request failed. It has a retry if that could help. */
interface Trouble {
  reason: string;
  retry?(): Promise<void>;
}

export class Run {
  readonly start = signal("");
  /** The oldest first, which is the way that the run goes by itself. */
  readonly branches = signal<readonly Branch[]>([]);
  readonly branch = signal(NO_BRANCH);
  readonly at = signal(0);
  readonly playing = signal(false);
  /** How many requests for steps are unanswered. */
  readonly waiting = signal(0);
  readonly trouble = signal<Trouble | undefined>(undefined);
  readonly searching = signal(false);
  readonly finding = signal<(Finding & { mostFaults: number }) | undefined>(undefined);
  readonly player = new Player(beatMs);

  readonly step = computed(() => this.branch.value.steps[this.at.value] ?? NO_STEP);
  readonly actors = computed(() => actorsAt(this.branch.value.steps, this.at.value));
  readonly atEnd = computed(() => this.at.value === this.branch.value.decisions.length);
  readonly place = computed(
    (): Place => ({ start: this.start.value, decisions: this.branch.value.asked, at: this.at.value }),
  );
  /** The script's words for this step, on any branch that has followed the script so far. */
  readonly note = computed(() => {
    const [first = NO_BRANCH] = this.branches.value;
    const scripted = this.at.value <= shared(first.decisions, this.branch.value.decisions);
    return (scripted ? first : this.branch.value).notes?.[this.at.value];
  });

  private readonly closing = new AbortController();
  readonly closed = this.closing.signal;
  private playback = new AbortController();
  private inquiry = new AbortController();
  private queue = Promise.resolve();

  constructor(private readonly server = workbench) {}

  close() {
    this.closing.abort();
    this.inquiry.abort();
    this.hold();
    this.player.stop();
  }

  open({ start, decisions, at }: Place) {
    return this.request(async () => {
      const first = await this.fetch(start, []);
      const linked = decisions.length > 0 ? await this.fetch(start, decisions) : first;
      batch(() => {
        this.begin(start, first);
        this.show(this.keep(linked), at);
      });
    });
  }

  /** Changes the start's moves or commands, and goes to where the last of them is about to be delivered. */
  amend(change: (start: URLSearchParams) => void, thenPlay = false) {
    return this.request(async () => {
      const start = new URLSearchParams(this.start.value);
      change(start);
      const first = await this.fetch(String(start), []);
      batch(() => {
        this.begin(String(start), first);
        this.show(first, first.steps.findLastIndex(isCall) - 1);
      });
      if (thenPlay) void this.play();
    });
  }

  go(at: number, branch = this.branch.value) {
    this.hold();
    this.show(branch, at, branch === this.branch.value && at === this.at.value + 1);
  }

  /** Takes a decision after the step on show. One that no branch has taken there makes a new branch. */
  async decide(decision: string) {
    if (this.waiting.value > 0) return;
    this.hold();
    await this.follow([...this.branch.value.decisions.slice(0, this.at.value), decision]);
  }

  async search(faults: number): Promise<void> {
    if (this.searching.value) return;
    this.inquiry = new AbortController();
    const { signal } = this.inquiry;
    this.hold();
    this.searching.value = true;
    this.finding.value = this.trouble.value = undefined;
    try {
      const finding = await this.server.search(this.start.value, faults, signal);
      signal.throwIfAborted();
      this.finding.value = { ...finding, mostFaults: faults };
      if (finding.broken && !finding.complete) await this.follow(finding.run ?? []);
    } catch (error) {
      if (!signal.aborted) this.fail(error, () => this.search(faults));
    }
    this.searching.value = false;
  }

  stopSearch() {
    this.inquiry.abort();
  }

  /** Goes to the end of these decisions. */
  async follow(decisions: readonly string[]) {
    const start = this.start.value;
    const arrive = (branch: Branch) => {
      this.hold();
      this.show(branch, decisions.length, true);
    };
    const fits = (branch: Branch) => shared(decisions, branch.decisions) === decisions.length;
    const known = [this.branch.value, ...this.branches.value].find(fits);
    if (known) return arrive(known);
    await this.request(async () => {
      if (start !== this.start.value) return; // a new move was ahead of it in the queue
      const branch = await this.fetch(start, decisions);
      batch(() => arrive(this.keep(branch)));
    });
  }

  /** Steps on at the viewer's speed, until the end or a hold. */
  async play() {
    this.hold();
    this.playback = new AbortController();
    const { signal } = this.playback;
    this.playing.value = true;
    while (!signal.aborted && !this.atEnd.value) {
      this.show(this.branch.value, beatMs() === 0 ? Number.POSITIVE_INFINITY : this.at.value + 1, true);
      const flight = Math.min(this.step.value.seen?.length || 1, MAX_FLIGHT_BEATS);
      if (!this.atEnd.value) await sleep((flight + (this.note.value ? READING_BEATS : 0)) * beatMs(), signal);
    }
    if (!signal.aborted) this.hold();
  }

  hold() {
    this.playback.abort();
    this.playing.value = false;
  }

  private async fetch(start: string, decisions: readonly string[]) {
    return branchOf(await this.server.run(start, decisions, this.closed), decisions);
  }

  /** Requests take turns, so that each builds on the last one's answer. */
  private request(job: () => Promise<void>): Promise<void> {
    this.waiting.value++;
    this.queue = this.queue.then(async () => {
      this.trouble.value = undefined;
      await job().catch((error) => this.fail(error, () => this.request(job)));
      this.waiting.value--;
    });
    return this.queue;
  }

  private fail(error: unknown, retry: () => Promise<void>) {
    const reason = error instanceof Error ? error.message : String(error);
    this.trouble.value = { reason, retry: error instanceof Unavailable ? retry : undefined };
  }

  private begin(start: string, first: Branch) {
    this.hold();
    this.stopSearch();
    this.start.value = start;
    this.branches.value = [first];
    this.finding.value = undefined;
  }

  /** Adds a branch, unless it is one that is there already. The oldest but the first makes room. */
  private keep(branch: Branch): Branch {
    const all = this.branches.value;
    const same = all.find(({ decisions, error }) => `${decisions}` === `${branch.decisions}` && error === branch.error);
    if (!same) this.branches.value = [...all.toSpliced(1, all.length < MAX_BRANCHES ? 0 : 1), branch];
    return same ?? branch;
  }

  private show(branch: Branch, wanted: number, fly = false) {
    const at = Math.max(0, Math.min(wanted, branch.decisions.length));
    branch.left = at;
    branch.reached = Math.max(branch.reached, at);
    batch(() => {
      this.branch.value = branch;
      this.at.value = at;
      // To the player, a step is one operation.
      this.player.load(EMPTY);
      const operations = [create(OperationSchema, { id: 1n })];
      const messages = messagesOf(branch.steps[at]?.seen).map((message) => ({ ...message, operation: 1n }));
      if (fly) this.player.add({ operations, messages });
    });
  }
}
