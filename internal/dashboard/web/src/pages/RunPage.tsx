// A run on a page of its own: a "What if?", a link from the command line, or a user's program.
import { useRun } from "../run/address";
import { breakOf } from "../run/branches";
import { takesMoves } from "../run/Moves";
import { RunView } from "../run/RunView";
import type { Run } from "../run/run";

/** A scene's title tells what its script does, which another branch may not do. */
function titleOf(run: Run): string {
  const branch = run.branch.value;
  const offScript = new URLSearchParams(run.start.value).has("scene") && branch !== run.branches.value[0];
  if (breakOf(branch, run.reached.value) !== undefined) return "A bad run";
  return offScript ? "Another run" : branch.title || "A run";
}

export function RunPage() {
  const run = useRun("");
  const { subtitle } = run.branch.value;
  return (
    <main class="run">
      <RunView run={run}>
        <header>
          <h1>{titleOf(run)}</h1>
          {takesMoves(run) && <small>A copy of the position. Nothing here changes a game.</small>}
          {subtitle && <small>{subtitle}</small>}
        </header>
      </RunView>
    </main>
  );
}
