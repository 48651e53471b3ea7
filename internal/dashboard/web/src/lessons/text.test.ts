import assert from "node:assert/strict";
import { test } from "node:test";
import { addressOf, highlight, lessonFiles, readMermaid } from "./text";

test("links lead to pages of the dashboard, or nowhere", () => {
  const links = {
    "3-two-actors-agree.md": "#/lesson/3",
    "README.md#before-you-begin": "#/lesson/?section=before-you-begin",
    "10-change-boardd.md": "#/lesson/10",
    "#a-hang": "#/lesson/5?section=a-hang",
    "answers.md": undefined,
    "teaching.md": "#/lesson/teaching",
    "http://127.0.0.1:8064/#/lesson/5?scene=late&break=1": "#/lesson/5?scene=late&break=1",
    "../architecture.md": undefined,
    "exercises/lesson1.go": undefined,
  };
  for (const [href, address] of Object.entries(links)) assert.equal(addressOf(href, "5"), address);
});

test("lesson 10 comes after lesson 9", () => {
  assert.deepEqual(lessonFiles(["1-a.md", "10-c.md", "9-b.md", "README.md"]), ["1-a.md", "9-b.md", "10-c.md"]);
});

test("a diagram is read back into messages", () => {
  const diagram = "sequenceDiagram\n  c1-xf4: 1.3 what_am_i [hangs its receiver]\n  a-->>b: answer no#59; sorry\n";
  assert.deepEqual(
    readMermaid(diagram).map((m) => [m.sender, m.receiver, m.stamp, m.name, m.detail, m.fate]),
    [
      ["c1", "f4", "1.3", "what_am_i", "", "hangs its receiver"],
      ["a", "b", "", "answer", "no; sorry", ""],
    ],
  );
});

test("a keyword is not found in a name, a string or a comment", () => {
  assert.deepEqual(highlight('return form("if //") // for', "go"), [
    ["keyword", "return"],
    ["", " form("],
    ["string", '"if //"'],
    ["", ") "],
    ["comment", "// for"],
  ]);
});
