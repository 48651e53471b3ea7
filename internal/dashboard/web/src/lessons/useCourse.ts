import { signal, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { failureOf } from "../api/errors";
import { sentence } from "../trace/narrate";
import { type Course, fetchCourse } from "./course";

const course = signal<Course | undefined>(undefined);

/** Fetches the course, once for all the pages that use this. */
export function useCourse(): { course?: Course; problem: string; retry(): void } {
  const problem = useSignal("");
  const load = async () => {
    problem.value = "";
    try {
      course.value ??= await fetchCourse();
    } catch (error) {
      problem.value = sentence(failureOf(error).message);
    }
  };
  useEffect(() => void load(), []);
  return { course: course.value, problem: problem.value, retry: load };
}
