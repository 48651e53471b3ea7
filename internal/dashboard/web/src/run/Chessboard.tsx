// A run of chess on the stage. Where the run starts from a position, moves can be added to it.
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { colorOf, readPlacement } from "../chess/placement";
import { chosenOf, inspect, isAboutAnActor } from "../panels/chosen";
import type { Mark } from "../stage/Board";
import { OFFSTAGE } from "../stage/geometry";
import { Stage } from "../stage/Stage";
import { Touch } from "../stage/Touch";
import { notify } from "../state/notice";
import { awaitsMove, moveHere, takesMoves } from "./Moves";
import { isOn, type Run } from "./run";
import { arrowsAt, brokenIn } from "./steps";
import { actorNames } from "./subject";

const BADGES = { waiting: "stuck", hung: "hung", suspended: "down", stopped: "down" };

export function Chessboard({ run }: { run: Run }) {
  const selected = useSignal<string | undefined>(undefined);
  const lifted = useSignal<string | undefined>(undefined);
  const [step, actors] = [run.step.value, run.actors.value];
  const placement = readPlacement(step.picture ?? "");
  const movable = awaitsMove(run);
  const clicksMove = movable && !isAboutAnActor();
  useLayoutEffect(() => {
    selected.value = undefined;
  }, [step, clicksMove]);

  const play = (from: string, to: string) => {
    if (takesMoves(run) && !movable) notify("A call is under way. Step on to its end, and then move.");
    if (!movable || !placement.has(from)) return;
    selected.value = undefined;
    const promotes = /^(P.8|p.1)$/.test(placement.get(from) + to) && !isOn(run.start.value, "lab");
    void moveHere(run, from + to + (promotes ? "q" : ""));
  };

  const choose = (square: string) => {
    if (!clicksMove) return inspect(square);
    const from = selected.value;
    const [held = "", there = ""] = [from && placement.get(from), placement.get(square)];
    // In Chess960 a king castles by moving onto its rook.
    const reselects = there && colorOf(held) === colorOf(there) && !/^kr$/i.test(held + there);
    if (from && held && !reselects) return play(from, square);
    selected.value = there && from !== square ? square : undefined;
    if (!from && !there) inspect(square);
  };

  // As in a game, a viewer who reaches for a piece has seen enough of the last move.
  const catchUp = () => (takesMoves(run) && run.playing.value ? run.go(Number.POSITIVE_INFINITY) : run.hold());

  const marks = [...actors.values()].flatMap(({ name, activity }): Mark[] =>
    activity === "idle" ? [] : [{ square: name, kind: "down", badge: BADGES[activity] }],
  );
  const broken = brokenIn(step)[0];
  for (const square of new Set(broken?.detail?.match(/\b[a-h][1-8]\b/g))) {
    const hasBadge = marks.some((mark) => mark.square === square);
    marks.push({ square, kind: "blamed", badge: hasBadge ? undefined : "✕" });
  }
  if (selected.value) marks.push({ square: selected.value, kind: "selected" });
  if (isAboutAnActor()) marks.push({ square: chosenOf(actorNames(run)), kind: "inspected" });
  return (
    <Stage player={run.player} placement={placement} marks={marks} held={arrowsAt(step, actors)} lifted={lifted.value}>
      <Touch
        placement={placement}
        flipped={false}
        offstage={OFFSTAGE}
        onPress={catchUp}
        onChoose={choose}
        onLift={(square) => {
          lifted.value = square;
        }}
        movable={movable || (takesMoves(run) && run.playing.value)}
        onDrop={play}
        onInspect={inspect}
      />
    </Stage>
  );
}
