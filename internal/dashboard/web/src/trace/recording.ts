// The operations that the page remembers, each with its messages.
import { timestampDate } from "@bufbuild/protobuf/wkt";
import { isSquare, type Placement, pieceOf, readPlacement, samePlacement } from "../chess/placement";
import type { Operation } from "../gen/boardd/v1/debugger_pb";
import type { Message } from "../gen/boardd/v1/trace_pb";
import { takesEffect } from "./fates";

export const MAX_OPERATIONS = 100;
export const MAX_MESSAGES = 600; // of one operation
const MIN_BURST = 16;

export interface Recorded {
  operation: Operation;
  messages: readonly Message[];
}

export interface Recording {
  operations: readonly Recorded[];
  /** Messages that the server left out, or that an operation had no room for. */
  missed: number;
}

export interface Batch {
  operations: readonly Operation[];
  messages: readonly Message[];
  missed?: bigint;
}

export const EMPTY: Recording = { operations: [], missed: 0 };

/** Adds a batch, and forgets the oldest operations, except the one that is being looked at. */
export function record(recording: Recording, batch: Batch, pinned?: bigint, limit = MAX_OPERATIONS): Recording {
  const byId = new Map(recording.operations.map((recorded) => [recorded.operation.id, recorded]));
  let missed = recording.missed + Number(batch.missed ?? 0);
  for (const operation of batch.operations) {
    byId.set(operation.id, { operation, messages: byId.get(operation.id)?.messages ?? [] });
  }
  for (const message of batch.messages) {
    const owner = byId.get(message.operation);
    if (!owner || owner.messages.length >= MAX_MESSAGES) missed++;
    else byId.set(message.operation, { ...owner, messages: [...owner.messages, message] });
  }
  const isKept = ({ operation }: Recorded, i: number) => i >= byId.size - limit || operation.id === pinned;
  return { operations: [...byId.values()].filter(isKept), missed };
}

/** Ids do not tell, since a server may begin them again. An operation that is replayed has no time. */
export function isSameOperation({ operation: a }: Recorded, { operation: b }: Recorded): boolean {
  const sameTime = a.time?.seconds === b.time?.seconds && a.time?.nanos === b.time?.nanos;
  return a.name === b.name && sameTime && (!a.replayed || (a.detail === b.detail && a.placement === b.placement));
}

const SPARE_IDS = 1n << 40n; // above ids that begin again at 1; those that begin at the time of day keep rising

const placementAtEnd = (recorded: Recorded) => placementAfter(recorded, recorded.messages.length);

/** Names do not tell, since a move may have been typed in another notation, or made by a redo. */
function hasStored(old: Recorded, move: Recorded): boolean {
  return (
    old.operation.placement === move.operation.placement &&
    old.messages.some(({ name }) => name === "appended") &&
    samePlacement(placementAtEnd(old), placementAtEnd(move))
  );
}

/** Adds the replayed moves that the page does not remember, each before the next one that it does. */
function withReplayed(remembered: readonly Recorded[], replayed: readonly Recorded[]): Recorded[] {
  const merged = [...remembered];
  const news: Recorded[] = [];
  let passed = 0;
  for (const move of replayed) {
    const known = merged.findIndex((old, i) => i >= passed && hasStored(old, move));
    if (known < 0) {
      news.push(move);
      continue;
    }
    passed = known + news.length + 1;
    merged.splice(known, 0, ...news.splice(0));
  }
  return [...merged, ...news];
}

/** A game may repeat a move, so a replayed one also needs its id to be told from its twin. */
const isSentAgain = (old: Recorded, now: Recorded) =>
  isSameOperation(old, now) && (!now.operation.replayed || old.operation.id === now.operation.id);

/** Joins what the page remembers to the recent past with which a new stream begins. */
export function resume(remembered: Recording, batch: Batch): Recording {
  const { operations: recent, missed } = record(EMPTY, batch);
  const lowest = recent[0]?.operation.id ?? 0n;
  const earlier = remembered.operations.filter((old) => !recent.some((now) => isSentAgain(old, now)));
  const clash = earlier.some(({ operation: { id } }) => id >= lowest && id < SPARE_IDS);
  const moved = earlier.map(({ operation, messages }) => {
    const id = operation.id + (clash ? SPARE_IDS : 0n);
    return { operation: { ...operation, id }, messages: messages.map((message) => ({ ...message, operation: id })) };
  });
  const replayed = recent.filter(({ operation }) => operation.replayed);
  const recorded = recent.filter(({ operation }) => !operation.replayed);
  return { operations: [...withReplayed(moved, replayed), ...recorded].slice(-MAX_OPERATIONS), missed };
}

/** What is shown at one time: a message, or a burst of them, from start up to end. */
export interface Beat {
  start: number;
  end: number;
  message: Message;
  burst: boolean;
  /** Whether it is a call that its operation has had before. */
  again?: boolean;
}

/** A message that has met with trouble is not hidden among the others. */
function isRollCall({ sender, receiver, name, fate, ignored }: Message): boolean {
  if (fate || ignored) return false;
  if (sender === "coordinator") return name === "replace" || name === "what_am_i";
  return receiver === "coordinator" && (name === "changed" || name === "i_am");
}

const isCall = ({ sender, name }: Message) => sender === "client" && name === "call";

/** Folds each long exchange between the coordinator and the squares into one beat. */
export function beatsOf(messages: readonly Message[]): Beat[] {
  const beats: Beat[] = [];
  messages.forEach((message, start) => {
    if (start < (beats.at(-1)?.end ?? 0)) return;
    const stop = messages.findIndex((other, i) => i >= start && !isRollCall(other));
    const end = stop < 0 ? messages.length : stop;
    const burst = end - start >= MIN_BURST;
    const again = isCall(message) && messages.findIndex(isCall) < start;
    beats.push({ start, end: burst ? end : start + 1, message, burst, again });
  });
  return beats;
}

function apply(placement: Map<string, string>, messages: readonly Message[], name: string): Placement {
  for (const message of messages) {
    if (message.name !== name || !isSquare(message.sender)) continue;
    if (pieceOf(message)) placement.set(message.sender, pieceOf(message));
    else placement.delete(message.sender);
  }
  return placement;
}

/** What the squares hold once an operation's first messages have been sent. */
export function placementAfter({ operation, messages }: Recorded, count: number): Placement {
  // A report that was lost still tells what its square holds. One that came too late does not.
  const reports = messages.slice(0, count).filter(({ fate, ignored }) => !(fate && ignored));
  return apply(readPlacement(operation.placement), reports, "changed");
}

/** The call in which the coordinator asks all 64 squares. */
export const AUDIT = "Audit";

/** What the squares have answered so far, if these messages end in the middle of an audit. */
export function auditIn(messages: readonly Message[]): { answers: number; fold: Placement } | undefined {
  const since = messages.slice(Math.max(0, messages.findLastIndex(isCall)));
  if (since[0]?.detail !== AUDIT || since.some(({ name }) => name === "answer")) return undefined;
  const answers = since.filter((message) => message.name === "i_am" && takesEffect(message));
  return { answers: new Set(answers.map(({ sender }) => sender)).size, fold: apply(new Map(), answers, "i_am") };
}

export const operationTitle = ({ name, detail }: Operation) => `${name} ${detail}`.trim();

/** With its time of day, to tell it from others of the same name. */
export function operationLabel(operation: Operation): string {
  const time = operation.time && timestampDate(operation.time).toLocaleTimeString("en-GB");
  const outcome = operation.refusal ? "refused" : !operation.done && "under way";
  return [operationTitle(operation), outcome, operation.replayed ? "replayed" : time].filter(Boolean).join(" · ");
}

export const messagesOf = (recording: Recording) => recording.operations.flatMap(({ messages }) => messages);
