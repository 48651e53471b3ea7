// A page of the course, beside its scenes.
import { signal, useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { failureOf } from "../api/errors";
import { type Course, fetchCourse, type Scene } from "../lessons/course";
import { Prediction } from "../lessons/Prediction";
import { Prose } from "../lessons/Prose";
import { Theatre } from "../lessons/Theatre";
import { pageName, splitPage } from "../lessons/text";
import { NO_PLACE } from "../run/address";
import { param, setParams, visits } from "../state/route";
import { sentence } from "../trace/narrate";
import { Button } from "../ui/fields";

const course = signal<Course | undefined>(undefined);

function Contents({ pages, open }: { pages: Course["pages"]; open: string }) {
  const lessons = Object.keys(pages).filter((file) => /^\d/.test(file));
  const link = (name: string, label: string, title?: string) => (
    <a key={name} href={`#/lesson/${name}`} title={title} aria-current={name === open ? "page" : undefined}>
      {label}
    </a>
  );
  return (
    <nav class="contents" aria-label="Lessons">
      {link("", "Start")}
      {lessons.map((file) => link(pageName(file), pageName(file), pages[file]?.match(/^# (.*)/)?.[1]))}
      {link("teaching", "Teach")}
    </nav>
  );
}

function Lesson({
  name,
  text,
  scenes,
  pages,
}: {
  name: string;
  text: string;
  scenes: Scene[];
  pages: Course["pages"];
}) {
  const { before, prediction, after } = splitPage(text);
  const take = useSignal({ number: 0, autoplay: false, visit: 0 });
  const seen = useSignal(false);
  const pane = useRef<HTMLElement>(null);
  const scene =
    scenes.find(({ name }) => name === param("scene")) ??
    scenes.find(({ name }) => name === prediction?.scene) ??
    scenes[0];
  const broken = param("break") !== "" && scene?.safeguard !== undefined;

  const begin = (scene: string, broken: boolean, autoplay = false) => {
    setParams({ ...NO_PLACE, scene, break: broken ? "1" : undefined, tab: undefined });
    take.value = { number: take.value.number + 1, autoplay, visit: visits.value };
    const beside = pane.current && getComputedStyle(pane.current).position === "sticky";
    if (!beside) pane.current?.scrollIntoView({ block: "start" });
  };
  // A link to one of this lesson's scenes opens a fresh copy, even of the one on show.
  const follow = (event: MouseEvent) => {
    const [page, query] = (event.target as Element).closest("article a")?.getAttribute("href")?.split("?") ?? [];
    if (page !== `#/lesson/${name}` || !query || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const params = new URLSearchParams(query);
    begin(params.get("scene") ?? "", params.has("break"));
  };
  return (
    <main class={scene ? "lesson staged" : "lesson"} onClickCapture={follow}>
      <article class="prose">
        <Contents pages={pages} open={name} />
        <Prose text={before} />
        {prediction && (
          <Prediction text={prediction} seen={seen.value} onRun={() => begin(prediction.scene, false, true)} />
        )}
      </article>
      {scene && (
        <aside ref={pane} class={broken ? "broken-scene" : undefined} aria-label="The scene">
          <div class="row small scenes">
            {scenes.map((other) => (
              <button
                key={other.name}
                type="button"
                aria-pressed={other === scene}
                onClick={() => begin(other.name, false)}
              >
                {other.title}
              </button>
            ))}
            {scene.safeguard && (
              <Button
                class="danger"
                title={`The safeguard: ${scene.safeguard}`}
                onClick={() => begin(scene.name, !broken)}
              >
                {broken ? "Mend it" : "Break it"}
              </Button>
            )}
          </div>
          {broken && <p class="warning">Safeguard off: {scene.safeguard}.</p>}
          <Theatre
            key={`${scene.name} ${broken} ${take.value.number} ${visits.value}`}
            scene={scene}
            broken={broken}
            autoplay={take.value.autoplay && take.value.visit === visits.value}
            onOver={() => {
              seen.value ||= scene.name === prediction?.scene && !broken;
            }}
          />
        </aside>
      )}
      <article class="prose">
        <Prose text={after} />
      </article>
    </main>
  );
}

export function LessonPage({ name }: { name: string }) {
  const problem = useSignal("");
  useEffect(() => {
    if (course.value || problem.value) return;
    fetchCourse().then(
      (fetched) => {
        course.value = fetched;
      },
      (error) => {
        problem.value = sentence(failureOf(error).message);
      },
    );
  }, [problem.value]);
  const retry = () => {
    problem.value = "";
  };
  const { pages, scenes = [] } = course.value ?? {};
  const text = Object.entries(pages ?? {}).find(([file]) => pageName(file) === name)?.[1];
  if (pages && text) {
    return (
      <Lesson name={name} text={text} pages={pages} scenes={scenes.filter(({ lesson }) => String(lesson) === name)} />
    );
  }
  return (
    <main class="narrow card empty">
      <h1>{pages ? "There is no such lesson" : problem.value || "Loading…"}</h1>
      {pages && <a href="#/lesson">All lessons</a>}
      {problem.value && <Button onClick={retry}>Try again</Button>}
    </main>
  );
}
