// A run of chess on the stage. Where the run starts from a position, moves can be added to it.
import { useSignal } from "@preact/signals";
import { colorOf, readPlacement } from "../chess/placement";
import type { Mark } from "../stage/Board";
import { OFFSTAGE } from "../stage/geometry";
import { Stage } from "../stage/Stage";
import { Touch } from "../stage/Touch";
import { inspect, inspectedIn } from "./Actor";
import { addMove, takesMoves } from "./Moves";
import type { Run } from "./run";
import { arrowsAt } from "./steps";

const BADGES = { waiting: "stuck", hung: "hung", suspended: "down", stopped: "down" };

export function Chessboard({ run }: { run: Run }) {
  const selected = useSignal<string | undefined>(undefined);
  const lifted = useSignal<string | undefined>(undefined);
  const inspected = inspectedIn(run);
  const [step, actors] = [run.step.value, run.actors.value];
  const placement = readPlacement(step.picture ?? "");
  const movable = takesMoves(run);

  const play = (from: string, to: string) => {
    selected.value = undefined;
    const promotes = /^(P.8|p.1)$/.test(placement.get(from) + to) && !new URLSearchParams(run.start.value).has("lab");
    void addMove(run, from + to + (promotes ? "q" : ""));
  };

  const choose = (square: string) => {
    const from = selected.value;
    const [held = "", there = ""] = [from && placement.get(from), placement.get(square)];
    // In Chess960 a king castles by moving onto its rook.
    const reselects = there && colorOf(held) === colorOf(there) && !/^kr$/i.test(held + there);
    if (from && held && !reselects) return play(from, square);
    selected.value = movable && there && from !== square ? square : undefined;
    if (!selected.value) inspect(square);
  };

  const marks = [...actors.values()].flatMap(({ name, activity }): Mark[] =>
    activity === "idle" ? [] : [{ square: name, kind: "down", badge: BADGES[activity] }],
  );
  const broken = step.checks?.find(({ result }) => result === "broken");
  for (const square of new Set(broken?.detail?.match(/\b[a-h][1-8]\b/g)))
    marks.push({ square, kind: "blamed", badge: "✕" });
  if (selected.value) marks.push({ square: selected.value, kind: "selected" });
  if (inspected.marked) marks.push({ square: inspected.value, kind: "inspected" });
  return (
    <Stage player={run.player} placement={placement} marks={marks} held={arrowsAt(step, actors)} lifted={lifted.value}>
      <Touch
        placement={placement}
        flipped={false}
        offstage={OFFSTAGE}
        onPress={() => run.hold()}
        onChoose={choose}
        onLift={(square) => {
          lifted.value = square;
        }}
        onDrop={movable ? play : undefined}
        onInspect={inspect}
      />
    </Stage>
  );
}
