import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeBytes } from "./files";

test("the digits that internal/site writes give its bytes back", () => {
  assert.deepEqual([...decodeBytes("!!!!!!!!vwrr")], [0, 0, 0, 0, 0, 0, 0, 144, 255]);
  assert.deepEqual([...decodeBytes("s8W-!")], [255, 255, 255, 255]);
  assert.deepEqual([...decodeBytes("")], []);
});
