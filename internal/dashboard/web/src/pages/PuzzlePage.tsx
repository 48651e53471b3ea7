// The list of puzzles, or one of them.

import { useCourse } from "../lessons/useCourse";
import { Attempt } from "../puzzles/Attempt";
import { PuzzleList } from "../puzzles/PuzzleList";
import { Button } from "../ui/fields";

export function PuzzlePage({ name }: { name: string }) {
  const { course, problem, retry } = useCourse();
  const puzzles = course?.puzzles ?? [];
  const place = puzzles.findIndex((puzzle) => puzzle.name === name);
  const puzzle = puzzles[place];
  if (course && !name) return <PuzzleList puzzles={puzzles} />;
  if (puzzle) return <Attempt puzzle={puzzle} next={puzzles[place + 1]} />;
  return (
    <main class="narrow card empty">
      <h1>{course ? "There is no such puzzle" : problem || "Loading…"}</h1>
      {course && <a href="#/puzzle">All puzzles</a>}
      {problem && <Button onClick={retry}>Try again</Button>}
    </main>
  );
}
