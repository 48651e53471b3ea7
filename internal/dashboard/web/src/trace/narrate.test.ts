import assert from "node:assert/strict";
import { test } from "node:test";
import { create, type MessageInitShape } from "@bufbuild/protobuf";
import { MessageSchema } from "../gen/boardd/v1/trace_pb";
import { MESSAGE_NAMES, narrate } from "./narrate";

function told(fields: MessageInitShape<typeof MessageSchema>): string {
  const message = create(MessageSchema, { sender: "a1", receiver: "a4", ...fields });
  return narrate({ message, start: 0, end: 1, burst: false });
}

test("no message that was lost, ignored or struck is told as if it had taken effect", () => {
  for (const name of MESSAGE_NAMES) {
    const effect = told({ name });
    for (const trouble of [
      { fate: "dropped" },
      { fate: "crashes its receiver" },
      { fate: "constructor" },
      { ignored: "it is old" },
    ])
      assert.ok(!told({ name, ...trouble }).includes(effect), `${name}: ${told({ name, ...trouble })}`);
    assert.ok(told({ name, fate: "out of order" }).startsWith(effect), name);
  }
});

test("a journal's error is not told as a commit", () => {
  assert.equal(
    told({ sender: "journal", name: "appended", detail: "failed: the disk is full" }),
    "The journal reports an error: the disk is full.",
  );
});
