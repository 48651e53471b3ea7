// A page of the course, beside its scenes.
import { useSignal } from "@preact/signals";
import type { Course, Scene } from "../lessons/course";
import { Answer, Prediction, useGuess } from "../lessons/Prediction";
import { Prose } from "../lessons/Prose";
import { scrollToSection, useReadingPlace } from "../lessons/place";
import { SceneMenu } from "../lessons/SceneMenu";
import { Theatre } from "../lessons/Theatre";
import { lessonFiles, pageName, splitPage } from "../lessons/text";
import { useCourse } from "../lessons/useCourse";
import { NO_PLACE } from "../run/address";
import { param, pushParams, setParams, visits } from "../state/route";
import { Button } from "../ui/fields";
import { IconButton } from "../ui/Icon";

function Contents({ pages, open }: { pages: Course["pages"]; open: string }) {
  const lessons = lessonFiles(Object.keys(pages));
  const link = (name: string, label: string, title?: string) => (
    <a key={name} href={`#/lesson/${name}`} title={title} aria-current={name === open ? "page" : undefined}>
      {label}
    </a>
  );
  return (
    <nav class="contents" aria-label="Lessons">
      {link("", "Start")}
      {lessons.map((file) => link(pageName(file), pageName(file), pages[file]?.match(/^# (.*)/)?.[1]))}
      {link("glossary", "Glossary")}
      {link("teaching", "Teach")}
    </nav>
  );
}

interface Props {
  name: string;
  text: string;
  scenes: Scene[];
  pages: Course["pages"];
}

function Lesson({ name, text, scenes, pages }: Props) {
  const { before, prediction, after } = splitPage(text);
  const take = useSignal({ number: 0, autoplay: false, visit: 0 });
  const guess = useGuess(name);
  const announcing = useSignal(false);
  useReadingPlace();
  const scene =
    scenes.find(({ name }) => name === param("scene")) ??
    scenes.find(({ name }) => name === prediction?.scene) ??
    scenes[0];
  const broken = param("break") !== "" && scene?.safeguard !== undefined;
  // A narrow screen has room for only one of the two, the text or the scene.
  const watching = scene && param("scene") !== "" && param("view") !== "text";

  // The text opens a scene with pushParams, so that the browser's Back returns to the text.
  const begin = (navigate: typeof setParams, scene: string, broken: boolean, autoplay = false) => {
    navigate({ ...NO_PLACE, scene, break: broken ? "1" : undefined, tab: undefined, view: undefined });
    take.value = { number: take.value.number + 1, autoplay, visit: visits.value };
    announcing.value = false;
  };
  // A link to one of this lesson's scenes opens a fresh copy, even of the one on show.
  const follow = (event: MouseEvent) => {
    const address = (event.target as Element).closest("a:not(.term)")?.getAttribute("href");
    const [page, query] = address?.split("?") ?? [];
    const params = new URLSearchParams(query);
    if (page !== `#/lesson/${name}` || event.ctrlKey || event.metaKey) return;
    if (address === location.hash) scrollToSection(); // The browser reports no change of address then.
    if (!params.has("scene")) return;
    event.preventDefault();
    begin(pushParams, params.get("scene") ?? "", params.has("break"));
  };
  return (
    <main class={["lesson", scene && "staged", watching && "watching"].filter(Boolean).join(" ")}>
      <article class="prose" onClickCapture={follow}>
        <Contents pages={pages} open={name} />
        <Prose text={before} />
        {prediction && (
          <Prediction
            text={prediction}
            guess={guess}
            onRun={() => begin(pushParams, prediction.scene, false, true)}
            onAnswerOutOfSight={() => {
              announcing.value = true;
            }}
          />
        )}
        <Prose text={after} />
      </article>
      {scene && (
        <Button class="primary open-scene" onClick={() => pushParams({ scene: scene.name, view: undefined })}>
          Show the scene
        </Button>
      )}
      {scene && (
        <aside class={broken ? "broken-scene" : undefined} aria-label="The scene">
          <Button class="close-scene" onClick={() => setParams({ view: "text" })}>
            Return to the text
          </Button>
          <SceneMenu
            scenes={scenes}
            open={scene}
            broken={broken}
            onPick={(name, broken) => begin(setParams, name, broken)}
          />
          <Theatre
            key={`${scene.name} ${broken} ${take.value.number} ${visits.value}`}
            scene={scene}
            broken={broken}
            autoplay={take.value.autoplay && take.value.visit === visits.value}
            onOver={() => {
              if (scene.name === prediction?.scene && !broken) guess.seen.value = "yes";
            }}
          />
          {prediction && announcing.value && (
            <div class="card announcement">
              <Answer text={prediction} chosen={guess.chosen.value} />
              <IconButton
                icon="close"
                label="Close the answer"
                onClick={() => {
                  announcing.value = false;
                }}
              />
            </div>
          )}
        </aside>
      )}
    </main>
  );
}

export function LessonPage({ name }: { name: string }) {
  const { course, problem, retry } = useCourse();
  const { pages, scenes = [] } = course ?? {};
  const text = Object.entries(pages ?? {}).find(([file]) => pageName(file) === name)?.[1];
  if (pages && text) {
    return (
      <Lesson name={name} text={text} pages={pages} scenes={scenes.filter(({ lesson }) => String(lesson) === name)} />
    );
  }
  return (
    <main class="narrow card empty">
      <h1>{pages ? "There is no such lesson" : problem || "Loading…"}</h1>
      {pages && <a href="#/lesson">All lessons</a>}
      {problem && <Button onClick={retry}>Try again</Button>}
    </main>
  );
}
