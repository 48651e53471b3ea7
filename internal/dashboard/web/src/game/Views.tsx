// The tabs beside a game.
import type { ComponentChildren } from "preact";
import type { DebugState } from "../gen/boardd/v1/debugger_pb";
import { Debugger } from "../panels/Debugger";
import { Inspector } from "../panels/Inspector";
import { Log } from "../panels/Log";
import { Mirror } from "../panels/Mirror";
import { Sequence } from "../panels/Sequence";
import { Tabs } from "../panels/Tabs";
import { Traffic } from "../panels/Traffic";
import { Tree } from "../panels/Tree";
import type { Session } from "../state/session";
import { NeedsAdmin } from "../ui/TokenForm";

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

export function Views({ session }: { session: Session }) {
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
