// The search that judges a fix, and the bad run with which it may answer.
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { coalesce } from "../api/patience";
import type { Puzzle } from "../lessons/course";
import { Run } from "../run/run";
import { type Finding, workbench } from "../run/workbench";
import { param, setParams, WRITE_GAP_MS } from "../state/route";
import { startOf } from "./par";

/** A fix is named by its place in the puzzle's list. */
export const letterOf = (place: number) => String.fromCharCode("a".charCodeAt(0) + place);

export const isProof = (finding?: Finding) => Boolean(finding?.holds && finding.complete);

export interface Trial {
  letter: string;
  /** A run of the program with the fix. It holds the search and its finding. */
  run: Run;
  search(): Promise<void>;
  hasBadRun: boolean;
  /** Whether the bad run has the stage. */
  onStage: boolean;
}

/**
 * Searches a puzzle with a fix, if one is given. While a bad run has the stage,
 * its step is in the address as "bad", so that a reload comes back to it.
 */
export function useTrial(puzzle: Puzzle, letter: string | undefined) {
  const run = useMemo(() => new Run(workbench, true), [letter]);
  const watching = useSignal(param("bad") !== "");
  const search = async () => {
    const wanted = Number.parseInt(param("bad"), 10);
    if (run.branches.value.length === 0) await run.open({ start: startOf(puzzle, letter), decisions: [], at: 0 });
    if (run.closed.aborted || run.branches.value.length === 0) return;
    await run.search(puzzle.faults);
    if (wanted >= 0) run.go(wanted);
  };
  useLayoutEffect(() => {
    if (letter) void search();
    return () => run.close();
  }, [run]);

  const hasBadRun = run.finding.value?.run !== undefined && !run.searching.value && !run.trouble.value;
  const onStage = hasBadRun && watching.value;
  const step = useRef<string | undefined>(undefined);
  const write = useMemo(
    () =>
      coalesce(async () => {
        if (!run.closed.aborted) setParams({ bad: step.current });
      }, WRITE_GAP_MS),
    [run],
  );
  useLayoutEffect(() => {
    step.current = onStage ? String(run.at.value) : undefined;
    if (hasBadRun) write();
  }, [hasBadRun, onStage, run.at.value]);

  const trial: Trial | undefined = letter ? { letter, run, search, hasBadRun, onStage } : undefined;
  const watch = (wanted: boolean) => {
    run.hold();
    watching.value = wanted;
  };
  return { trial, watch };
}
