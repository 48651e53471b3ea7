// A run on a page of its own: a "What if?", a link from the command line, or a user's program.
import { useRun } from "../run/address";
import { takesMoves } from "../run/Moves";
import { RunView } from "../run/RunView";
import { titleOf } from "../run/title";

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
