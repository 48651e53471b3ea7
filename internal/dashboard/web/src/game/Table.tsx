// The stage as a board to play on: which position it shows, and what a gesture means.
import { useSignal } from "@preact/signals";
import { movesBetween, targetsOf } from "../chess/moves";
import { colorOf, pieceName, pieceOf, readPlacement } from "../chess/placement";
import type { Game, Move } from "../gen/boardd/v1/game_pb";
import { replaceWith } from "../panels/SendForm";
import type { Mark } from "../stage/Board";
import { PieceIcon } from "../stage/Piece";
import { Stage } from "../stage/Stage";
import { Touch } from "../stage/Touch";
import { param, setParams } from "../state/route";
import type { Session } from "../state/session";
import { IconButton } from "../ui/Icon";
import { viewedPly } from "./MoveList";
import { checkMarks, moveMarks, targetMarks, troubleMarks } from "./marks";
import { brush } from "./Palette";

/** The position to draw: an earlier ply, a moment of an operation, or the present. */
function scene(session: Session, game: Game) {
  const { player } = session;
  const debug = session.debug.value;
  const ply = viewedPly(session);
  if (ply !== undefined) {
    const { fens, moves } = session.score.value;
    return { placement: readPlacement(fens[ply] ?? ""), marks: moveMarks(moves[ply - 1]) };
  }
  const committed = readPlacement(game.fen);
  const live = player.mode.value === "live";
  const refusal = player.current.value?.operation.refusal;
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

function Promotion({ moves, onChoose }: { moves: Move[]; onChoose(move?: Move): void }) {
  return (
    <div
      class="promotion card"
      role="dialog"
      aria-label="Promote to"
      onKeyDown={(event) => event.key === "Escape" && onChoose()}
    >
      {moves
        .toSorted((a, b) => b.promotion - a.promotion)
        .map((move, i) => {
          const piece = pieceOf({ kind: move.promotion, color: move.color });
          return (
            <button
              key={piece}
              type="button"
              aria-label={pieceName(piece)}
              ref={i === 0 ? focus : undefined}
              onClick={() => onChoose(move)}
            >
              <PieceIcon piece={piece} />
            </button>
          );
        })}
      <IconButton icon="close" label="Cancel" onClick={() => onChoose()} />
    </div>
  );
}

const focus = (element: HTMLElement | null) => element?.focus();

export function Table({ session, game, flipped }: { session: Session; game: Game; flipped: boolean }) {
  const selected = useSignal<string | undefined>(undefined);
  const lifted = useSignal<string | undefined>(undefined);
  const promotions = useSignal<Move[]>([]);
  const shown = scene(session, game);
  const { placement } = shown;
  const legal = session.legal.value;
  const tab = param("tab");

  const inspect = (actor: string) => {
    if (actor === "supervisor") setParams({ tab: "tree" });
    else setParams({ actor, tab: tab === "debugger" ? tab : "actor" });
  };

  // An illegal move is sent all the same: the refusal is the lesson.
  const play = (from: string, to: string) => {
    selected.value = undefined;
    const meant = movesBetween(legal, from, to);
    if (meant.length > 1) promotions.value = meant;
    else void session.move(meant[0]?.san ?? from + to);
  };

  const choose = (square: string) => {
    const from = selected.value;
    const [held, there] = [from && placement.get(from), placement.get(square)];
    const paint = brush.value;
    if (game.lab && paint !== undefined) {
      void session.change((ids, options) =>
        session.api.squares.replace({ ...ids, ...replaceWith(square, paint) }, options),
      );
      return;
    }
    const ownPiece = held && there && colorOf(held) === colorOf(there);
    if (from && held && from !== square && (!ownPiece || movesBetween(legal, from, square).length > 0))
      return play(from, square);
    selected.value = there && from !== square ? square : undefined;
    if (!selected.value || tab === "actor" || tab === "debugger") inspect(square);
  };

  // Moves are made in the present, so a touch brings the board there.
  const catchUp = () => {
    setParams({ ply: undefined });
    if (!session.player.atRest.value) session.player.goLive();
  };

  const from = lifted.value ?? selected.value;
  const marks: Mark[] = [...shown.marks, ...(from ? targetMarks(from, targetsOf(legal, from), placement) : [])];
  if (tab === "actor" || tab === "debugger") marks.push({ square: param("actor"), kind: "inspected" });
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
        onChoose={choose}
        onLift={(square) => {
          lifted.value = square;
        }}
        onDrop={play}
        onInspect={inspect}
      />
      {promotions.value.length > 0 && (
        <Promotion
          moves={promotions.value}
          onChoose={(move) => {
            promotions.value = [];
            if (move) void session.move(move.san);
          }}
        />
      )}
    </Stage>
  );
}
