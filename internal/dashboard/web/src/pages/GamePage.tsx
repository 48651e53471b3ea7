// One game: its scoresheet, its stage and the views of its actors.
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { isDenied } from "../api/errors";
import { pliesText } from "../chess/status";
import { ModeBar } from "../game/ModeBar";
import { viewedPly } from "../game/mode";
import { Scoresheet } from "../game/Scoresheet";
import { Table } from "../game/Table";
import type { DebugState } from "../gen/boardd/v1/debugger_pb";
import { Color, Status } from "../gen/boardd/v1/game_pb";
import { Debugger } from "../panels/Debugger";
import { Inspector } from "../panels/Inspector";
import { Log } from "../panels/Log";
import { Mirror } from "../panels/Mirror";
import { Sequence } from "../panels/Sequence";
import { Tabs } from "../panels/Tabs";
import { Traffic } from "../panels/Traffic";
import { Tree } from "../panels/Tree";
import { Caption } from "../stage/Caption";
import { Transport } from "../stage/Transport";
import { DEMO_ID, playDemo } from "../state/demo";
import { follow } from "../state/follow";
import { param } from "../state/route";
import { Session } from "../state/session";
import { narrate, sentence } from "../trace/narrate";
import { beatsOf } from "../trace/recording";
import { NeedsAdmin, TokenForm } from "../ui/TokenForm";

function hint(session: Session): string {
  const ply = viewedPly(session);
  if (ply !== undefined) return `The position after ${pliesText(ply)}.`;
  if (session.player.mode.value !== "live") return "The end of this operation. Step back through it, or go live.";
  const next = beatsOf(session.debug.value?.held.slice(0, 1) ?? [])[0];
  if (next) return `Paused. Next: ${narrate(next)}`;
  if (session.paused.value) return "The game is paused. Each message waits in the debugger until you let it go.";
  if (session.game.value?.status !== Status.ONGOING) return "The game is over. Click a move to see its position.";
  if (session.game.value.locked) return "The game is locked. Click a move to see its position.";
  if (session.watching.value && !session.attached.value) return "Moves appear as they are played.";
  if (session.watching.value) return "Each move appears with its messages.";
  if (session.crowded.value)
    return "The server has no room to trace this game. You see the messages of your own moves.";
  if (!session.attached.value)
    return "You see the messages of your own moves. Seeing all of them needs the admin token.";
  return "Move a piece to see the squares talk, or try an illegal move.";
}

function Hint({ session }: { session: Session }) {
  const waiting = session.paused.value && session.player.mode.value === "live"; // which matters more than an old refusal
  return (
    <Caption player={session.player} refusal={waiting ? undefined : session.refusal.value}>
      {hint(session)}
    </Caption>
  );
}

/** Draws a view from the debugger's state, or says why there is none. */
function Debugged({
  session,
  what,
  view,
}: {
  session: Session;
  what: string;
  view(state: DebugState): ComponentChildren;
}) {
  const state = session.debug.value;
  if (state) return <>{view(state)}</>;
  return session.link.value === "live" ? <NeedsAdmin what={what} crowded={session.crowded.value} /> : null;
}

function Views({ session }: { session: Session }) {
  const { player } = session;
  return (
    <Tabs
      tabs={{
        Sequence: () => <Sequence player={player} name={session.gameId} />,
        Log: () => <Log player={player} />,
        Actor: () => <Inspector session={session} />,
        Debugger: () => (
          <Debugged
            session={session}
            what="The debugger"
            view={(state) => <Debugger session={session} state={state} />}
          />
        ),
        Tree: () => <Debugged session={session} what="The supervision tree" view={(state) => <Tree state={state} />} />,
        Traffic: () => <Traffic player={player} />,
        Mirror: () => (
          <Debugged session={session} what="The mirror" view={(state) => <Mirror session={session} state={state} />} />
        ),
      }}
    />
  );
}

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
    return (
      <main class="narrow card empty">
        <h1>{barred ? "This game cannot be shown" : lost ? "Reconnecting…" : "Connecting…"}</h1>
        {barred && <p>{sentence(barred.message)}</p>}
        {barred && isDenied(barred) && <TokenForm />}
        <a href="#/">All games</a>
      </main>
    );
  }
  const flipped = param("side") ? param("side") === "black" : session.seat.value === Color.BLACK;
  return (
    <main class="game" data-link={session.link.value}>
      <section class={session.paused.value ? "theatre paused" : "theatre"}>
        {lost && (
          <p class="banner" role="status">
            The server is away. Reconnecting…
          </p>
        )}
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
