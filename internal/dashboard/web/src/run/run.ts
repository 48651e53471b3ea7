// One open run: its branches, the step on show, and the ways to go elsewhere. The server keeps none of it.
import { batch, computed, signal } from "@preact/signals";
import { sleep } from "../api/patience";
import { Unavailable } from "../api/plain";
import { beatMs } from "../state/preferences";
import { END, Player } from "../trace/player";
import { type Branch, branchOf, shared } from "./branches";
import { actorsAt, callsOf, operationOfStep, stepOfOperation } from "./steps";
import { type Finding, type Step, workbench } from "./workbench";

export const MAX_BRANCHES = 12;
const READING_BEATS = 3; // for a step with a note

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

/** What the latest change of the start has dropped, and the way back. */
interface Loss {
  moves: number;
  branches: number;
  restore(): void;
}

/** Whether a start has turned on a switch, such as lab or retry. */
export const isOn = (start: string, name: string) => new URLSearchParams(start).get(name) === "1";

/** The moves or commands of a start. */
function requestsOf(start: string): string[] {
  const params = new URLSearchParams(start);
  return [...params.getAll("move"), ...params.getAll("say")];
}

export class Run {
  readonly start = signal("");
  /** The oldest first, which is the way that the run goes by itself. */
  readonly branches = signal<readonly Branch[]>([]);
  readonly branch = signal(NO_BRANCH);
  /** Its recording is the branch as far as the viewer has been. What lies beyond would give a prediction away. */
  readonly player = new Player(beatMs, () => this.hold());
  readonly playing = signal(false);
  /** How many requests for steps are unanswered. */
  readonly waiting = signal(0);
  readonly trouble = signal<Trouble | undefined>(undefined);
  readonly loss = signal<Loss | undefined>(undefined);
  readonly searching = signal(false);
  readonly finding = signal<(Finding & { mostFaults: number }) | undefined>(undefined);

  readonly at = computed(() => stepOfOperation(this.player.cursor.value.operation));
  readonly reached = computed(() => this.player.recording.value.operations.length - 1);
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

  /** The start of an exercise is the task that was set. The viewer may neither change it nor have it searched. */
  constructor(
    private readonly server = workbench,
    readonly isExercise = false,
  ) {}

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

  /**
   * Changes the start's moves or commands, and plays the last of them.
   * A branch is kept if its decisions can still be taken.
   */
  amend(change: (start: URLSearchParams) => void) {
    return this.request(async () => {
      const params = new URLSearchParams(this.start.value);
      change(params);
      const start = String(params);
      const first = await this.fetch(start, []);
      const kept = new Map<Branch, Branch>();
      for (const old of this.branches.value.slice(1)) {
        const branch = await this.fetch(start, old.asked);
        const same = shared(old.decisions, branch.decisions);
        if (!branch.error)
          kept.set(old, { ...branch, left: Math.min(old.left, same), reached: Math.min(old.reached, same) });
      }
      const loss = this.lossOf(start, kept.size);
      batch(() => {
        this.begin(start, first);
        this.loss.value = loss;
        for (const branch of kept.values()) this.keep(branch);
        this.showLastCall(this.keep(kept.get(this.branch.value) ?? first));
      });
      void this.play();
    });
  }

  /** Has the coordinator ask all 64 squares, once the run's other calls are done. */
  async audit() {
    const asked = requestsOf(this.start.value).at(-1) === "audit";
    if (!asked) return this.amend((start) => start.append("move", "audit"));
    this.showLastCall(this.branch.value);
    await this.play();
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
      const flight = this.player.length.value || 1;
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

  private lossOf(next: string, kept: number): Loss | undefined {
    const [start, branches, branch, at] = [this.start.value, this.branches.value, this.branch.value, this.at.value];
    const restore = () =>
      batch(() => {
        this.begin(start, branch);
        this.branches.value = branches;
        this.show(branch, at);
      });
    const moves = requestsOf(start).length - shared(requestsOf(start), requestsOf(next));
    const loss = { moves, branches: branches.length - 1 - kept, restore };
    return loss.moves + loss.branches > 0 ? loss : undefined;
  }

  private begin(start: string, first: Branch) {
    this.hold();
    this.stopSearch();
    this.start.value = start;
    this.branches.value = [first];
    this.finding.value = this.loss.value = undefined;
  }

  /** Adds a branch, unless it is one that is there already. The oldest but the first makes room. */
  private keep(branch: Branch): Branch {
    const all = this.branches.value;
    const same = all.find(({ decisions, error }) => `${decisions}` === `${branch.decisions}` && error === branch.error);
    if (!same) this.branches.value = [...all.toSpliced(1, all.length < MAX_BRANCHES ? 0 : 1), branch];
    return same ?? branch;
  }

  private showLastCall(branch: Branch) {
    const moves = requestsOf(this.start.value);
    // With retry, late copies of the moves follow the last of them, and only an audit comes after those.
    const last = isOn(this.start.value, "retry") && moves.at(-1) !== "audit" ? moves.length - 1 : -1;
    this.show(branch, (callsOf(branch.steps).at(last)?.began ?? 0) - 1);
  }

  private show(branch: Branch, wanted: number, fly = false) {
    const at = Math.max(0, Math.min(wanted, branch.decisions.length));
    this.branch.value.left = this.at.value;
    branch.reached = Math.max(branch.reached, at);
    batch(() => {
      this.branch.value = branch;
      this.player.recording.value = { operations: branch.operations.slice(0, branch.reached + 1), missed: 0 };
      if (fly && beatMs() > 0) this.player.replay(operationOfStep(at), 0);
      else this.player.seek(operationOfStep(at), END);
    });
  }
}
