// The run's branches as a tree. Each is a line from the step where it forks to its end.
import { useFollowCurrent } from "../ui/hooks";
import { type Branch, treeOf } from "./branches";
import type { Run } from "./run";

/** Only what the viewer has seen is told. */
const isBad = ({ steps, reached }: Branch) =>
  steps.slice(0, reached + 1).some(({ checks = [] }) => checks.some(({ result }) => result === "broken"));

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
        const label = rise === 0 ? "First run" : `${fork + 1}: ${branch.decisions[fork] ?? "stopped"}`;
        return (
          <button
            key={branches.indexOf(branch)}
            type="button"
            class={isBad(branch) ? "trouble" : "question"}
            title={label}
            aria-current={branch === current}
            onClick={() => run.go(branch.left, branch)}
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
