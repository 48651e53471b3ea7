// A teacher's scene. Anyone can write its link, so its title and its question are only ever plain text.

import { useCourse } from "../lessons/useCourse";
import { useRun } from "../run/address";
import { counted } from "../run/wording";
import { Copyable } from "../ui/fields";
import { Exercise } from "./Exercise";
import { sceneLink, startOfScene } from "./scene";
import { solutionQuery, solvedAt, wholeLink } from "./solution";

function Rules({ task, faultLimit }: { task: URLSearchParams; faultLimit?: number }) {
  const { safeguards = [], scenes = [] } = useCourse().course ?? {};
  const [broken, kinds] = [task.get("break"), task.getAll("allow")];
  const lessonScene = scenes.find(({ name }) => name === task.get("scene"));
  const off = lessonScene
    ? broken === "1" && lessonScene.safeguard
    : safeguards.find(({ name }) => name === broken)?.title;
  const most = faultLimit === undefined ? "Any number" : `Up to ${faultLimit}`;
  const rules = {
    Moves: !task.has("scene") && task.getAll("move").join(", "),
    "Faults allowed":
      faultLimit === 0 ? "None" : `${most}${kinds.length > 0 ? `: ${kinds.join(", ")}` : ", of any kind"}`,
    "Safeguard that is off": off || (!broken && "None"),
  };
  return (
    <dl class="rules">
      {Object.entries(rules).map(
        ([term, rule]) =>
          rule && (
            <div key={term}>
              <dt>{term}</dt>
              <dd>{rule}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function TeacherScene({ task, hasDecisions }: { task: URLSearchParams; hasDecisions: boolean }) {
  const run = useRun(startOfScene(task), { isExercise: true });
  const steps = solvedAt(run);
  const text = (
    <>
      <h1 dir="auto">{task.get("title") || "A scene"}</h1>
      {task.get("question") && (
        <p class="asked" dir="auto">
          {task.get("question")}
        </p>
      )}
      {run.branches.value.length > 0 && <Rules task={task} faultLimit={run.branch.value.faultLimit} />}
      <p class="remember goal">
        You are the network: you choose what happens to each message. If a check breaks, you get a link to hand in.
      </p>
    </>
  );
  const result = steps !== undefined && (
    <>
      <header>
        <h2>Broken in {counted(steps, "step")}</h2>
      </header>
      <Copyable label="Link to hand in" text={wholeLink(`${sceneLink(task)}&${solutionQuery(run, steps)}`)} />
      <p class="muted">It opens this run at the step that breaks the check. To try another run, go back some steps.</p>
    </>
  );
  return <Exercise run={run} restart={hasDecisions ? sceneLink(task) : undefined} task={text} result={result} />;
}
