import assert from "node:assert/strict";
import { test } from "node:test";
import { stored } from "./stored";

test("a value still changes when the storage is full", () => {
  const full = {
    getItem: () => null,
    removeItem() {},
    setItem() {
      throw new Error("the quota is exceeded");
    },
  };
  Object.defineProperty(globalThis, "localStorage", { value: full });
  const speed = stored("localStorage", "speed", "Normal");
  speed.value = "Fast";
  assert.equal(speed.value, "Fast");
});
