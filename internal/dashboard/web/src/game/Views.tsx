// The tabs beside a game.
import type { ComponentChildren } from "preact";
import { isSquare } from "../chess/placement";
import type { DebugState } from "../gen/boardd/v1/debugger_pb";
import { Actor } from "../panels/Actor";
import { Log } from "../panels/Log";
import { Mirror } from "../panels/Mirror";
import { Operations } from "../panels/Operations";
import { Tabs } from "../panels/Tabs";
import { Traffic } from "../panels/Traffic";
import type { Session } from "../state/session";
import { NeedsAdmin } from "../ui/TokenForm";
import { Debugging } from "./Debugging";
import { SendForm } from "./SendForm";
import { useSubject } from "./subject";
import { Tree } from "./Tree";

export function Views({ session }: { session: Session }) {
  const subject = useSubject(session);
  const { player, chosen } = subject;
  const state = session.debug.value;
  /** Draws a view from the debugger's state, or says why there is none. */
  const debugged = (what: string, view?: (state: DebugState) => ComponentChildren) => {
    if (state) return view?.(state);
    return session.link.value === "live" && <NeedsAdmin what={what} crowded={session.crowded.value} />;
  };
  return (
    <Tabs
      tabs={{
        Sequence: () => <Operations player={player} name={session.gameId} />,
        Log: () => <Log player={player} />,
        Actor: () => (
          <Actor subject={subject}>
            {debugged("Looking inside an actor")}
            {isSquare(chosen) && <SendForm key={chosen} session={session} square={chosen} />}
          </Actor>
        ),
        Debugger: () =>
          debugged("The debugger", (state) => <Debugging session={session} state={state} subject={subject} />),
        Tree: () => debugged("The supervision tree", (state) => <Tree state={state} />),
        Traffic: () => <Traffic player={player} />,
        Mirror: () => debugged("The mirror", () => <Mirror subject={subject} />),
      }}
    />
  );
}
