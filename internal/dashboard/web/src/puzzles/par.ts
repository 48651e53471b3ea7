// Par is the length of the shortest run that breaks a puzzle's check. A search finds it while the learner reads.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import type { Puzzle } from "../lessons/course";
import { workbench } from "../run/workbench";
import { useLeaving } from "../ui/hooks";
import { record } from "./progress";

export interface Par {
  /** Unset until the search has found it. */
  run?: readonly string[];
  /** Set if the search has ended without it. */
  retry?(): void;
}

/** The runs found since the page was loaded, by puzzle. */
const found = new Map<string, readonly string[]>();

export const startOf = ({ name }: Puzzle, fix?: string) =>
  String(new URLSearchParams({ puzzle: name, ...(fix && { fix }) }));

/** The search waits until it is due, so that it does not hold up the opening of the learner's own run. */
export function usePar(puzzle: Puzzle, due: boolean): Par {
  const par = useSignal<Par>({ run: found.get(puzzle.name) });
  const leaving = useLeaving();
  const search = async () => {
    par.value = {};
    const finding = await workbench.search(startOf(puzzle), puzzle.faults, leaving).catch(() => undefined);
    const run = finding?.run;
    par.value = run ? { run } : { retry: search };
    if (!run) return;
    found.set(puzzle.name, run);
    record(puzzle.name, { par: run.length });
  };
  useEffect(() => {
    if (due && !par.value.run) void search();
  }, [due]);
  return par.value;
}
