// A scene that a link describes, or the form that makes such a link.
import { useLayoutEffect, useMemo } from "preact/hooks";
import { SceneForm } from "../puzzles/SceneForm";
import { readTyped, sceneLink, taskOf, textProblem } from "../puzzles/scene";
import { TeacherScene } from "../puzzles/TeacherScene";
import { route } from "../state/route";

export function ScenePage() {
  const params = useMemo(() => readTyped(location.hash), []);
  // A run rewrites the address at each step. A typed link is first put in the form that this leaves whole.
  const isRegular = useMemo(() => String(params) === String(route.peek().params), []);
  useLayoutEffect(() => {
    if (!isRegular) location.replace(sceneLink(params));
  }, []);
  if (!isRegular) return null;

  const task = taskOf(params);
  if (task.size === 0) return <SceneForm />;
  const problem = textProblem(task);
  if (!problem) return <TeacherScene task={task} hasDecisions={params.has("do")} />;
  return (
    <main class="narrow card empty">
      <h1>This scene cannot be shown</h1>
      <p role="alert">{problem}</p>
      <a href="#/scene">Make a scene</a>
    </main>
  );
}
