// What a run is called. A scene's title tells what its script does, which another branch may not do.
import { breakOf } from "./branches";
import type { Run } from "./run";

export const isOffScript = (run: Run) =>
  new URLSearchParams(run.start.value).has("scene") && run.branch.value !== run.branches.value[0];

export function titleOf(run: Run): string {
  if (breakOf(run.branch.value, run.reached.value) !== undefined) return "A bad run";
  return isOffScript(run) ? "Another run" : run.branch.value.title || "A run";
}
