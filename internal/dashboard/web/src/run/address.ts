// Keeps a run's place in the URL, so that a link opens the same step.
import { effect, untracked } from "@preact/signals";
import { useLayoutEffect, useMemo } from "preact/hooks";
import { coalesce } from "../api/patience";
import { param, setParams, WRITE_GAP_MS } from "../state/route";
import { type Place, Run } from "./run";
import { workbench } from "./workbench";

/** The parameters that leave a run's place out of the address. */
export const NO_PLACE = { start: undefined, do: undefined, at: undefined };

function readPlace(start: string): Place {
  const decisions = param("do").split(",").filter(Boolean);
  const at = Number.parseInt(param("at"), 10);
  return { start, decisions, at: Number.isNaN(at) ? decisions.length : at };
}

function writePlace({ start, decisions, at }: Place, home: string) {
  setParams({
    start: start === home ? undefined : start,
    do: decisions.join(),
    at: at > 0 || decisions.length > 0 ? String(at) : undefined,
  });
}

/** Opens the run that the address names, or else the one that starts at home. An exercise always starts at home. */
export function useRun(home: string, { isExercise = false } = {}): Run {
  const run = useMemo(() => new Run(workbench, isExercise), []);
  useLayoutEffect(() => {
    void run.open(readPlace(isExercise ? home : param("start") || home));
    const write = coalesce(async () => {
      if (!run.closed.aborted) writePlace(run.place.value, home);
    }, WRITE_GAP_MS);
    const stop = effect(() => {
      if (run.branches.value.length > 0 && run.place.value) untracked(write);
    });
    return () => {
      stop();
      run.close();
    };
  }, []);
  return run;
}
