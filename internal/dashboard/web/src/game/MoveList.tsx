// The moves played, and stepping through them. Looking back changes nothing on the server.
import { Color } from "../gen/boardd/v1/game_pb";
import { param, setParams } from "../state/route";
import type { Session } from "../state/session";
import { useFollowCurrent } from "../ui/hooks";
import { IconButton } from "../ui/Icon";

/** The earlier ply that the URL asks for, if any. */
export function viewedPly(session: Session): number | undefined {
  const ply = Number.parseInt(param("ply"), 10);
  return ply >= 0 && ply < session.score.value.moves.length ? ply : undefined;
}

export function MoveList({ session, lab, onFlip }: { session: Session; lab: boolean; onFlip(): void }) {
  const { moves, fens } = session.score.value;
  const ply = viewedPly(session) ?? moves.length;
  const list = useFollowCurrent<HTMLDivElement>(ply);
  const view = (to: number) => {
    session.player.goLive();
    setParams({ ply: to < moves.length ? String(to) : undefined });
  };
  const first = Number(fens[0]?.split(" ")[5] ?? 1);
  const offset = moves[0]?.color === Color.BLACK ? 1 : 0;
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
            </button>
          );
        })}
      </div>
      <div class="row tight even">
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
