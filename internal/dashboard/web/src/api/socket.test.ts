import assert from "node:assert/strict";
import { test } from "node:test";
import { fetchBySocket } from "./socket";

test("a call that has been given up opens no socket, which nothing would close", () => {
  assert.throws(() => fetchBySocket("http://localhost/", { signal: AbortSignal.abort() }), { name: "AbortError" });
});
