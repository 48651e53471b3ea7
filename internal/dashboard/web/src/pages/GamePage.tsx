// One game: its scoresheet, its stage and the views of its actors.

import { useEffect, useMemo } from "preact/hooks";
import { isDenied } from "../api/errors";
import { Hint } from "../game/Hint";
import { ModeBar } from "../game/ModeBar";
import { Scoresheet } from "../game/Scoresheet";
import { Table } from "../game/Table";
import { Views } from "../game/Views";
import { Color } from "../gen/boardd/v1/game_pb";
import { Transport } from "../stage/Transport";
import { DEMO_ID, playDemo } from "../state/demo";
import { follow } from "../state/follow";
import { param } from "../state/route";
import { Session } from "../state/session";
import { whySeatIsLost } from "../state/tokens";
import { sentence } from "../trace/narrate";
import { TokenForm } from "../ui/TokenForm";

export function GamePage({ gameId }: { gameId: string }) {
  const session = useMemo(() => new Session(gameId), [gameId]);
  useEffect(() => {
    follow(session);
    if (gameId === DEMO_ID) void playDemo(session);
    return () => session.close();
  }, [session]);

  const game = session.game.value;
  const barred = session.barred.value;
  const lost = session.link.value === "lost";
  if (barred || !game) {
    const seatLost = barred && isDenied(barred) ? whySeatIsLost(gameId) : undefined;
    return (
      <main class="narrow card empty">
        <h1>{barred ? "This game cannot be shown" : lost ? "Reconnecting…" : "Connecting…"}</h1>
        {barred && <p>{seatLost ?? sentence(barred.message)}</p>}
        {barred && isDenied(barred) && <TokenForm />}
        <a href="#/">All games</a>
      </main>
    );
  }
  const flipped = param("side") ? param("side") === "black" : session.seat.value === Color.BLACK;
  return (
    <main class="game" data-link={session.link.value}>
      <section class={session.paused.value ? "theatre paused" : "theatre"}>
        <Table session={session} game={game} flipped={flipped} />
        <ModeBar session={session} />
        <Hint session={session} />
        <Transport player={session.player} live />
      </section>
      <Scoresheet session={session} game={game} flipped={flipped} />
      <Views session={session} />
    </main>
  );
}
