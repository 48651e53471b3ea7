// One player: their name, and their clock.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { sideName } from "../chess/placement";
import { clockText, timeLeftMs } from "../chess/status";
import { type Clocks, Color, type Game, Status } from "../gen/boardd/v1/game_pb";
import { PieceIcon } from "../stage/Piece";
import type { Session } from "../state/session";
import type { ServerTime } from "../state/time";

const TICK_MS = 100;
const LOW_MS = 20_000;

/** It only shows the time. The server keeps it, and says when a flag falls. */
export function Clock({ clocks, color, time }: { clocks: Clocks; color: Color; time: ServerTime }) {
  const ticks = useSignal(0);
  const running = clocks.running === color;
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => ticks.value++, TICK_MS);
    return () => clearInterval(timer);
  }, [running]);
  void ticks.value; // read, so that each tick draws it again
  const left = timeLeftMs(clocks, color, time.now());
  return (
    <span
      role="timer"
      aria-label={`${sideName(color)}'s clock`}
      class={`clock ${running ? "running" : ""} ${left < LOW_MS ? "low" : ""}`}
    >
      {clockText(left)}
    </span>
  );
}

export function Side({ session, game, color }: { session: Session; game: Game; color: Color }) {
  const white = color === Color.WHITE;
  const own = session.seat.value === color;
  const toMove = game.status === Status.ONGOING && game.turn === color;
  return (
    <div class="side">
      <PieceIcon piece={white ? "K" : "k"} />
      <span class="who">
        <b>{(white ? game.white : game.black) || sideName(color)}</b>
        <small>
          {own && "you"}
          {toMove && <span class="turn">{own && " · "}to move</span>}
        </small>
      </span>
      {game.clocks && <Clock clocks={game.clocks} color={color} time={session.time} />}
    </div>
  );
}
