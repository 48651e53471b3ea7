// When a run solves an exercise, and the link that shows it.
import { breakOf } from "../run/branches";
import type { Run } from "../run/run";

/** The step at which the branch on show breaks a check, if the viewer has got there within the faults allowed. */
export function solvedAt(run: Run): number | undefined {
  const branch = run.branch.value;
  const broke = breakOf(branch, run.reached.value);
  if (broke === undefined) return undefined;
  const faults = branch.steps[broke]?.faults ?? 0;
  return faults <= (branch.faultLimit ?? faults) ? broke : undefined;
}

/** Whether the step on show is that one, or a later one. */
export const showsSolution = (run: Run) => run.at.value >= (solvedAt(run) ?? Number.POSITIVE_INFINITY);

/** It names every decision up to a step, so that whoever marks it can read the whole run. */
export function solutionQuery(run: Run, at: number): string {
  const decisions = run.branch.value.decisions.slice(0, at).join();
  return String(new URLSearchParams({ do: decisions, at: String(at) })).replaceAll("%2C", ",");
}

export const puzzleLink = (name: string, query = "") => `#/puzzle/${name}${query && `?${query}`}`;

export const wholeLink = (fragment: string) => new URL(fragment, location.href).href;
