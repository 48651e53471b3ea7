// The stage as a board to play on: which position it shows, and what a gesture means.
import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { movesBetween, promotes, targetsOf } from "../chess/moves";
import { colorOf, readPlacement } from "../chess/placement";
import { Fault } from "../gen/boardd/v1/debug_service_pb";
import type { Game } from "../gen/boardd/v1/game_pb";
import type { Mark } from "../stage/Board";
import { Stage } from "../stage/Stage";
import { Touch } from "../stage/Touch";
import { param } from "../state/route";
import type { Session } from "../state/session";
import { injectFault } from "./debug";
import { checkMarks, moveMarks, targetMarks, troubleMarks } from "./marks";
import { dragMoves, inspect, type Mode, modeOf, play, viewedPly } from "./mode";
import { Promotion } from "./Promotion";
import { replaceWith } from "./SendForm";

/** The position to draw: an earlier ply, a moment of an operation, or the present. */
function scene(session: Session, game: Game) {
  const { player } = session;
  const debug = session.debug.value;
  const ply = viewedPly(session);
  if (ply !== undefined && !player.beat.value) {
    const { fens, moves } = session.score.value;
    return { placement: readPlacement(fens[ply] ?? ""), marks: moveMarks(moves[ply - 1]) };
  }
  const committed = readPlacement(game.fen);
  const live = player.mode.value === "live";
  const refusal = session.refusal.value;
  // With a clock running, a player cannot wait for the messages to land.
  // In a paused game the squares are ahead of the reports that have been let go.
  const playing = !player.atRest.value && !(live && (game.clocks || debug?.paused)) && player.placement.value;
  if (playing) {
    const latest = player.current.value === player.recording.value.operations.at(-1);
    const ghosts = live && latest ? new Map([...committed].filter(([square]) => !playing.has(square))) : undefined;
    return { placement: playing, ghosts, refusal, marks: [] };
  }
  const placement = debug?.paused ? readPlacement(debug.placement) : committed;
  const marks = [
    ...moveMarks(game.lastMove),
    ...checkMarks(game, placement),
    ...troubleMarks(debug?.actors ?? [], session.paused.value),
  ];
  return { placement, refusal, marks, held: debug?.held };
}

/** A move that has been begun. It is void once the position or the mode has changed. */
interface Gesture {
  version: bigint;
  from: string;
  /** Set while a promotion waits for its piece. */
  to?: string;
}

export function Table({ session, game, flipped }: { session: Session; game: Game; flipped: boolean }) {
  const begun = useSignal<Gesture | undefined>(undefined);
  const lifted = useSignal<string | undefined>(undefined);
  const mode = modeOf(session);
  useLayoutEffect(() => drop, [mode]); // a later effect could drop the new mode's first touch
  const gesture = mode === "playing" && begun.value?.version === game.version ? begun.value : undefined;
  const shown = scene(session, game);
  const { placement } = shown;
  const legal = session.legal.value;
  const { squares } = session.api;
  const debugging = param("tab") === "debugger";

  function drop() {
    begun.value = undefined;
  }
  // An illegal move is sent all the same: the refusal is the lesson.
  const move = (from: string, to: string) => {
    drop();
    const meant = movesBetween(legal, from, to);
    // A piece that has just been put on a lab board may not be drawn yet, so there the square itself decides.
    if (!game.lab && !placement.has(from)) return;
    if (game.lab)
      void session.change(
        (ids, options) => squares.moveTo({ ...ids, fromSquare: from, toSquare: to }, options),
        from + to,
      );
    else if (promotes(placement.get(from), from, to) && (meant.length > 0 || legal.length === 0))
      begun.value = { version: game.version, from, to };
    else void session.move(meant[0]?.san ?? from + to);
  };
  const select = (square: string) => {
    const from = gesture?.to ? undefined : gesture?.from;
    const [held, there] = [from && placement.get(from), placement.get(square)];
    const ownPiece = held && there && colorOf(held) === colorOf(there);
    if (from && held && from !== square && (!ownPiece || movesBetween(legal, from, square).length > 0))
      return move(from, square);
    begun.value = there && from !== square ? { version: game.version, from: square } : undefined;
  };
  const crash = (actor: string) => {
    play(session);
    injectFault(session, actor, Fault.CRASH);
  };
  const touch: Record<Mode, (square: string) => void> = {
    playing: select,
    watching() {},
    past: () => session.player.goLive(),
    inspecting: inspect,
    crashing: crash,
    placing(square) {
      const order = replaceWith(square, session.tool.value?.piece ?? "");
      void session.change((ids, options) => squares.replace({ ...ids, ...order }, options));
    },
  };
  const movable = dragMoves(session);
  const dropOn = (from: string, to: string) => {
    if (movable) move(from, to);
    else if (mode === "past") session.player.goLive();
  };
  // Messages that are still in the air would have the viewer pick from an earlier position.
  const catchUp = () => {
    if (movable && !session.player.atRest.value) session.player.goLive();
  };

  const from = lifted.value ?? gesture?.from;
  const marks: Mark[] = [...shown.marks, ...(from ? targetMarks(from, targetsOf(legal, from), placement) : [])];
  if (mode === "inspecting" || debugging) marks.push({ square: param("actor"), kind: "inspected" });
  return (
    <Stage
      {...shown}
      player={session.player}
      flipped={flipped}
      marks={marks}
      lifted={lifted.value}
      refusal={from ? undefined : shown.refusal}
    >
      <Touch
        placement={placement}
        flipped={flipped}
        offstage={["coordinator", "supervisor"]}
        onPress={catchUp}
        onChoose={touch[mode]}
        onLift={(square) => {
          lifted.value = square;
        }}
        movable={movable}
        onDrop={dropOn}
        onInspect={(actor) => (mode === "crashing" && actor === "coordinator" ? crash(actor) : inspect(actor))}
      />
      {gesture?.to && (
        <Promotion
          square={gesture.to}
          onChoose={(letter) => {
            drop();
            if (letter) void session.move(gesture.from + gesture.to + letter);
          }}
        />
      )}
    </Stage>
  );
}
