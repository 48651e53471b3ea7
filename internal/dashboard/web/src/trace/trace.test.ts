import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { GetStatsResponseSchema } from "../gen/boardd/v1/debug_service_pb";
import { OperationSchema } from "../gen/boardd/v1/debugger_pb";
import { Color, Kind } from "../gen/boardd/v1/game_pb";
import { MessageSchema } from "../gen/boardd/v1/trace_pb";
import { quantileMicros, rate } from "./figures";
import { MAX_TRACE_OPERATIONS, toMermaid, traceFromJson, traceToJson } from "./files";
import { Player } from "./player";
import {
  beatsOf,
  EMPTY,
  isSameOperation,
  MAX_MESSAGES,
  MAX_OPERATIONS,
  operationLabel,
  type Recording,
  record,
  resume,
} from "./recording";

/** An operation whose messages are each "sender receiver name detail". */
function batchOf(id: number, lines: string[]) {
  const operation = create(OperationSchema, { id: BigInt(id), name: "MakeMove", placement: "8/8/8/8/8/8/4P3/8" });
  const messages = lines.map((line) => {
    const [sender, receiver, name, detail] = line.split(" ");
    return create(MessageSchema, { sender, receiver, name, detail, operation: operation.id });
  });
  return { operation, operations: [operation], messages };
}

const times = (count: number, line: string) => Array<string>(count).fill(line);
const LIFT = ["coordinator e2 moveto", "e2 coordinator changed"];

test("a recording is bounded, and counts what it leaves out", () => {
  let recording = EMPTY;
  for (let id = 1; id <= MAX_OPERATIONS + 5; id++) recording = record(recording, batchOf(id, LIFT));
  recording = record(recording, { ...batchOf(999, times(MAX_MESSAGES + 3, "a1 a2 replace")), missed: 4n });
  assert.equal(recording.operations.length, MAX_OPERATIONS);
  assert.equal(recording.operations[0]?.operation.id, 7n);
  assert.equal(recording.operations.at(-1)?.messages.length, MAX_MESSAGES);
  assert.equal(recording.missed, 7);
});

test("asking all 64 is one beat, and a short exchange is not", () => {
  const asking = [...times(64, "coordinator a1 what_am_i"), ...times(64, "a1 coordinator i_am")];
  const { messages } = batchOf(1, ["client coordinator call", ...asking, ...LIFT, "e4 coordinator changed"]);
  assert.deepEqual(
    beatsOf(messages).map(({ start, end }) => end - start),
    [1, 128, 1, 1, 1],
  );
});

test("a saved trace opens as it was", () => {
  const recording = record(EMPTY, { ...batchOf(1, LIFT), missed: 2n });
  assert.deepEqual(traceFromJson(traceToJson(recording)), recording);
  assert.throws(() => traceFromJson("{}"), /no operations/);
});

test("Mermaid's own punctuation is escaped", () => {
  assert.match(toMermaid(batchOf(1, ["client coordinator call Qh4#;"])), /client->>coordinator: call Qh4#35;#59;\n$/);
});

test("a player shows a message at a time, and skips ahead when it is far behind", (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const player = new Player(() => 100);
  for (let id = 1; id <= 9; id++) player.add(batchOf(id, LIFT));
  const seen = [];
  while (!player.atRest.value) {
    seen.push(`${player.cursor.value.operation} ${player.beat.value?.message.name} ${player.placement.value?.size}`);
    t.mock.timers.runAll();
  }
  assert.deepEqual(
    seen,
    [1, 8, 9].flatMap((id) => [`${id} moveto 1`, `${id} changed 0`]),
  );
});

test("a viewer who looks back is left there, and can step into the next operation", () => {
  const player = new Player(() => 0);
  player.add(batchOf(1, LIFT));
  player.step(-1);
  for (let id = 2; id <= MAX_OPERATIONS + 5; id++) player.add(batchOf(id, LIFT));
  assert.deepEqual(player.cursor.value, { operation: 1n, at: 1 });
  player.step(1);
  player.step(1);
  assert.deepEqual(player.cursor.value, { operation: 6n, at: 0 });
});

test("figures come from two readings, and survive a restart", () => {
  const reading = (moves: bigint, seconds: bigint) => create(GetStatsResponseSchema, { moves, uptime: { seconds } });
  assert.equal(rate(reading(10n, 5n), reading(30n, 7n), "moves"), 10);
  assert.equal(rate(reading(10n, 5n), reading(0n, 1n), "moves"), 0);
  assert.deepEqual(
    [0.5, 0.99].map((quantile) => quantileMicros([0n, 0n, 9n, 0n, 1n], quantile)),
    [4, 16],
  );
});

test("a new stream adds to what is remembered, though its ids begin again", () => {
  const batchOf = (...operations: [id: number, second: number][]) => ({
    operations: operations.map(([id, second]) =>
      create(OperationSchema, { id: BigInt(id), detail: `${second}`, time: { seconds: BigInt(second) } }),
    ),
    messages: [],
  });
  let recording = record(EMPTY, batchOf([1, 10], [2, 11]));
  recording = resume(recording, batchOf([2, 11], [3, 12]));
  assert.equal(recording.operations[0]?.operation.id, 1n);
  recording = resume(resume(recording, batchOf([1, 20])), batchOf([1, 30], [2, 31]));
  const operations = recording.operations.map(({ operation }) => operation);
  assert.equal(operations.map(({ detail }) => detail).join(), "10,11,12,20,30,31");
  assert.equal(new Set(operations.map(({ id }) => id)).size, 6);
});

/** A stream's first batch, in which a lone knight has gone by some squares, and the game has woken. */
function wakeAfter(first: number, path: string) {
  const squares = path.split(" ");
  const moves = squares.slice(1).map((to, i) => ({ id: BigInt(first + i), from: squares[i] ?? "", to }));
  const replayed = moves.map(({ id, from, to }) => {
    const file = "abcdefgh".indexOf(from.charAt(0));
    const ranks = [8, 7, 6, 5, 4, 3, 2, 1].map((rank) => (String(rank) === from[1] ? `${file}N${7 - file}` : "8"));
    return create(OperationSchema, { id, detail: to, placement: ranks.join("/"), done: true, replayed: true });
  });
  const messages = moves.flatMap(({ id: operation, from, to }) => [
    create(MessageSchema, { name: "changed", operation, sender: from }),
    create(MessageSchema, { name: "changed", operation, sender: to, kind: Kind.KNIGHT, color: Color.WHITE }),
    create(MessageSchema, { name: "appended", operation }),
  ]);
  const wake = create(OperationSchema, { id: BigInt(first + 9), name: "Wake", time: { nanos: first } });
  return { operations: [...replayed, wake], messages };
}

const titlesOf = ({ operations }: Recording) =>
  operations.map(({ operation }) => operation.name || operation.detail).join(" ");

test("a replayed move is taken only if the page does not remember it", () => {
  for (const [seen, replayed, want] of [
    ["g1 f3 e5", "g1 f3 e5 c6", "f3 e5 Wake c6 Wake"],
    ["g1 f3 e5", "g1 f3 d4 c6", "f3 e5 Wake d4 c6 Wake"], // after a takeback
    ["g1 f3", "g1 f3 g1 f3 e5", "f3 Wake g1 f3 e5 Wake"], // with a repetition
    ["g1 f3 e5 c6", "g1 e2 d4 f3 e5 c6", "f3 e2 d4 f3 e5 c6 Wake Wake"], // by another way to the same position
    ["f3 e5", "g1 f3 e5 c6", "f3 e5 Wake c6 Wake"], // from before the page's memory
  ] as const) {
    const once = resume(resume(EMPTY, wakeAfter(10, seen)), wakeAfter(20, replayed));
    const twice = resume(once, wakeAfter(20, replayed));
    assert.equal(titlesOf(once), want);
    assert.equal(titlesOf(twice), want);
    assert.equal(new Set(twice.operations.map(({ operation }) => operation.id)).size, want.split(" ").length);
  }
});

test("a replayed move has no time by which to tell it", () => {
  const [f3, e5] = resume(EMPTY, wakeAfter(10, "g1 f3 e5")).operations;
  assert.ok(f3 && e5 && isSameOperation(e5, e5) && !isSameOperation(f3, e5));
  assert.equal(operationLabel(f3.operation), "f3 · replayed");
});

test("a long trace opens whole, or not at all", () => {
  const trace = (count: number) => JSON.stringify({ operations: Array.from({ length: count }, (_, id) => ({ id })) });
  assert.equal(traceFromJson(trace(MAX_TRACE_OPERATIONS)).operations.length, MAX_TRACE_OPERATIONS);
  assert.throws(() => traceFromJson(trace(MAX_TRACE_OPERATIONS + 1)), /over 2000 operations/);
});
