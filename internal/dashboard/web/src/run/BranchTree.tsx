// The run's branches as a tree. Each is a line from the step where it forks to its end.
import { useFollowCurrent } from "../ui/hooks";
import { type Branch, breakOf, treeOf } from "./branches";
import { decisionText, faultsIn } from "./decisions";
import type { Run } from "./run";

const isBad = (branch: Branch) => breakOf(branch, branch.reached) !== undefined;

/** A branch is named by its first fault, since what else sets it apart may be harmless. */
function labelOf({ steps }: Branch, fork: number): string {
  const at = faultsIn(steps).find((fault) => fault > fork) ?? fork + 1;
  return `${at}: ${decisionText(steps, at) || "stopped"}`;
}

export function BranchTree({ run }: { run: Run }) {
  const [branches, current, at] = [run.branches.value, run.branch.value, run.at.value];
  const list = useFollowCurrent<HTMLDivElement>(current);
  const longest = Math.max(1, ...branches.map(({ decisions }) => decisions.length));
  const along = (step: number) => `${(100 * step) / longest}%`;
  const rows = treeOf(branches);
  // A step before the fork lies on an ancestor's line.
  let marked = rows.findIndex(({ branch }) => branch === current);
  for (let row = rows[marked]; row?.rise && at < row.fork; row = rows[marked]) marked -= row.rise;
  return (
    <div class="branches scroll" ref={list}>
      {rows.map(({ branch, fork, rise }, i) => {
        const label = rise === 0 ? "First run" : labelOf(branch, fork);
        return (
          <button
            key={branches.indexOf(branch)}
            type="button"
            class={isBad(branch) ? "trouble" : "question"}
            title={label}
            aria-current={branch === current}
            onClick={() => run.go(branch === current ? at : branch.left, branch)}
          >
            <span class="fork">
              {isBad(branch) && "✕ "}
              {label}
            </span>
            <span class="lane">
              <i style={{ left: along(fork), width: along(branch.decisions.length - fork), "--rise": String(rise) }} />
              {i === marked && <b style={{ left: along(at) }} />}
            </span>
          </button>
        );
      })}
    </div>
  );
}
