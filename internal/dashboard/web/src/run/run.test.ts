import assert from "node:assert/strict";
import { test } from "node:test";
import { Unavailable } from "../api/plain";
import { speed } from "../state/preferences";
import { branchOf, treeOf } from "./branches";
import { choiceText } from "./decisions";
import { chartOf, graphLayout } from "./layout";
import { MAX_BRANCHES, Run } from "./run";
import { actorsAt } from "./steps";
import { findingText } from "./wording";
import type { Finding, Status, Step, Trace } from "./workbench";

speed.value = "Instant";

const stepOf = (decision: string): Step => ({ decision, faults: 0, atRest: false });
const traceOf = (decisions: readonly string[]): Trace => ({
  title: "",
  drawing: "",
  steps: ["", ...decisions].map(stepOf),
});

const BAD: Finding = {
  holds: false,
  complete: false,
  states: 7,
  seconds: 0,
  broken: { name: "no money is lost", result: "broken" },
  run: ["on", "drop"],
};

/** A run on a server that goes on with "on" until there are four decisions. */
async function opened(decisions: string[] = [], at = 0) {
  const server = {
    requests: 0,
    refusal: undefined as Error | undefined,
    async run(_: string, asked: readonly string[]) {
      server.requests++;
      if (server.refusal) throw server.refusal;
      const notes = asked.length === 0 ? { 1: "early", 3: "late" } : undefined;
      return { ...traceOf([...asked, ...Array(4 - asked.length).fill("on")]), notes };
    },
    search: async () => BAD,
  };
  const run = new Run(server);
  await run.open({ start: "scene=test", decisions, at });
  return { run, server };
}

test("only a decision that no branch has taken asks the server", async () => {
  const { run, server } = await opened();
  await run.decide("on");
  await run.decide("drop");
  assert.deepEqual(run.place.value, { start: "scene=test", decisions: ["on", "drop"], at: 2 });
  run.go(1);
  await run.decide("on");
  assert.deepEqual(run.place.value.decisions, []);
  run.go(1);
  await run.decide("drop");
  assert.equal(run.branches.value.length, 2);
  assert.equal(server.requests, 2);
});

test("a decision is ignored while the last one is unanswered", async () => {
  const { run } = await opened();
  await Promise.all([run.decide("drop"), run.decide("repeat")]);
  assert.deepEqual(run.place.value.decisions, ["drop"]);
  assert.equal(run.branches.value.length, 2);
});

test("a link opens beside the first branch, and keeps its notes up to the fork", async () => {
  const { run } = await opened(["on", "drop"], 99);
  assert.equal(run.branches.value.length, 2);
  assert.equal(run.at.value, 4);
  run.go(3);
  assert.equal(run.note.value, undefined);
  run.go(1);
  assert.equal(run.note.value, "early");
});

test("branches are bounded, and the first is kept", async () => {
  const { run } = await opened();
  for (let i = 0; i < MAX_BRANCHES + 3; i++) await run.follow([`fork ${i}`]);
  assert.equal(run.branches.value.length, MAX_BRANCHES);
  assert.deepEqual(run.branches.value[0]?.asked, []);
});

test("a refused move leaves the run as it was, and only a busy server is offered a retry", async () => {
  const { run, server } = await opened([], 2);
  const addMove = () => run.amend((start) => start.append("move", "e4"));
  server.refusal = new Error("no such move");
  await addMove();
  assert.deepEqual(run.trouble.value, { reason: "no such move", retry: undefined });
  assert.deepEqual(run.place.value, { start: "scene=test", decisions: [], at: 2 });
  server.refusal = new Unavailable("busy");
  await addMove();
  server.refusal = undefined;
  await run.trouble.peek()?.retry?.();
  assert.equal(run.start.value, "scene=test&move=e4");
});

test("a new move is played from its beginning, though late copies of the moves follow", async (t) => {
  const call = (detail: string): Step[] => [
    { ...stepOf("in"), seen: [{ sender: "client", receiver: "coordinator", name: "call", detail }] },
    { ...stepOf("out"), seen: [{ sender: "coordinator", receiver: "client", name: "answer", detail: "ok" }] },
  ];
  const run = new Run({
    async run(start: string) {
      const moves = new URLSearchParams(start).getAll("move");
      return { ...traceOf([]), steps: [stepOf(""), ...[...moves, ...moves].flatMap(call)] };
    },
    search: async () => BAD,
  });
  await run.open({ start: "retry=1&move=e4", decisions: [], at: 0 });
  t.mock.method(run, "play", async () => {});
  await run.amend((start) => start.append("move", "e5"));
  assert.equal(run.at.value, 2);
});

test("a bad run opens at the step that breaks the check", async () => {
  const { run } = await opened();
  await run.search(1);
  assert.deepEqual(run.place.value, { start: "scene=test", decisions: BAD.run, at: 2 });
});

test("a search that hit its bound never says that the checks hold", () => {
  const bounded = { holds: false, complete: false, states: 1000, seconds: 20 };
  assert.match(findingText(bounded, 2), /hit its bound after 1,000 states/);
  assert.doesNotMatch(findingText(bounded, 2), /hold/);
  assert.match(findingText({ ...bounded, holds: true, complete: true }, 1), /Every check holds .* up to 1 fault:/);
  const proved = { ...bounded, holds: true, complete: true, faults: ["Drop"], panics: ["a: ouch"], remarks: ["Mind."] };
  assert.match(findingText(proved, 1), /Faults tried: Drop\. Panics seen: a: ouch\. Mind\.$/);
  const unreached = { ...bounded, complete: true, broken: { name: "It commits", result: "broken" as const } };
  assert.match(findingText(unreached, 0), /^“It commits” is never reached with no faults/);
});

test("a branch hangs under the one that it left, with later forks first", () => {
  const tree = treeOf(["abcd", "axyz", "abcq", "axyw"].map((way) => branchOf(traceOf([...way]), [])));
  const rows = tree.map(({ branch, fork, rise }) => `${branch.decisions.join("")} ${fork} ${rise}`);
  assert.deepEqual(rows, ["abcd 0 0", "abcq 3 1", "axyz 1 2", "axyw 3 1"]);
});

test("an actor stands as the latest step that names it says", () => {
  const actor = (name: string, generation: number): Status => ({ name, generation, activity: "idle" });
  const steps = [[actor("a", 1), actor("b", 1)], [], [actor("a", 2)]].map((actors) => ({ ...stepOf(""), actors }));
  const generations = (at: number) => [...actorsAt(steps, at).values()].map(({ generation }) => generation);
  assert.deepEqual(
    [generations(1), generations(2)],
    [
      [1, 1],
      [2, 1],
    ],
  );
});

test("a fault that shares a verb with an ordinary decision has its own label", () => {
  assert.equal(choiceText({ decision: "deliver a>b ping" }).label, "Deliver");
  assert.equal(choiceText({ decision: "choose a 2" }).label, "Choose 2");
  assert.equal(choiceText({ decision: "deliver a>b#2 ping", fault: true }).label, "Deliver early");
  assert.equal(choiceText({ decision: "fail-after a>journal append", fault: true }).label, "Fail after");
});

test("no two actors of a graph overlap, and every arrow can be drawn", () => {
  for (let count = 1; count <= 70; count++) {
    const layout = graphLayout(Array.from({ length: count }, (_, i) => (i % 3 ? `a${i - (i % 3)}/${i}` : `a${i}`)));
    assert.equal(layout.spots.size, count);
    for (const [sender, a] of layout.spots) {
      for (const [receiver, b] of layout.spots) {
        const apart = Math.abs(a.x - b.x) >= a.width || Math.abs(a.y - b.y) >= a.height;
        assert.ok(a === b || apart, `${sender} and ${receiver} of ${count}`);
        assert.ok(
          chartOf(layout)
            .curve({ sender, receiver })
            .every(({ x, y }) => Number.isFinite(x + y)),
        );
      }
    }
  }
});
