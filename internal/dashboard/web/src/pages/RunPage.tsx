// A run on a page of its own: a "What if?", a link from the command line, or a user's program.
import { useRun } from "../run/address";
import { takesMoves } from "../run/Moves";
import { Position } from "../run/Position";
import { RunView } from "../run/RunView";
import { titleOf } from "../run/title";
import { host } from "../state/host";

const START_POSITION = "fen=";

export function RunPage() {
  const run = useRun(host === "workbench" ? "" : START_POSITION);
  const { subtitle } = run.branch.value;
  return (
    <main class="run">
      <RunView run={run}>
        <header>
          <h1>{titleOf(run)}</h1>
          {takesMoves(run) &&
            (host === "site" ? (
              <Position run={run} />
            ) : (
              <small>A copy of the position. Nothing here changes a game.</small>
            ))}
          {subtitle && <small>{subtitle}</small>}
        </header>
      </RunView>
    </main>
  );
}
