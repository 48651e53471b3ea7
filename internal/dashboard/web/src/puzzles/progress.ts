// What the learner has done in each puzzle. It is kept in the browser, and nowhere else.
import { signal } from "@preact/signals";

export interface Progress {
  /** The length of the shortest run with which they broke the check themselves, and the query of its link. */
  steps?: number;
  query?: string;
  par?: number;
  /** How many hints they have read. */
  hints?: number;
  /** Whether they have looked at the search's run. */
  sawAnswer?: boolean;
  mended?: boolean;
}

/** Each puzzle has a key of its own, so that a tab never writes over another tab's puzzle. */
const keyOf = (puzzle: string) => `boardd.puzzle.${puzzle}`;

/** What the browser has refused to store. It lasts as long as the page. */
const unsaved = new Map<string, Progress>();

/** Counts the changes, in this tab or another, so that whatever shows progress is drawn again. */
const changes = signal(0);
globalThis.addEventListener?.("storage", () => changes.value++);

const countOf = (value: unknown) => (Number.isSafeInteger(value) && Number(value) > 0 ? Number(value) : undefined);

function load(puzzle: string): Progress {
  try {
    const { steps, query, par, hints, sawAnswer, mended } = JSON.parse(localStorage.getItem(keyOf(puzzle)) ?? "{}");
    return {
      steps: countOf(steps),
      query: typeof query === "string" ? query : undefined,
      par: countOf(par),
      hints: countOf(hints),
      sawAnswer: sawAnswer === true,
      mended: mended === true,
    };
  } catch {
    return {}; // There is no storage, or it holds something else.
  }
}

export function progressOf(puzzle: string): Progress {
  void changes.value;
  return unsaved.get(puzzle) ?? load(puzzle);
}

/** Adds to what is stored at this moment, which another tab may have changed. */
export function record(puzzle: string, news: Progress) {
  const progress = { ...progressOf(puzzle), ...news };
  try {
    localStorage.setItem(keyOf(puzzle), JSON.stringify(progress));
    unsaved.delete(puzzle);
  } catch {
    unsaved.set(puzzle, progress);
  }
  changes.value++;
}

/** Keeps a solution, unless the learner has a shorter one. */
export function recordSolution(puzzle: string, steps: number, query: string) {
  const best = progressOf(puzzle).steps ?? steps;
  if (steps <= best) record(puzzle, { steps, query });
}
