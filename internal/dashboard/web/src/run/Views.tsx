// The tabs beside a run. An exercise has its choices outside them, and no search.
import { Actor } from "../panels/Actor";
import { Debugger } from "../panels/Debugger";
import { Mirror } from "../panels/Mirror";
import { Sequence } from "../panels/Sequence";
import { Tabs } from "../panels/Tabs";
import { takesMoves } from "./Moves";
import type { Run } from "./run";
import { Search } from "./Search";
import { subjectOf } from "./subject";

export function Views({ run }: { run: Run }) {
  const subject = subjectOf(run);
  const { operations } = run.player.recording.value;
  return (
    <Tabs
      tabs={{
        Sequence: () =>
          operations.some(({ messages }) => messages.length > 0) ? (
            <Sequence player={run.player} operations={operations} numbered />
          ) : (
            <p class="empty">
              Nothing has been delivered yet. {run.atEnd.value && takesMoves(run) ? "Make a move" : "Press Forward"},
              and each message is drawn here.
            </p>
          ),
        Actor: () => <Actor subject={subject} />,
        ...(!run.isExercise && { Debugger: () => <Debugger subject={subject} quiet="No message is on its way." /> }),
        ...(subject.boards && { Mirror: () => <Mirror subject={subject} /> }),
        ...(!run.isExercise && { Search: () => <Search run={run} /> }),
      }}
    />
  );
}
