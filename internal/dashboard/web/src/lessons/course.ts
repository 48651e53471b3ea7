// The course as the server sends it: the pages of docs/lessons, and the names of their scenes.
import { fetchJson } from "../api/plain";

export interface Scene {
  name: string;
  lesson: number;
  title: string;
  safeguard?: string;
  /** Those of a scene of tic-tac-toe. */
  commands?: string[];
}

export interface Course {
  pages: Record<string, string>;
  scenes: Scene[];
}

export const fetchCourse = () => fetchJson<Course>("lessons/course");
