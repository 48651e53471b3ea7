// A run on a page of its own: a "What if?", a link from the command line, or a user's program.
import { useRun } from "../run/address";
import { takesMoves } from "../run/Moves";
import { RunView } from "../run/RunView";

export function RunPage() {
  const run = useRun("");
  const start = new URLSearchParams(run.start.value);
  return (
    <main class="run">
      <RunView run={run}>
        <header>
          <h1>{run.branch.value.title || "A run"}</h1>
          {takesMoves(run) && <small>A copy of the position. Nothing here changes a game.</small>}
          {start.has("scene") && start.get("break") === "1" && <small>The scene's safeguard is turned off.</small>}
        </header>
      </RunView>
    </main>
  );
}
