import assert from "node:assert/strict";
import { test } from "node:test";
import { type Compared, compare } from "./changes";

const changesIn = (fields: readonly Compared[], path = ""): string[] =>
  fields.flatMap(({ name, value, was, change, fields }) => [
    ...(change ? [`${path}${name} ${change} ${was ?? "-"} ${value ?? "-"}`] : []),
    ...changesIn(fields, `${path}${name}.`),
  ]);

test("a step's changes are found at any depth, and only their ancestors are touched", () => {
  const owner = { name: "owner", fields: [{ name: "name", value: "a" }] };
  const before = [
    owner,
    {
      name: "books",
      fields: [
        { name: "coins", value: "1" },
        { name: "debt", value: "2" },
      ],
    },
  ];
  const now = [
    owner,
    {
      name: "books",
      fields: [
        { name: "coins", value: "3" },
        { name: "paid", fields: [{ name: "0", value: "x" }] },
      ],
    },
  ];
  const compared = compare(now, before);
  assert.deepEqual(changesIn(compared), [
    "books.coins changed 1 3",
    "books.paid added - -",
    "books.paid.0 added - x",
    "books.debt removed - 2",
  ]);
  assert.deepEqual(
    compared.map(({ touched }) => touched),
    [false, true],
  );
});
