// The course as it is served: the pages of docs/lessons, and the names of their scenes.
import { readFile } from "../api/files";
import { fetchJson } from "../api/plain";
import { host } from "../state/host";

export interface Scene {
  name: string;
  lesson: number;
  title: string;
  safeguard?: string;
  /** Those of a scene of tic-tac-toe. */
  commands?: string[];
}

/** One way to mend a puzzle. Only a search can say whether it works. */
export interface Fix {
  label: string;
  code: string;
  /** Why it works or fails, for after the search. */
  why: string;
}

export interface Puzzle {
  name: string;
  title: string;
  level: "easy" | "medium" | "hard";
  /** The lesson that teaches it. */
  lesson: number;
  story: string;
  /** The flawed function that its actors run. */
  code: string;
  /** The name of the check to break. */
  check: string;
  /** The most that a run may have. */
  faults: number;
  hints: string[];
  fixes: Fix[];
  /** What to remember, for after the mending. */
  moral: string;
}

/** One that a scene of one's own can turn off. */
export interface Safeguard {
  name: string;
  title: string;
}

export interface Course {
  pages: Record<string, string>;
  scenes: Scene[];
  puzzles: Puzzle[];
  safeguards: Safeguard[];
}

export const fetchCourse = (): Promise<Course> =>
  host === "site" ? readFile("course.js") : fetchJson("lessons/course");
