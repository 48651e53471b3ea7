import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { GameSchema } from "../gen/boardd/v1/game_pb";
import { Shelf } from "./shelf";

test("a full shelf keeps the newest of a list, and drops the quietest for a change", () => {
  const shelf = new Shelf(3, () => 0);
  const ids = () => shelf.games.map(({ id }) => id).join("");
  for (const id of "dcbac") shelf.list(create(GameSchema, { id }));
  assert.equal(ids(), "bcd");
  for (const id of "ec") shelf.renew(create(GameSchema, { id }));
  assert.equal(ids(), "dec");
});
