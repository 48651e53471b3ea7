// The tabs beside a run.
import { Tabs } from "../panels/Tabs";
import { Actor } from "./Actor";
import { Decisions } from "./Decisions";
import { Fold } from "./Fold";
import type { Run } from "./run";
import { Search } from "./Search";
import { Story } from "./Story";

export function Views({ run }: { run: Run }) {
  const { drawing } = run.branch.value;
  return (
    <Tabs
      tabs={{
        Sequence: () => <Story run={run} />,
        Actor: () => <Actor run={run} />,
        Debugger: () => <Decisions run={run} />,
        ...(drawing === "chess" && { Mirror: () => <Fold run={run} /> }),
        Search: () => <Search run={run} />,
      }}
    />
  );
}
