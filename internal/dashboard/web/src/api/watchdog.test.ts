import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { fetchWatched, HEARTBEAT_MS } from "./watchdog";

const HEARTBEAT = [0, 0, 0, 0];
const frame = (text: string) => [0, 0, 0, text.length, ...new TextEncoder().encode(text)];

/** Makes a call, and lets the test play the server and the passing of time. */
function call(t: TestContext) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const wire = new TransformStream<Uint8Array>();
  const server = wire.writable.getWriter();
  const response = new Response(wire.readable, { headers: { "boardd-heartbeat": "1" } });
  t.mock.method(globalThis, "fetch", async (address: string) => (address === "call" ? response : new Response()));
  const outcome = fetchWatched("call", {}, () => new Error("unreachable")).then(
    async (answer) => `${answer.status} ${await answer.text()}`,
    (error: Error) => error.message,
  );
  return {
    outcome,
    send: (bytes: number[]) => server.write(new Uint8Array(bytes)),
    async answer() {
      for (const byte of [...frame('{"status":404}'), ...HEARTBEAT, ...frame("no game")]) await this.send([byte]);
      await server.close();
    },
    close: () => server.close(),
    async pass(ms: number) {
      await setImmediate();
      t.mock.timers.tick(ms);
      await setImmediate();
    },
  };
}

test("a slow call is waited for as long as heartbeats come", async (t) => {
  const server = call(t);
  for (let i = 0; i < 60; i++) {
    await server.pass(HEARTBEAT_MS);
    await server.send(HEARTBEAT);
  }
  await server.answer();
  assert.equal(await server.outcome, "404 no game");
});

test("a tab that wakes from a long freeze takes what has come before it judges", async (t) => {
  const server = call(t);
  await server.pass(600 * HEARTBEAT_MS);
  await server.answer();
  assert.equal(await server.outcome, "404 no game");
});

test("an answer that is cut short is no answer", async (t) => {
  const server = call(t);
  await server.send([...frame("{}"), ...frame("no game").slice(0, -1)]);
  await server.close();
  assert.equal(await server.outcome, "unreachable");
});

test("an answer that ends before its stated length is no answer", async (t) => {
  const server = call(t);
  await server.send([...frame('{"headers":{"Content-Length":["8"]}}'), ...frame("no game")]);
  await server.close();
  assert.equal(await server.outcome, "unreachable");
});

test("a call fails after five seconds of silence", async (t) => {
  const server = call(t);
  await server.send(HEARTBEAT);
  for (let i = 0; i < 5; i++) await server.pass(HEARTBEAT_MS);
  assert.equal(await server.outcome, "unreachable");
});
