// When a run solves an exercise, and the link that shows it.
import { breakOf } from "../run/branches";
import type { Run } from "../run/run";

/** The step at which the branch on show breaks a check, if the viewer has got there. */
export const solvedAt = (run: Run) => breakOf(run.branch.value, run.reached.value);

/** Whether the step on show is that one, or a later one. */
export const showsSolution = (run: Run) => run.at.value >= (solvedAt(run) ?? Number.POSITIVE_INFINITY);

/** It names every decision up to a step, so that whoever marks it can read the whole run. */
export function solutionQuery(run: Run, at: number): string {
  const decisions = run.branch.value.decisions.slice(0, at).join();
  return String(new URLSearchParams({ do: decisions, at: String(at) })).replaceAll("%2C", ",");
}

export const puzzleLink = (name: string, query = "") => `#/puzzle/${name}${query && `?${query}`}`;

export const wholeLink = (fragment: string) => new URL(fragment, location.href).href;
