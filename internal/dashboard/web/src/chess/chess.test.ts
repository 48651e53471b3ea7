import assert from "node:assert/strict";
import { test } from "node:test";
import { create } from "@bufbuild/protobuf";
import { ClocksSchema, Color, MoveSchema } from "../gen/boardd/v1/game_pb";
import { movesBetween, showpiece, targetsOf } from "./moves";
import { notesOf } from "./notes";
import { readPlacement } from "./placement";
import { foldPlane, PLANES } from "./planes";
import { clockText, timeLeftMs } from "./status";

const move = (uci: string, toSquare = uci.slice(2, 4), castle = false) =>
  create(MoveSchema, { uci, fromSquare: uci.slice(0, 2), toSquare, castle });

test("the starting position folds to the mirror's four words, in any order", () => {
  const start = readPlacement("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
  for (const placement of [start, new Map([...start].reverse())]) {
    assert.deepEqual(
      PLANES.map(({ pieces }) => foldPlane(placement, pieces)),
      [0xffff000000000000n, 0x2cff00000000ff2cn, 0x7600000000000076n, 0x9900000000000099n],
    );
  }
});

test("in Chess960 a king castles onto its rook, or onto its destination if it cannot step there", () => {
  const [step, short, long] = [move("f1g1"), move("f1h1", "g1", true), move("f1a1", "c1", true)];
  const legal = [step, short, long];
  assert.deepEqual(movesBetween(legal, "f1", "g1"), [step]);
  assert.deepEqual(movesBetween(legal, "f1", "h1"), [short]);
  assert.deepEqual(movesBetween(legal, "f1", "c1"), [long]);
  assert.deepEqual(targetsOf(legal, "f1"), ["g1", "h1", "c1", "a1"]);
});

test("the demo favours castling, and can pick anything", () => {
  const legal = [move("a2a3"), move("e1g1", "g1", true), move("h2h3")];
  assert.deepEqual(
    [0, 0.1, 0.9, 0.9999].map((chance) => showpiece(legal, chance)?.uci),
    ["a2a3", "e1g1", "e1g1", "h2h3"],
  );
  assert.equal(showpiece([], 0.5), undefined);
});

test("only the running clock ticks, and it stops at zero", () => {
  const clocks = create(ClocksSchema, {
    white: { seconds: 65n },
    black: { seconds: 3600n },
    running: Color.WHITE,
    asOf: { seconds: 100n },
  });
  const shown = (side: Color, nowMs: number) => clockText(timeLeftMs(clocks, side, nowMs));
  assert.deepEqual(
    [99_000, 110_000, 160_500, 999_000].map((now) => shown(Color.WHITE, now)),
    ["1:05", "0:55", "0:04.5", "0:00.0"],
  );
  assert.equal(shown(Color.BLACK, 999_000), "1:00:00");
});

test("notes follow their moves, and a variation is one", () => {
  const pgn =
    '[White "A (b) {c}"]\n\n{First} 1. e4 $1 {best ) by\ntest [%clk 0:01:00]} (1. d4 {or} (1. c4) 1... d5) 1... e5 2. O-O 1-0\n';
  assert.deepEqual(notesOf(pgn), [
    { san: "", text: "First" },
    { san: "e4", text: "! best) by test (1. d4 or (1. c4) 1... d5)" },
    { san: "e5", text: "" },
    { san: "O-O", text: "" },
  ]);
});
