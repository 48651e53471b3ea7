// The moves played, and stepping through them. Looking back changes nothing on the server.
import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { coalesce } from "../api/patience";
import { type Note, notesOf } from "../chess/notes";
import { clockText, isImported } from "../chess/status";
import { Color } from "../gen/boardd/v1/game_pb";
import type { Session } from "../state/session";
import { useFollowCurrent } from "../ui/hooks";
import { IconButton } from "../ui/Icon";
import { showMessagesOfViewedPly, viewedPly, viewPly } from "./mode";

/** A game gets its notes only by an import. A later file may change them, so they are read again as it changes. */
function useNotes(session: Session, lab: boolean): (ply: number) => string {
  const notes = useSignal<Note[]>([]);
  const readNotes = useMemo(
    () =>
      coalesce(async () => {
        const request = session.api.games.exportGame({ gameId: session.gameId }, { signal: session.closed });
        const answer = await request.catch(() => {}); // the game can be shown without them
        if (answer) notes.value = notesOf(answer.pgn);
      }, 500),
    [],
  );
  const game = session.game.value;
  const importVersion = game && isImported(game) ? game.version : undefined;
  useEffect(() => {
    if (!lab && game?.ply) readNotes();
  }, [importVersion]);
  const { moves } = session.score.value;
  const left = moves.findIndex(({ san }, i) => san !== notes.value[i + 1]?.san); // where play has left the file's line
  return (ply) => (left < 0 || ply <= left ? (notes.value[ply]?.text ?? "") : "");
}

export function MoveList({ session, lab, onFlip }: { session: Session; lab: boolean; onFlip(): void }) {
  const { moves, fens, clocksMs } = session.score.value;
  const ply = viewedPly(session) ?? moves.length;
  const list = useFollowCurrent<HTMLDivElement>(ply);
  const view = (to: number) => viewPly(session, to);
  useSignalEffect(() => showMessagesOfViewedPly(session));
  const noteAt = useNotes(session, lab);
  const first = Number(fens[0]?.split(" ")[5] ?? 1);
  const offset = moves[0]?.color === Color.BLACK ? 1 : 0;
  // A file may give only some moves a clock. The others get an empty one, so that all are laid out alike.
  const timed = clocksMs.some((ms) => ms !== undefined);
  return (
    <>
      <div class="moves scroll" ref={list}>
        {moves.length === 0 && <p class="muted">No moves yet.</p>}
        {moves.map((move, i) => {
          const white = (i + offset) % 2 === 0;
          return (
            <button
              key={`${i} ${move.uci}`}
              type="button"
              class={lab || white ? undefined : "second"}
              aria-current={i + 1 === ply}
              onClick={() => view(i + 1)}
            >
              {!lab && (white || i === 0) && <small>{first + Math.floor((i + offset) / 2)}</small>}
              {move.san}
              {noteAt(i + 1) && <small title="It has a note">…</small>}
              {timed && <time>{clocksMs[i] !== undefined && clockText(clocksMs[i])}</time>}
            </button>
          );
        })}
      </div>
      {noteAt(ply) && <p class="note scroll">{noteAt(ply)}</p>}
      <div class="row tight even steps">
        <IconButton icon="first" label="Starting position" disabled={ply === 0} onClick={() => view(0)} />
        <IconButton icon="back" label="Previous move" disabled={ply === 0} onClick={() => view(ply - 1)} />
        <IconButton icon="forward" label="Next move" disabled={ply === moves.length} onClick={() => view(ply + 1)} />
        <IconButton
          icon="last"
          label="Present position"
          disabled={ply === moves.length}
          onClick={() => view(moves.length)}
        />
        <IconButton icon="flip" label="Flip the board" onClick={onFlip} />
      </div>
    </>
  );
}
